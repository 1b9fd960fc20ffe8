"""Presentation MathML to LaTeX, for formulas that do not carry their source."""

import re
import unicodedata

from selectolax.lexbor import LexborNode

_GREEK = {
    unicodedata.lookup(f"GREEK {'CAPITAL' if name.istitle() else 'SMALL'} LETTER {name.replace('ambda', 'amda')}"): name
    for name in (
        "alpha beta gamma delta zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon chi psi omega "
        "Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
    ).split()
}
_SYMBOLS = dict(
    entry.split(":")
    for entry in (
        "ε:varepsilon ϵ:epsilon φ:varphi ϕ:phi ∑:sum ∏:prod ∫:int ∮:oint ∂:partial ∇:nabla ∞:infty ±:pm ∓:mp "
        "×:times ÷:div ⋅:cdot ·:cdot ∘:circ ≤:leq ≥:geq ≠:neq ≈:approx ≡:equiv ∼:sim ∝:propto ∈:in ∉:notin "
        "⊂:subset ⊆:subseteq ∪:cup ∩:cap ∅:emptyset ∀:forall ∃:exists ¬:neg ∧:wedge ∨:vee →:to ←:leftarrow "
        "⇒:Rightarrow ⇔:Leftrightarrow ↦:mapsto …:ldots ⋯:cdots ⟨:langle ⟩:rangle ℏ:hbar ℓ:ell ′:prime ⊗:otimes "
        "⊕:oplus"
    ).split()
)
_CHARACTERS = str.maketrans(
    {character: f"\\{name} " for character, name in (_GREEK | _SYMBOLS).items()}
    | {character: f"\\{character}" for character in "{}%#&$_"}
    | {"−": "-", "‖": "\\|", "\\": "\\backslash "}
    | dict.fromkeys("\u2061\u2062\u2063\u2064", "")
)
_FUNCTIONS = frozenset("sin cos tan cot sinh cosh tanh log ln exp lim max min sup inf det dim gcd arg".split())
_ACCENTS = {"^": "hat", "ˆ": "hat", "~": "tilde", "˜": "tilde", "¯": "bar", "‾": "bar", "˙": "dot", "\\to ": "vec"}
_ALPHABETS = {"bold": "mathbf", "double-struck": "mathbb", "script": "mathcal", "fraktur": "mathfrak"}
_LAYOUTS = {
    "mfrac": (2, "\\frac{{{0}}}{{{1}}}"),
    "mroot": (2, "\\sqrt[{1}]{{{0}}}"),
    "msup": (2, "{base}^{{{1}}}"),
    "msub": (2, "{base}_{{{1}}}"),
    "msubsup": (3, "{base}_{{{1}}}^{{{2}}}"),
    "munder": (2, "{base}_{{{1}}}"),
    "mover": (2, "\\overset{{{1}}}{{{0}}}"),
    "munderover": (3, "{base}_{{{1}}}^{{{2}}}"),
}
_DEEPEST = 100


def mathml_to_latex(node: LexborNode, depth: int = 0) -> str:
    tag = node.tag or ""
    if tag in ("mi", "mn", "mo", "mtext", "ms") or depth > _DEEPEST:
        return _token(node, tag)
    if tag in ("annotation", "annotation-xml", "mphantom"):
        return ""
    parts = [mathml_to_latex(child, depth + 1) for child in node.iter() if child.is_element_node]
    if tag == "mover" and len(parts) == 2 and parts[1] in _ACCENTS:
        return f"\\{_ACCENTS[parts[1]]}{{{parts[0]}}}"
    arity, layout = _LAYOUTS.get(tag, (-1, ""))
    if len(parts) == arity:
        if tag == "mfrac" and re.match(r"0(?![.\d])", node.attributes.get("linethickness") or ""):
            layout = "{{{0} \\atop {1}}}"
        base = parts[0].strip()
        return layout.format(*parts, base=base if re.fullmatch(r".|\\[a-zA-Z]+", base) else f"{{{base}}}")
    return _row(node, tag, parts)


def _row(node: LexborNode, tag: str, parts: list[str]) -> str:
    if tag == "msqrt":
        return f"\\sqrt{{{''.join(parts)}}}"
    if tag == "mtable":
        return "\\begin{matrix}" + " \\\\ ".join(parts) + "\\end{matrix}"
    if tag in ("mtr", "mlabeledtr"):
        return " & ".join(parts)
    if tag == "mfenced":
        opening, closing = (node.attributes.get(name, usual) or "" for name, usual in (("open", "("), ("close", ")")))
        return opening.translate(_CHARACTERS) + ",".join(parts) + closing.translate(_CHARACTERS)
    return "".join(parts)


def _token(node: LexborNode, tag: str) -> str:
    text = node.text().strip()
    if text in _FUNCTIONS:
        return f"\\{text} "
    latex = text.translate(_CHARACTERS)
    if tag in ("mtext", "ms"):
        return f"\\text{{{node.text().translate(_CHARACTERS)}}}"
    if alphabet := _ALPHABETS.get(node.attributes.get("mathvariant") or ""):
        return f"\\{alphabet}{{{latex}}}"
    return f"\\mathrm{{{latex}}}" if tag == "mi" and len(text) > 1 else latex
