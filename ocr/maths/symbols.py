"""The LaTeX for each mathematical character, and the part that it plays."""

import re


def _table(pairs: str) -> dict[str, str]:
    return {pair[0]: f"\\{pair[1:]}" for pair in pairs.split()}


GREEK = _table("""
αalpha βbeta γgamma δdelta ϵepsilon εvarepsilon ζzeta ηeta θtheta ϑvartheta ιiota κkappa ϰvarkappa λlambda μmu µmu νnu
ξxi πpi ϖvarpi ρrho ϱvarrho σsigma ςvarsigma τtau υupsilon ϕphi φvarphi χchi ψpsi ωomega ϝdigamma ΓGamma ΔDelta
\u2206Delta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ϒUpsilon ΦPhi ΨPsi ΩOmega \u2126Omega
""") | dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True))
ARROWS = _table("""
→to ←leftarrow ↔leftrightarrow ⇒Rightarrow ⇐Leftarrow ⇔Leftrightarrow ⟶longrightarrow ⟵longleftarrow
⟷longleftrightarrow ⟹implies ⟸impliedby ⟺iff ↦mapsto ⟼longmapsto ↪hookrightarrow ↩hookleftarrow ↠twoheadrightarrow
↞twoheadleftarrow ⇝rightsquigarrow ⇌rightleftharpoons ⇋leftrightharpoons ⇀rightharpoonup ⇁rightharpoondown
↼leftharpoonup ↽leftharpoondown ⇄rightleftarrows ⇆leftrightarrows ⇉rightrightarrows ↣rightarrowtail ↛nrightarrow
↚nleftarrow ⇏nRightarrow ⇎nLeftrightarrow ↮nleftrightarrow ↑uparrow ↓downarrow ↕updownarrow ⇑Uparrow ⇓Downarrow
⇕Updownarrow ↗nearrow ↘searrow ↖nwarrow ↙swarrow ↾upharpoonright ↷curvearrowright
""")
RELATIONS = ARROWS | {"=": "=", "<": "<", ">": ">", "≔": ":=", "≕": "=:"}
RELATIONS |= _table("""
≤le ≥ge ≠ne ≈approx ≡equiv ∼sim ≃simeq ≅cong ∝propto ≪ll ≫gg ⩽leqslant ⩾geqslant ≦leqq ≧geqq ≲lesssim ≳gtrsim ≺prec
≻succ ⪯preceq ⪰succeq ≼preccurlyeq ≽succcurlyeq ≍asymp ≐doteq ≜triangleq ∈in ∉notin ∋ni ⊂subset ⊃supset ⊆subseteq
⊇supseteq ⊊subsetneq ⊋supsetneq ⊈nsubseteq ⊉nsupseteq ⊏sqsubset ⊐sqsupset ⊑sqsubseteq ⊒sqsupseteq ⋐Subset ⊢vdash
⊣dashv ⊨models ⊧models ⊩Vdash ⊬nvdash ⊭nvDash ⟂perp ⊥perp ∤nmid ∦nparallel ≮nless ≯ngtr ≰nleq ≱ngeq ≁nsim ≇ncong
⊀nprec ⊁nsucc ⋈bowtie ⌣smile ⌢frown ⊴trianglelefteq ⊵trianglerighteq ⊲lhd ⊳rhd ≶lessgtr ≷gtrless ⋘lll ⋙ggg ≊approxeq
""")
OPERATORS = {"+": "+", "−": "-", "∗": "*"}
OPERATORS |= _table("""
±pm ∓mp ×times ÷div ·cdot ⋅cdot ∘circ ◦circ ○circ •bullet ∙bullet ⋆star ★star ∪cup ∩cap ⊎uplus ⊔sqcup ⊓sqcap ∧wedge ∨vee
∖setminus ⧵setminus ⊕oplus ⊖ominus ⊗otimes ⊘oslash ⊙odot ⋄diamond ≀wr ⋉ltimes ⋊rtimes ⊞boxplus ⊠boxtimes ◁triangleleft
▷triangleright ⨿amalg ∔dotplus ⊛circledast ⊻veebar
⋔pitchfork ⊼barwedge ⊺intercal ⋒Cap ⋓Cup ⊚circledcirc ⊟boxminus ⊡boxdot ⋋leftthreetimes ⋌rightthreetimes
""")
LARGE = _table("""
∑sum ∏prod ∐coprod ∫int ∬iint ∭iiint ∮oint ∯oiint ⋃bigcup ⋂bigcap ⨄biguplus ⨆bigsqcup ⋀bigwedge ⋁bigvee ⨁bigoplus
⨂bigotimes ⨀bigodot
""")
OPENING = {"(": "(", "[": "["} | _table("{{ ⟨langle ⌊lfloor ⌈lceil ⟦llbracket 〈langle")
CLOSING = {")": ")", "]": "]"} | _table("}} ⟩rangle ⌋rfloor ⌉rceil ⟧rrbracket 〉rangle")
BARS = {"|": "|", "∣": "|", "‖": r"\|", "∥": r"\|"}
DELIMITERS = OPENING | CLOSING | BARS
LETTERLIKE = _table("""
∞infty ∂partial ∇nabla ∀forall ∃exists ∄nexists ∅emptyset ⌀emptyset ¬neg ℓell ℏhbar ℘wp ℜRe ℑIm ℵaleph ℶbeth ıimath
ȷjmath
""")
DOTS = _table("…ldots ⋯cdots ⋮vdots ⋱ddots")
PRIMES = {"′": 1, "″": 2, "‴": 3, "'": 1, "’": 1}
_OTHERS = _table("""
⊤top †dagger ‡ddagger ∠angle ∡measuredangle △triangle ▽triangledown □square ◻square ■blacksquare ◯bigcirc ◊lozenge ♭flat
♮natural ♯sharp ♠spadesuit ♣clubsuit ♡heartsuit ♢diamondsuit ✓checkmark ∴therefore ∵because ∁complement √surd §S ¶P
%% ## && __ $$ ~sim
""")
_PLAIN = {"\\": r"\backslash", "–": "-", "‐": "-", "⁄": "/", "∕": "/", "∶": ":", "^": r"\wedge", "°": r"^{\circ}"}
LATEX = GREEK | RELATIONS | OPERATORS | LARGE | DELIMITERS | LETTERLIKE | DOTS | _OTHERS | _PLAIN

