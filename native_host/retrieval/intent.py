"""What kind of answer a question asks for, told from its words in the most widely used languages."""

import re
from collections.abc import Callable

from native_host.retrieval.citing.overlap import is_english
from native_host.retrieval.words import terms, words


def _any_of(spaced: str, unspaced: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{spaced})\b|{unspaced}", re.IGNORECASE)


_DOCUMENT = (
    "page|article|document|paper|text|pdf|post|thread|study|seite|artikel|dokument|página|artículo|documento|texto"
    r"|artigo|pagina|articolo|testo|texte|страниц\w+|стать\w+|документ\w*|текст\w*|الصفحة|المقال\w?|النص|الوثيقة"
)
_GIST = _any_of(
    r"summar\w+|tl;?dr|gist|overview|takeaways?|(?:main|key) (?:point|idea|topic|finding|argument|result|claim)s?"
    r"|zusammenfass\w+|zusammen|worum|resum\w+|résum\w+|riassu\w+|de qué trata|de quoi parle|о ч[её]м|кратко"
    "|لخّ?ص|ملخص",
    "总结|總結|摘要|概括|讲了什么|要約|요약",
)
_AROUND_THE_GIST = _any_of(
    rf"{_DOCUMENT}|tell|say|says|give|short|brief|briefly|fasse?|geht|es|esta?e?|cette?|dies\w*|эт\w+|هذ[اه]",
    "这篇|這篇|文章|一下|本文|请|この|記事|して",
)
_THE_DOCUMENT = _any_of(
    rf"(?:this|the|dies\w+|est[ae]|cet(?:te)?|quest[ao]|эт\w+|هذ[اه]) (?:{_DOCUMENT})|authors?|writer|autor(?:en|es)?"
    r"|auteurs?|автор\w*|conclusions?|limitations?|pros and cons|(?:first|last|opening) (?:paragraph|section|sentence)"
    r"|(?:wrote|published|written) (?:it|this)|(?:it|this) (?:was )?(?:published|written)"
    r"|^\W*is this \w+\W*$|from this\W*$",
    "作者|本文|这篇|著者",
)
# "What does this page say about X?" names the page, but asks about X.
_SAYS_OF = re.compile(r"\b(?:about|mention\w*|regarding|according to)\s+\w", re.IGNORECASE)
_OF_SOMETHING = re.compile(r"\bof\s+(.+)", re.IGNORECASE)
_ASKS_FOR_A_FACT = re.compile(r"\W*(?:who|where|when|which|how)\b", re.IGNORECASE)
_BACKGROUND = _any_of(
    # As a request: "how do they explain it?" asks what the page says.
    r"(?:^\W*|\b(?:you|please|and|to) |[.,:;?] )(?:\w+ly )?(?:explain|define|derive|prove)|definition of|derivation of"
    r"|intuition|eli5|meaning of|what (?:does|do) .+ mean"
    r"|what is meant|erklär\w*|definier\w*|herleit\w*|was bedeutet|expl[ií](?:ca|qu|que)\w*|défini[rs]\w*|que signifie"
    r"|qué significa|spiega\w*|объясни\w*|определи\w{0,2}|выведи\w*|что (?:значит|означает)|اشرح|عر[ّ]?ف|ما معنى",
    "解释|解釋|定义|推导|什么意思|説明して|설명",
)
_COMPARISON = _any_of(
    r"compar\w+|contrast\w*|differ\w*|similar\w*|(?:dis)?agree\w*|contradict\w*|in common|versus|vs|both|better"
    r"|vergleich\w*|unterschied\w*|unterscheid\w*|gemeinsam\w*|diferen\w+|différ\w+|confront\w+|сравн\w+|отлич\w+"
    r"|различ\w+|قارن|الفرق",
    "比较|比較|对比|区别|異同|异同|違い|비교|차이",
)
_AROUND_A_COMPARISON = _any_of(
    rf"(?:{_DOCUMENT}|tab|source|file)s?|two|three|all|each|between|main|key|diese\w*|beiden?|est[oa]s|ces|deux"
    r"|их|эти|بين",
    "这两[篇个]|它们|一下|文章|请|して",
)
_LIST = _any_of(
    r"list|enumerate|(?:every|(?<!at )all|each)(?= \w)|liste\w*|alle|lista\w*|enumera|tod[oa]s|tous|toutes"
    r"|tutt[ei]|перечисли\w*|все"
    "|اذكر|جميع",
    "列出|所有|全部|すべて|모든",
)
_COUNT = _any_of("how many|number of|count|wie viele|cuánt[oa]s|combien|quant[iao]s?|сколько|كم", "多少|几|いくつ|몇")
_MEASURE = _any_of(
    "how (?:much|large|big|long|old|often|far|high)|^when|year|date|size|percentage|rate|wann|cuándo|quand|когда|متى",
    "何时|什么时候|哪一?年|いつ",
)
_POINTS_BACK = _any_of(
    "it|its|that|this|these|those|they|them|their|he|him|his|she|her|there|then|er|sie|es|dort|damals|dav?on|dies"
    "|él|ella|eso|ellos|allí|il|elle|cela|ça|lui|lei|он|она|они|это|его|её|их|там|тогда|هو|هي|ذلك|هناك",
    "他|她|它|那|这个|それ|彼|그",
)
_CARRIES_ON = re.compile(r"\W*(?:(?:and|but|what about|how about|und|y|et|а|и)\b|那么?|还有|では|و)", re.IGNORECASE)
_REWORKS = _any_of(
    r"shorte[nr]|longer|simpl(?:er|ify)|rephrase|reword|rewrite|elaborate|more details?"
    r"|translate (?:that|it|(?:in)?to)",
    "简单一?点|短一点|详细一?点|翻译成",
)
_MOST_WORDS_OF_A_FOLLOW_UP = 4


