"""Reads a question about the whole of a document: a count, a place in a list, or a call for everything."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise

from native_host.retrieval.parts.label_names import WORDS, Label, labels_in, named_labels
from native_host.retrieval.parts.numerals import CHINESE, value_of
from native_host.retrieval.words import terms

LAST = -1
_LONGEST_QUESTION = 400

_DOCUMENT = (
    r"(?:web ?)?page|document|doc|article|paper|text|pdf|file|post|thread|book|report|recipe|guide|tutorial|story"
    r"|seite|dokuments?|artikels?|texte?|página|documento|artículo|texto|страниц\w{1,2}|документ\w{0,2}|стать\w{1,2}"
    r"|текст\w{0,2}|页面|网页|文档|文章|论文|文中|本文|全文|本页|صفحة|مستند|وثيقة|مقالة?|نص|ورقة"
)
_PARTS = {
    "item": r"items?|entry|entries|elements?|bullets?(?: points?)?|points?|eintr[aä]ge?|elemente|punkte?|elementos?"
    r"|puntos?|entradas?|éléments?|entrées?|пункт\w{0,2}|элемент\w{0,2}|条目|项目?|عنصر|عناصر|بند|بنود",
    "row": r"rows?|zeilen?|filas?|lignes?|строк\w?|行|صف|صفوف",
    "column": r"columns?|spalten?|columnas?|colonnes?|столб\w{2,3}|列(?![表出举])|عمود|أعمدة",
    "list": r"lists?|listen?|listas?|listes|спис\w{2,4}|列表|清单|قائمة",
    "step": r"steps?|schritte?|pasos?|étapes?|шаг\w{0,2}|步骤?|خطوة|خطوات",
    "comment": r"comments?|repl(?:y|ies)|kommentare?|comentarios?|commentaires?|комментари\w{1,2}|评论|تعليق(?:ات)?",
    "heading": r"headings?|headlines?|überschrift(?:en)?|encabezados?|заголов\w{2,3}|标题",
    "word": r"words?|wort|wörter|palabras?|mots?|слов[оа]?|单词|词|كلمة|كلمات",
    **{kind: words for kind, words in WORDS.items() if kind not in ("page", "appendix")},
}
# Also everyday words: "How many elements are there?" is about chemistry unless it names the document or a list.
_EVERYDAY = re.compile(r"[eé]l[eé]ment|элемент|عناصر|عنصر|p(?:oi|u)nk?t|word|wort|wört|palabra|mot|слов|词|كلم")
_ORDINALS = (
    r"first|erste[nrms]?|primer[oa]?|premi(?:er|ère)|перв\w{2,3}|أول|أولى",
    r"second|zweite[nrms]?|segund[oa]|deuxième|seconde|втор\w{2,3}|ثاني|ثانية",
    r"third|dritte[nrms]?|tercer[oa]?|troisième|трет(?:ий|ь\w{1,3})|ثالثة?",
    r"fourth|vierte[nrms]?|cuart[oa]|quatrième|четв[её]рт\w{2,3}|رابعة?",
    r"fifth|fünfte[nrms]?|quint[oa]|cinquième|пят(?:ый|ая|ое|ом|ой)|خامسة?",
    r"sixth|sechste[nrms]?|sext[oa]|sixième|шест(?:ой|ая|ое|ом)|سادسة?",
    r"seventh|siebte[nrms]?|séptim[oa]|septième|седьм\w{2,3}|سابعة?",
    r"eighth|achte[nrms]?|octav[oa]|huitième|восьм\w{2,3}|ثامنة?",
    r"ninth|neunte[nrms]?|noven[oa]|neuvième|девят(?:ый|ая|ое|ом|ой)|تاسعة?",
    r"tenth|zehnte[nrms]?|décim[oa]|dixième|десят(?:ый|ая|ое|ом|ой)|عاشرة?",
    *"eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth".split(),
)
_HOW_MANY = (
    r"how many|(?:total )?number of|count(?: the)?|wie ?viele|anzahl|cu[aá]nt[oa]s|combien|nombre d[e']|сколько|多少|几"
    r"|كم(?: عدد)?|ما عدد"
)
_VOCABULARY = {
    "count": _HOW_MANY,
    "before_last": r"(?:second|next)[ -](?:to[ -])?last|penultimate|vorletzte[nrms]?|penúltim[oa]|avant-derni(?:er|ère)"
    r"|предпоследн\w{2,3}|倒数第二",
    "last": r"last|final|letzte[nrms]?|últim[oa]|derni(?:er|ère)|последн\w{2,3}|最后一?|أخيرة?",
    "nth": rf"\d{{1,5}}(?:st|nd|rd|th|\.?[ºª°]|\.(?= \w)|e|ème|er|-?(?:й|я|ый|ой|ая))|第\s*(?:\d{{1,5}}|{CHINESE})",
    **{f"nth{value}": words for value, words in enumerate(_ORDINALS, start=1)},
    **_PARTS,
    "document": _DOCUMENT,
    "within": r"in|im|en|dans|в|في",
    "filler": r"what(?:'s)?|which|is|are|there|the|this|that|an?|of|on|does|do|it|ha(?:s|ve)|contains?|listed"
    r"|shown|here"
    r"|total|altogether|please|tell|show|give|me|can|you|whole|entire|numbered|was|welche[rs]?|wie|lautet|ist"
    r"|sind|gibt|es"
    r"|hat|enthält|steht|d(?:er|ie|as|em|en|es)|diese[rsmn]?|auf|insgesamt|cuál|qué|hay|tiene|contiene|el|la"
    r"|los|las|del?"
    r"|est[ae]|quel(?:le)?|est|y a-t-il|contient|les?|du|ce(?:t|tte)?|sur|[dl]'|как(?:ой|ая|ое|ов|ова)|что|эт\w{2,3}|на"
    r"|всего|содержит|是什么|什么|一共|总共|[这该此]|[个篇条张幅]|[有是的中里共了]|ما|هو|هي|هذا|هذه|من|يوجد|توجد",
}
_CJK = "\u4e00-\u9fff"
_TOKEN = re.compile(
    rf"(?:ال)?(?:{'|'.join(f'(?P<{name}>{words})' for name, words in _VOCABULARY.items())})"
    rf"(?:(?<=[{_CJK}'])|(?![^\W{_CJK}]))|(?P<other>[^\W{_CJK}]+|[{_CJK}]|[<>=%$€£+])"
)

_MENTIONED = r"mention\w*|erwähn\w+|genannt|menciona\w*|упомина\w+|упомянут\w*|提到|提及|ذكرت?|[يت]ذكر"
_OCCURS = (
    rf"{_MENTIONED}|appears?|occurs?|used?|written|(?:come|show)s? up|kommt|vor|erscheint|taucht|auf|verwendet|aparece"
    r"|apparaît|встречается|出现|وردت?|تكررت?|ظهرت?|[يت]ظهر"
)
_HOW_OFTEN = re.compile(
    r"how (?:many times|often)|(?:how many|number of|count the) (?:occurrences|mentions)(?: of)?|wie oft|cuántas veces"
    r"|combien de fois|сколько раз|(?:多少|几)次|كم مرة"
)
_THE_WORD = r"words?|term|phrase|name|string|wort|begriff|palabra|término|mot|terme|слово|термин|这个词|一词|كلمة"
_QUOTED = re.compile(r"[\"“„«「]\s*([^\"“”„«»「」]+?)\s*[\"”“»」]|(?<!\w)['‘`](.+?)['’`](?!\w)")
_OFTEN_FRAME = re.compile(
    rf"(?:(?<![^\W{_CJK}])|(?=[{_CJK}]))(?:ال)?(?:(?P<literal>{_THE_WORD})|(?P<verb>{_OCCURS})"
    rf"|(?P<document>{_DOCUMENT})"
    r"|is|are|was|were|do|does|did|get|the|this|in|on|here|there|total|wird|das|der|im|diese[mr]|se|la|el|en"
    r"|est[ae]|est|le"
    rf"|dans|cet?|в|эт\w\w|на|في|هذ[اه]|[在中了被]|这篇|一共)(?:(?<=[{_CJK}])|(?![^\W{_CJK}]))"
)
_IN_DOCUMENT = re.compile(
    rf"\b(?:this|the|diese[mrs]|im|est[ae]|el|cet(?:te)?|ce|le|эт\w\w|в|на|في|هذ[اه]) (?:ال)?(?:{_DOCUMENT})\b(?! of\b)"
    "|文中|本文|文章|页面"
)
_LISTED = re.compile(rf"\b(?:{_MENTIONED}|listed|cited|aufgeführt|aufgelistet|enumera\w+|перечислен\w*)\b|提到|提及")
_EVERYTHING = re.compile(
    r"(?:^|[.?!:,] |\b(?:please|you|and) )(?:list|name|enumerate|give|show|find|extract|collect|get|tell|count)"
    r"(?: (?:me|us|out|a list of))* (?:all|every|each|everything|everyone)\b|^(?:please )?(?:list"
    r"|enumerate) (?!price|of\b)"
    r"|\b(?:what|which|who) (?:are|were) all\b|^(?:all (?:of )?the|every) [^?]*$|^all (?:of )?the(?: \w+){1,2}\?$"
    r"|\b(?:complete|full|exhaustive) list\b|\b(?:every|each|all(?: the)?) (?:mention|occurrence|instance)s? of\b"
    r"|\b(?:liste|nenne|zeige?|zähle|finde|gib)(?:n sie)?(?: mir| bitte)* (?:alle|jede|sämtliche)|\bwas sind alle\b"
    r"|\b(?:lista|enumera|nombra|muestra|muéstrame|dame|dime|cuáles son)r?(?: de)? (?:tod[oa]s|cada)\b"
    r"|\b(?:liste|énumère|énumére|cite|donne|montre|quel(?:le)?s sont)[rz]?(?:-moi| de)? (?:tou(?:te)?s|chaque)\b"
    r"|\bперечисли|\b(?:назови|покажи|найди|выпиши|список)(?:те)? (?:вс[её]х?|кажд\w+)\b"
    r"|列出|列举|(?:找出|给出|说出)\w{0,6}(?:所有|全部|每)|(?:所有|全部)\w{1,8}(?:有哪些|是什么)"
    r"|(?:اذكر|أذكر|اسرد|اعرض|أعطني|ما هي|قائمة) ب?(?:جميع|كل|كافة)\b"
)


@dataclass(frozen=True, slots=True)
class Request:
    part: str
    """What is counted or picked: "item", "row", "figure" and so on; empty where only `others` names it."""
    nth: int | None
    """From 1, or from LAST backwards; None asks how many."""
    scope: str = ""
    """One of "list", "table" or "document", where the question says."""
    scope_nth: int | None = None
    scope_label: Label | None = None
    others: tuple[str, ...] = ()
    """The remaining words: the name of a list, or else a condition that structure cannot check."""
    inside: bool = False
    """For "What is in the last section?", which wants more than its title."""
    noun: str = ""


@dataclass(frozen=True, slots=True)
class Occurrences:
    phrase: str
    literal: bool
    """Whether the question is about the very word, and not about what it stands for."""


def asks_about_whole(question: str) -> bool:
    text = _normalised(question)
    if _EVERYTHING.search(text) or _asks_how_often(text):
        return True
    if not (request := request_in(question)):
        return False
    is_everyday = bool(_EVERYDAY.match(request.noun))
    if request.part and not request.others:
        return bool(request.scope) or not is_everyday
    if is_everyday:
        return False
    is_item = request.part in ("item", "row", "comment")
    if request.nth is not None:
        return request.scope in ("list", "table") or (is_item and len(request.others) <= 3)
    # "How many products are on this page?", but not "How many people died, according to this page?"
    is_bare = len(request.others) <= 1 + bool(request.part and request.scope)
    return (
        request.scope in ("list", "table")
        or (is_bare and (is_item or bool(request.scope)))
        or bool(_LISTED.search(text))
    )


def request_in(question: str) -> Request | None:
    """None unless the question has exactly one count or ordinal for the thing that it asks about."""
    text = _normalised(question)
    label = None
    for start, end, labels in labels_in(question[:_LONGEST_QUESTION], "table"):
        if len(labels) == 1 and labels[0].sure and not label:
            label, text = labels[0], _normalised(f"{question[:start]} {question[end:]}")
    tokens = [(match.lastgroup or "", match[0]) for match in _TOKEN.finditer(text)]
    for at, ((name, _), (_, number)) in enumerate(pairwise(tokens[:]), start=1):
        if name in ("item", "row", "step", "comment") and number.isdecimal():
            tokens[at] = "nth", number  # "item 20"
    inside = bool(re.search(r"within (?:filler )?(?:nth|last|before_last)", " ".join(name for name, _ in tokens)))
    tokens = [token for token in tokens if token[0] not in ("filler", "within")]
    places: dict[int, list[int]] = defaultdict(list)
    nouns = [at for at, (name, _) in enumerate(tokens) if name in _PARTS]
    counts = [at for at, (name, _) in enumerate(tokens) if name == "count"]
    others = [at for at, (name, _) in enumerate(tokens) if name == "other"]
    holders = [at for at in nouns if tokens[at][0] in ("list", "table")]
    asked = [at for at in nouns if at not in holders]
    if not asked and holders and (not others or holders[0] - 1 in counts):
        asked, holders = holders[:1], holders[1:]
    for at, token in enumerate(tokens):
        if nth := _place(*token):
            # Arabic and Spanish may put the ordinal after its noun.
            sides = (at - 1, at + 1) if token[1].startswith("ال") else (at + 1, at - 1)
            places[next((side for side in sides if side in nouns), -1)].append(nth)
    subject = asked[0] if asked else -1
    own, holder = places.pop(subject, []), places.pop(holders[0], []) if holders else []
    if len(own) + len(counts) != 1 or places or len(holder) > 1:
        return None
    rest = sorted([*others, *asked[1:], *holders[1:]])
    in_document = any(name == "document" for name, _ in tokens)
    return Request(
        part=tokens[subject][0] if asked else "",
        nth=own[0] if own else None,
        scope="table" if label else tokens[holders[0]][0] if holders else "document" * in_document,
        scope_nth=holder[0] if holder else None,
        scope_label=label,
        others=tuple(tokens[at][1] for at in rest),
        inside=inside,
        noun=tokens[subject][1] if asked else "",
    )


def occurrences_in(question: str) -> Occurrences | None:
    """The one word or phrase of "How many times is X mentioned?", where the question sets no further condition."""
    text = _normalised(question)
    if not _asks_how_often(text):
        return None
    if quoted := _QUOTED.search(question):
        rest = _OFTEN_FRAME.sub("", _HOW_OFTEN.sub(" ", _normalised(_QUOTED.sub(" ", question, count=1))))
        return (
            None
            if re.search(r"\w", rest) or not re.search(r"\w", quoted[0])
            else Occurrences(quoted[1] or quoted[2], literal=True)
        )
    text = _HOW_OFTEN.sub("\n", text)
    left = [part for each in _OFTEN_FRAME.sub("\n", text).split("\n") if (part := each.strip(" ?？.,，!؟。"))]
    literal = any(each["literal"] for each in _OFTEN_FRAME.finditer(text))
    if len(left) != 1 or len(left[0].split()) > (1 if literal else 3) or named_labels(question):
        return None
    as_typed = re.search(rf"(?<![a-z]){re.escape(left[0])}(?![a-z])", question, re.IGNORECASE)
    phrase = as_typed[0] if as_typed else left[0]
    return Occurrences(phrase, literal) if literal or terms(phrase) else None  # "it" stands for something else


def _asks_how_often(text: str) -> bool:
    """Not "How many times did Brazil win?" or "How often does the comet appear?"."""
    if not (asking := _HOW_OFTEN.search(text)):
        return False
    frame = {match.lastgroup for match in _OFTEN_FRAME.finditer(text)}
    about_words = "verb" in frame and bool("literal" in frame or _QUOTED.search(text) or _IN_DOCUMENT.search(text))
    return about_words or bool(_LISTED.search(text)) or "occurrences" in asking[0] or "mentions" in asking[0]


def _place(name: str, word: str) -> int | None:
    if name == "nth":
        return value_of(re.findall(rf"\d+|{CHINESE}", word)[0])
    return int(name[3:]) if name.startswith("nth") else {"last": LAST, "before_last": LAST - 1}.get(name)


def _normalised(question: str) -> str:
    text = unicodedata.normalize("NFC", question[:_LONGEST_QUESTION]).lower().replace("’", "'")
    return " ".join(re.sub("[\u064b-\u0652¿]", "", text).split())
