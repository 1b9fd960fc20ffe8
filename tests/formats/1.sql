-- Format 1, as Sidelight wrote it. Never edit this file.
PRAGMA auto_vacuum = FULL;
PRAGMA user_version = 1;
CREATE TABLE conversations (id TEXT PRIMARY KEY, address TEXT NOT NULL, title TEXT NOT NULL);
CREATE INDEX conversations_by_address ON conversations (address);
CREATE TABLE turns (
            number INTEGER PRIMARY KEY,
            conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
            id TEXT NOT NULL,
            time REAL NOT NULL,
            scope TEXT NOT NULL,
            question TEXT,
            searched TEXT NOT NULL,
            record TEXT NOT NULL,
            UNIQUE (conversation, id)
        );
CREATE TABLE turn_sources (
            turn INTEGER NOT NULL REFERENCES turns ON DELETE CASCADE,
            address TEXT NOT NULL,
            fingerprint TEXT NOT NULL,
            PRIMARY KEY (turn, address)
        );
CREATE INDEX turn_sources_by_address ON turn_sources (address);
CREATE TABLE documents (
            id INTEGER PRIMARY KEY,
            address TEXT NOT NULL UNIQUE,
            title TEXT NOT NULL,
            published TEXT NOT NULL,
            fingerprint TEXT NOT NULL,
            digest TEXT NOT NULL,
            unread_pages INTEGER NOT NULL,
            chars INTEGER NOT NULL,
            bytes INTEGER NOT NULL,
            time REAL NOT NULL,
            terms_version TEXT NOT NULL
        );
CREATE TABLE passages (
            id INTEGER PRIMARY KEY,
            document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
            blocks TEXT NOT NULL
        );
