"""Rewrites the ways that pages carry maths into one: `<math alttext="LaTeX" display="…">`."""

import re
from html import escape, unescape

from selectolax.lexbor import LexborHTMLParser, LexborNode

from native_host.markdown import FORMULA, formula_element, formula_parts
from native_host.reading.mathml import mathml_to_latex

_WIKIPEDIA_WRAPPER = re.compile(r"\{\\(?:display|text)style\s*(.*)\}", re.DOTALL)
_DISPLAYED = ".katex-display, mjx-container[display=true], [display=block], .mwe-math-fallback-image-display"
# Outermost first: each of these holds the same formula several times over.
_CONTAINERS = (".mwe-math-element", ".katex-display", ".katex", "mjx-container", "math")
_TYPESETTERS = 'script[src*="mathjax" i], script[src*="katex" i]'


def normalise_formulas(tree: LexborHTMLParser) -> None:
    _mathjax_2_scripts(tree)
    for selector in _CONTAINERS:
        for node in reversed(tree.css(selector)):
            if latex := _latex_in(node):
                _replace(node, latex, display=node.css_first(_DISPLAYED) is not None)
    if tree.body and tree.css_first(_TYPESETTERS):
        _untypeset_formulas(tree.body)


def _latex_in(container: LexborNode) -> str:
    for selector, attribute in (("math[alttext]", "alttext"), ("mjx-math[data-latex]", "data-latex")):
        if (node := container.css_first(selector)) and (latex := node.attributes[attribute]):
            return latex
    if annotation := container.css_first('annotation[encoding="application/x-tex"]'):
        return annotation.text()
    if math := container.css_first("math"):
        return mathml_to_latex(math)
    image = container.css_first("img[alt]")
    return (image.attributes["alt"] or "") if image else ""


def _mathjax_2_scripts(tree: LexborHTMLParser) -> None:
    if not (scripts := tree.css('script[type^="math/tex"]')):
        return
    for rendering in reversed(tree.css('.MathJax_Preview, [class*="MathJax"][id$="-Frame"]')):
        rendering.decompose()
    for script in scripts:
        latex = re.sub(r"%\s*<!\[CDATA\[|%\]\]>", "", script.text())
        _replace(script, latex, display="mode=display" in (script.attributes["type"] or ""))


def _untypeset_formulas(body: LexborNode) -> None:
    """A page saved or fetched before its typesetter ran still has the LaTeX in its text."""
    texts = [node for node in body.traverse(include_text=True) if node.tag == "-text"]
    for node in texts:
        text = node.text_content or ""
        if FORMULA.search(text) and node.parent and node.parent.tag not in ("script", "style", "pre", "code"):
            html = FORMULA.sub(_element_for_escaped, escape(text))
            _swap(node, f"<span>{html}</span>")


def _element_for_escaped(match: re.Match[str]) -> str:
    latex, display = formula_parts(match)
    return formula_element(unescape(latex), display)


def _replace(node: LexborNode, latex: str, *, display: bool) -> None:
    latex = re.sub(r"(?<!\\)%[^\n]*\n", "", latex).strip()  # a comment would swallow the rest once on one line
    if wrapped := _WIKIPEDIA_WRAPPER.fullmatch(latex):
        latex = wrapped[1]
    anchor = escape(node.attributes.get("data-at") or "")
    _swap(node, formula_element(latex, display).replace("<math", f'<math data-at="{anchor}"', 1))


def _swap(node: LexborNode, html: str) -> None:
    body = LexborHTMLParser(html).body
    assert body and body.child
    node.replace_with(body.child)