def asks_for_gist(question: str) -> bool:
    """True for "What is this about?" or "Summarise it", and false for "Summarise the methods"."""
    left = [word for word in words(_AROUND_THE_GIST.sub(" ", _GIST.sub(" ", question))) if terms(word)]
    if not _GIST.search(question):
        return not left and not _ASKS_FOR_A_FACT.match(question)
    # Other languages' articles and pronouns are not stop words here.
    return not left or (not is_english(question) and all(len(word) <= 3 and word.islower() for word in left))


def speaks_of_document(question: str, holds: Callable[[str], bool]) -> bool:
    """Such a question is on topic even if the document has none of its words, unless it names something else."""
    whose = _OF_SOMETHING.search(_THE_DOCUMENT.sub("", question))
    names_another = _SAYS_OF.search(question) or (whose and not all(map(holds, terms(whose[1]))))
    return bool(_THE_DOCUMENT.search(question) or _GIST.search(question)) and not names_another


def asks_to_compare(question: str) -> bool:
    return bool(_COMPARISON.search(question))


def compares_wholes(question: str) -> bool:
    """True for "How do these two differ?", and false for "Compare their prices"."""
    return asks_to_compare(question) and not terms(_AROUND_A_COMPARISON.sub(" ", _COMPARISON.sub(" ", question)))


def allows_background(question: str) -> bool:
    return bool(_BACKGROUND.search(question))


def wants_list(question: str) -> bool:
    return bool(_LIST.search(question)) and not _COUNT.search(question)


def wants_number(question: str) -> bool:
    return bool(_COUNT.search(question) or _MEASURE.search(question))


def reworks(question: str) -> bool:
    """Whether it asks for the last answer in another form."""
    return bool(_REWORKS.search(question))


def follows_on(question: str) -> bool:
    """Whether the question leaves its subject to the turns before it."""
    own = [word for word in words(question) if terms(word)]
    is_short = len(own) <= _MOST_WORDS_OF_A_FOLLOW_UP and len(terms(question)) <= 3 * _MOST_WORDS_OF_A_FOLLOW_UP
    points_back = reworks(question) or _POINTS_BACK.search(
        re.sub(r"\b(?:is|are|was|were) there\b", "", _THE_DOCUMENT.sub("", question), flags=re.I)
    )
    return len(terms(question)) < 2 or bool(_CARRIES_ON.match(question)) or (is_short and bool(points_back))