ACCENTS = _table("""
\u0300grave \u0301acute \u0302hat \u0303tilde \u0304bar \u0305bar \u0306breve \u0307dot \u0308ddot \u030amathring
\u030ccheck \u20d7vec \u20dbdddot
""")
COMBINING = {mark: mark for mark in ACCENTS} | dict(
    zip(
        "`ˋ´ˊˆ^˜~¯ˉ‾―˘˙¨˚ˇ˝¸˛",
        "\u0300\u0300\u0301\u0301\u0302\u0302\u0303\u0303\u0304\u0304\u0304\u0304\u0306\u0307\u0308\u030a\u030c\u030b\u0327\u0328",
        strict=True,
    )
)
"""The combining mark for each glyph that may be an accent."""

FUNCTIONS = frozenset(
    """arccos arcsin arctan arg cos cosh cot coth csc deg det dim exp gcd hom inf ker lg lim liminf limsup ln log max
    min Pr sec sin sinh sup tan tanh""".split()
)
"""Those that LaTeX has a command for."""
OTHER_FUNCTIONS = frozenset(
    "argmax argmin mod tr Tr sgn diag rank erf Var Cov Re Im div curl grad lcm sech arcsinh softmax supp".split()
)
FUNCTION_NAME = re.compile("|".join(sorted(FUNCTIONS | OTHER_FUNCTIONS)))
TAKES_LIMITS = re.compile(r"m(?:ax|in)imi[sz]e|(?:arg|lim)?(?:max|min|sup|inf)|lim|det|gcd|Pr")
COMMON_WORDS = frozenset(
    """a all an and any are as at be but by can et al for has have if in is it its let not of on one or our set so
    than that the then to two use was we when where which with der die das und ist für mit von les""".split()
)