CREATE INDEX passages_by_document ON passages (document);
CREATE VIRTUAL TABLE passage_terms USING fts5 (terms, tokenize = "ascii tokenchars '.,'");
CREATE VIRTUAL TABLE vocabulary USING fts5vocab (passage_terms, row);
CREATE TABLE redirects (address TEXT NOT NULL, host TEXT NOT NULL, PRIMARY KEY (address, host));
INSERT INTO conversations VALUES ('kiln', 'https://pottery.example/kiln', 'Kiln notes');
INSERT INTO conversations VALUES ('lanterns', 'https://pier.example/lanterns.pdf', 'lanterns.pdf');
INSERT INTO conversations VALUES ('library', '', '');
INSERT INTO conversations VALUES ('chat', '', '');
INSERT INTO turns VALUES (1, 'kiln', 'ea1f8f9383b0', 1.79907230280536222454e+09, 'page', NULL, 'https://pottery.example/kiln
kiln notes


- the kiln is fired for nine hours.
kiln notes the kiln is fired for nine hours.', '{"id":"ea1f8f9383b0","time":1799072302.8053622,"scope":"page","question":null,"selection":"","answer":"- The kiln is fired for nine hours.","marks":[{"at":35,"citations":[1],"closest":null}],"citations":[{"source":"https://pottery.example/kiln","title":"Kiln notes","excerpt":{"text":"The kiln is fired for nine hours."}}],"key_sentences":[{"source":"https://pottery.example/kiln","title":"Kiln notes","excerpt":{"text":"The kiln is fired for nine hours."}},{"source":"https://pottery.example/kiln","title":"Kiln notes","excerpt":{"text":"窑要烧九个小时。"}},{"source":"https://pottery.example/kiln","title":"Kiln notes","excerpt":{"text":"يحرق الفخار في الفرن."}}],"passages":[{"source":"https://pottery.example/kiln","title":"Kiln notes","excerpt":{"text":"Firing\nThe kiln is fired for nine hours. 窑要烧九个小时。 يحرق الفخار في الفرن.\nStack the bowls loosely.\nGlaze | Cone\nCeladon | 10\nramp 150","kind":"heading"}}],"sources":[{"address":"https://pottery.example/kiln","title":"Kiln notes","published":"","fingerprint":""}],"coverage":1.0,"unread_pages":[],"seen_by_model":true,"background":false,"not_found":false,"cut_short":false,"stopped":false,"action":""}');
INSERT INTO turns VALUES (2, 'kiln', '7476a8b4ad84', 1.79907230290119314196e+09, 'page', 'How long is the kiln fired?', 'https://pottery.example/kiln
kiln notes
how long is the kiln fired?
nine hours
the kiln is fired for nine hours. dragons sing on mars.
kiln notes the kiln is fired for nine hours.', '{"id":"7476a8b4ad84","time":1799072302.9011931,"scope":"page","question":"How long is the kiln fired?","selection":"nine hours","answer":"The kiln is fired for nine hours. Dragons sing on Mars.","marks":[{"at":33,"citations":[1],"closest":null},{"at":55,"citations":[],"closest":null}],"citations":[{"source":"https://pottery.example/kiln","title":"Kiln notes","excerpt":{"text":"The kiln is fired for nine hours."}}],"key_sentences":[],"passages":[{"source":"https://pottery.example/kiln","title":"Kiln notes","excerpt":{"text":"Firing\nThe kiln is fired for nine hours. 窑要烧九个小时。 يحرق الفخار في الفرن.\nStack the bowls loosely.\nGlaze | Cone\nCeladon | 10\nramp 150","kind":"heading"}},{"source":"https://pottery.example/kiln","title":"Kiln notes","excerpt":{"text":"Printed by the pottery club.","main":false}}],"sources":[{"address":"https://pottery.example/kiln","title":"Kiln notes","published":"","fingerprint":""}],"coverage":1.0,"unread_pages":[],"seen_by_model":true,"background":false,"not_found":false,"cut_short":false,"stopped":false,"action":""}');
INSERT INTO turns VALUES (3, 'lanterns', 'ed98cc2b2fde', 1.79907230364449167254e+09, 'page', 'When are the lanterns lit?', 'https://pier.example/lanterns.pdf
lanterns.pdf
when are the lanterns lit?

the lanterns are lit at dusk.
lanterns.pdf the lanterns are lit at dusk.', '{"id":"ed98cc2b2fde","time":1799072303.6444917,"scope":"page","question":"When are the lanterns lit?","selection":"","answer":"The lanterns are lit at dusk.","marks":[{"at":29,"citations":[1],"closest":null}],"citations":[{"source":"https://pier.example/lanterns.pdf","title":"lanterns.pdf","excerpt":{"text":"The lanterns are lit at dusk.","page":1,"box":[73.0,123.19999923706055,219.29201567173004,135.19999923706055]}}],"key_sentences":[],"passages":[{"source":"https://pier.example/lanterns.pdf","title":"lanterns.pdf","excerpt":{"text":"The lanterns are lit at dusk.","page":1,"box":[73.0,123.19999923706055,219.29201567173004,135.19999923706055]}}],"sources":[{"address":"https://pier.example/lanterns.pdf","title":"lanterns.pdf","published":"","fingerprint":"92884743d993667a734e9ea93c96782b900595ca3b0024dec3a05a32defbfe3c"}],"coverage":1.0,"unread_pages":[],"seen_by_model":true,"background":false,"not_found":false,"cut_short":false,"stopped":false,"action":""}');
INSERT INTO turns VALUES (4, 'library', '0d4e9e161804', 1.79907230370037651062e+09, 'library', 'When are lanterns lit?', '

when are lanterns lit?

the lanterns are lit at dusk.
lanterns.pdf the lanterns are lit at dusk.', '{"id":"0d4e9e161804","time":1799072303.7003765,"scope":"library","question":"When are lanterns lit?","selection":"","answer":"The lanterns are lit at dusk.","marks":[{"at":29,"citations":[1],"closest":null}],"citations":[{"source":"https://pier.example/lanterns.pdf","title":"lanterns.pdf","excerpt":{"text":"The lanterns are lit at dusk.","page":1,"box":[73.0,123.19999923706055,219.29201567173004,135.19999923706055]}}],"key_sentences":[],"passages":[{"source":"https://pier.example/lanterns.pdf","title":"lanterns.pdf","excerpt":{"text":"The lanterns are lit at dusk.","page":1,"box":[73.0,123.19999923706055,219.29201567173004,135.19999923706055]}}],"sources":[{"address":"https://pier.example/lanterns.pdf","title":"lanterns.pdf","published":"","fingerprint":""}],"coverage":1.0,"unread_pages":[],"seen_by_model":true,"background":false,"not_found":false,"cut_short":false,"stopped":false,"action":""}');
INSERT INTO turns VALUES (5, 'chat', '1a889f2b1742', 1.79907230372703862185e+09, 'none', 'Hello', '

hello

good morning.', '{"id":"1a889f2b1742","time":1799072303.7270386,"scope":"none","question":"Hello","selection":"","answer":"Good morning.","marks":[],"citations":[],"key_sentences":[],"passages":[],"sources":[],"coverage":0,"unread_pages":[],"seen_by_model":true,"background":true,"not_found":false,"cut_short":false,"stopped":false,"action":""}');
INSERT INTO turn_sources VALUES (1, 'https://pottery.example/kiln', '');
INSERT INTO turn_sources VALUES (2, 'https://pottery.example/kiln', '');
INSERT INTO turn_sources VALUES (3, 'https://pier.example/lanterns.pdf', '92884743d993667a734e9ea93c96782b900595ca3b0024dec3a05a32defbfe3c');
INSERT INTO turn_sources VALUES (4, 'https://pier.example/lanterns.pdf', '');
INSERT INTO documents VALUES (1, 'https://pottery.example/kiln', 'Kiln notes', '', '', '02be83002ad424221093912561231ad7cc71eb849ccec00d1222319727c31cfb', 0, 152, 870, 1.79907230291446781165e+09, 'a570fd6201ba');
INSERT INTO documents VALUES (2, 'https://pier.example/lanterns.pdf', 'lanterns.pdf', '', '92884743d993667a734e9ea93c96782b900595ca3b0024dec3a05a32defbfe3c', '9917d97146d069f8cdb0f8c012e4719d013d9c549672b0d019a5f3ace5f57102', 0, 29, 247, 1.79907230365448713308e+09, 'a570fd6201ba');
INSERT INTO passages VALUES (1, 1, '[{"text":"Firing","kind":"heading"},{"text":"The kiln is fired for nine hours. 窑要烧九个小时。 يحرق الفخار في الفرن."},{"text":"Stack the bowls loosely.","kind":"list"},{"text":"Glaze | Cone\nCeladon | 10","kind":"table"},{"text":"ramp 150","kind":"code"}]');
INSERT INTO passages VALUES (2, 1, '[{"text":"Firing","kind":"heading","main":false},{"text":"Printed by the pottery club.","main":false}]');
INSERT INTO passages VALUES (3, 2, '[{"text":"The lanterns are lit at dusk.","page":1,"box":[73.0,123.19999923706055,219.29201567173004,135.19999923706055]}]');
INSERT INTO passage_terms (rowid, terms) VALUES (1, 'kiln note fire kiln fire 9 hour 窑要 要烧 烧九 九个 个小 小时 يحرق فخار في فرن stack bowl loos glaze cone celadon 10 ramp 150');
INSERT INTO passage_terms (rowid, terms) VALUES (2, 'fire print potteri club');
INSERT INTO passage_terms (rowid, terms) VALUES (3, 'lantern pdf lantern lit dusk');
INSERT INTO redirects VALUES ('https://pier.example/lanterns.pdf', 'files.example');
