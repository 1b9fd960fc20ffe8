"""What a heading's words say about the part under it."""

import re
from typing import Literal

Role = Literal["body", "abstract", "contents", "appendix", "bibliography", "sources", "notes", "statement", "extra"]

APPENDIX = (
    r"appendi(?:x|ces)|annex(?:es?)?|anh[aä]nge?|ap[eéê]ndices?|anexos?|appendice|приложени[еяию]|附录|附錄|付録|부록"
    r"|(?:ال)?ملحق"
)
# "sources", "notes" and "statement" are names that an ordinary section may have as well.
_NAMES: dict[Role, str] = {
    "abstract": "abstract|summary|zusammenfassung|kurzfassung|resumen|résumé|resumo|аннотация|摘要|要旨|(?:ال)?ملخص",
    "contents": (
        "(?:table of )?contents|inhalt(?:sverzeichnis)?|[ií]ndice|contenidos?|sommaire|table des matières|sumário"
        "|содержание|оглавление|目录|目錄|目次|목차|(?:ال)?محتويات"
    ),
    "bibliography": (
        "(?:(?:selected|cited|general|normative|informative|additional) )?(?:references|bibliography)(?: cited)?"
        "|reference list|list of references|(?:works|literature) cited|(?:foot)?notes (?:and|&) references"
        "|references (?:and|&) (?:notes|further reading)|(?:literatur|quellen)verzeichnis|einzelnachweise|referenzen"
        "|bibliogra(?:ph|f)ie|bibliograf[ií]a|refer[eê]ncias(?: bibliográficas)?|références(?: bibliographiques)?"
        "|notes et références|notas y referencias|riferimenti bibliografici|referenties|przypisy|kaynakça|библиография"
        "|список (?:использованн\\w+ )?(?:литературы|источников)|参考文献|參考文獻|参考资料|參考資料|참고 ?문헌"
        "|(?:قائمة )?(?:ال)?مراجع|المصادر والمراجع"
    ),
    "sources": (
        "sources|citations|literature?|quellen|belege|fuentes|fontes|fonti|bronnen|литература|источники|出典|来源"
        "|(?:ال)?مصادر"
    ),
    "notes": (
        "(?:foot|end|explanatory )?notes|anmerkungen|fußnoten|notas|примечания|сноски|注释|註釋|脚注|注釈|각주"
        "|(?:ال)?ملاحظات"
        "|(?:ال)?هوامش"
    ),
    "statement": (
        "funding|financial support|disclosures?|declarations?|ethics(?: approval.*)?|conflicts? of interests?"
        "|(?:(?:general|alphabetical|subject|author|name|concept|keyword|function|variable|command|and) )*index"
        "|competing interests?|data availability|finanzierung|förderung|interessenkonflikte?|financiación"
        "|financiamiento|conflictos? de inter(?:és|eses)|financement|conflits? d['’]intérêts?|финансирование"
        "|конфликт интересов|基金项目|利益冲突|(?:ال)?تمويل|تضارب المصالح"
    ),
    "extra": (
        "(?:\\w+ and )?acknowledge?ments?(?: and [\\w ]+)?|see also|external links?|further reading"
        "|related (?:articles|posts|links)|(?:authors?['’]?s?['’]?|credit authorship) contributions?(?: statement)?"
        "|(?:funding|conflicts? of interests?|competing interests?|(?:data|code) availability|disclosure|ethics) "
        "(?:statement|information)|declarations? of (?:\\w+ )?interests?|availability of data and materials?"
        "|consent for publication|publisher['’]s note|danksagung(?:en)?|siehe auch|weblinks|stichwortverzeichnis"
        "|bildquellen|agradecimi?entos|véase también|enlaces externos|remerciements|voir aussi|liens externes"
        "|articles connexes|ringraziamenti|voci correlate|collegamenti esterni|ver também|ligações externas"
        "|благодарност[иь]|см\\. также|(?:внешние )?ссылки|致谢|致謝|謝辞|参见|參見|外部[链連]接|外部連結"
        "|延伸阅读|関連項目"
        "|外部リンク|같이 보기|외부 링크|شكر وتقدير|الشكر والتقدير|انظر أيض\\S+|(?:وصلات|روابط) خارجية"
    ),
    "appendix": rf"(?:{APPENDIX}|supplement(?:ary|al) (?:materials?|information))(?:(?![a-zа-я]).*)?",
}
_NAME = re.compile("|".join(f"(?P<{role}>{names})" for role, names in _NAMES.items()), re.IGNORECASE)
_ROLES: dict[str | None, Role] = {role: role for role in _NAMES}


def role_of(name: str) -> Role:
    """`name` is a heading without its number."""
    match = _NAME.fullmatch(name.strip(" .:：").removesuffix("[edit]").removesuffix("(edit)").strip())
    return _ROLES[match.lastgroup] if match else "body"
