"""How list items, captions, sections and sentences begin and end."""

import re

# Word processors draw bullets from the private use area of their symbol fonts.
_BULLETS = "•◦▪▫‣●○■□◆◇❖➢➣➤►▶▸▷✓✔✦⁃∙⦁・\uf020-\uf0ff"
_DASHES = r"-–—−*·∗"
_FORMULA_BULLET = r"\$\\(?:bullet|circ|cdot|ast|star|diamond|blacktriangleright|triangleright|blacksquare)\$"
_COUNTER = r"\d{1,3}|[a-zA-Zа-я]|[ivx]{2,5}|[IVX]{2,5}"

BULLET = re.compile(rf"(?:[{_BULLETS}]|{_FORMULA_BULLET})\s*|(?:[{_DASHES}]|\$-\$)(?:\s+|$)")
SURE_BULLET = re.compile(rf"[{_BULLETS}]|{_FORMULA_BULLET}")
COUNTER = re.compile(
    rf"(?:\(?(?:{_COUNTER})\)|(?:\d{{1,3}}|[a-z]|[ivx]{{2,5}})\.|\[(?:\d{{1,4}}|[A-Za-z][\w+]{{1,8}}\d[a-z]?)\])(?:\s|$)"
    r"|[①-⑳]|（\w{1,2}）|\d{1,2}[、．](?!\d)"
)
SECTION_NUMBER = re.compile(
    r"(?:§\s?)?(?P<number>\d{1,2}(?:\.\d{1,3})*|[A-Z](?:\.\d{1,2})+|[IVX]{1,5}(?=\.)|[A-Z](?=\.))\.?(?:\s|$)"
)
CHAPTER = re.compile(r"(?i:chapter|appendix|kapitel|anhang|chapitre|capítulo|глава) (?:\d+|[A-Z]+\b)|第\s?\w{1,3}\s?章")
FOOTNOTE_SIGN = re.compile(r"[*∗†‡§¶⋆]|\$\^|\$\{\}\^|\$\\d?dagger")

_FIGURE = (
    r"fig(?:ure|ura|uur|\.)?|abb(?:ildung|\.)|chart|graph|exhibit|scheme|plate|рис(?:унок|\.)|图表?|圖|図|그림|شکل|شكل"
)
_TABLE = r"tab(?:le|leau|elle|ella|ela|la|el|\.)|cuadro|listing|algorithm|таблица|表|표|جدول"
_CAPTION_NUMBER = r"\s*(?:[A-Z]{0,3}[.-]?\d+(?:[.\-–]\d+)*[a-z]?|[IVXL]+\b|[A-Z]\b)"
# A caption goes on with a mark or a capital, a sentence with a verb: "Figure 3 shows".
_CAPTION_GOES_ON = r"(?:\s*[:：|—–]|\.(?!\d)|\s*$|\s+[^\sa-zà-ÿ(,])"
CAPTION = re.compile(rf"[\[<]?(?i:{_FIGURE}|{_TABLE}){_CAPTION_NUMBER}[\]>]?{_CAPTION_GOES_ON}")
FIGURE_CAPTION = re.compile(rf"[\[<]?(?i:{_FIGURE}){_CAPTION_NUMBER}[\]>]?{_CAPTION_GOES_ON}")

LEADERS = re.compile(r"(?:[.·…․‥]\s?){4,}|(?<= )(?:\. ){2,3}(?=\d+[a-z]?$)")
_SENTENCE_END = re.compile(r"[.!?:。！？：؟][\"'”’»)）」』\]]*(?:\s?[\d,–]{0,8}|\s?\[[\d, –-]+\])$")


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text[-24:]))


def is_marker(text: str) -> bool:
    """Whether the text is only a bullet or a number, and so belongs to the words beside it."""
    return len(text) < 24 and any(pattern.fullmatch(text) for pattern in (BULLET, COUNTER, SECTION_NUMBER))
