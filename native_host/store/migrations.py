"""Migration N brings the database from format N - 1 to N. A released one is never edited: append another."""

MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        "CREATE TABLE conversations (id TEXT PRIMARY KEY, address TEXT NOT NULL, title TEXT NOT NULL)",
        "CREATE INDEX conversations_by_address ON conversations (address)",
        """CREATE TABLE turns (
            number INTEGER PRIMARY KEY,
            conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
            id TEXT NOT NULL,
            time REAL NOT NULL,
            scope TEXT NOT NULL,
            question TEXT,
            searched TEXT NOT NULL,
            record TEXT NOT NULL,
            UNIQUE (conversation, id)
        )""",
        """CREATE TABLE turn_sources (
            turn INTEGER NOT NULL REFERENCES turns ON DELETE CASCADE,
            address TEXT NOT NULL,
            fingerprint TEXT NOT NULL,
            PRIMARY KEY (turn, address)
        )""",
        "CREATE INDEX turn_sources_by_address ON turn_sources (address)",
        """CREATE TABLE documents (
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
        )""",
        """CREATE TABLE passages (
            id INTEGER PRIMARY KEY,
            document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
            blocks TEXT NOT NULL
        )""",
        "CREATE INDEX passages_by_document ON passages (document)",
        # The terms are made by Sidelight, so the tokenizer only splits at spaces.
        """CREATE VIRTUAL TABLE passage_terms USING fts5 (terms, tokenize = "ascii tokenchars '.,'")""",
        "CREATE VIRTUAL TABLE vocabulary USING fts5vocab (passage_terms, row)",
        "CREATE TABLE redirects (address TEXT NOT NULL, host TEXT NOT NULL, PRIMARY KEY (address, host))",
    ),
)
