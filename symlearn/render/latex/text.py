"""Any text as ASCII LaTeX that prints it, in either font encoding and with no package but amssymb."""

import re
import unicodedata

from symlearn.language.syntax import GREEK


def _pairs(characters: str, commands: str) -> dict[str, str]:
    return dict(zip(characters, commands.split(), strict=True))


LETTERS = {letter: rf"\{word}" for letter, word in GREEK.items()} | _pairs(
    "εϵφϕϑςϖϱΣΥℓοΑΒΕΖΗΙΚΜΝΟΡΤΧ",
    r"\varepsilon \epsilon \varphi \phi \vartheta \varsigma \varpi \varrho \Sigma \Upsilon \ell o "
    + " ".join(rf"\mathrm{{{latin}}}" for latin in "ABEZHIKMNOPTX"),
)
SIGNS = _pairs(
    "−×·±≤≥≠≈∞∈∪∩→←⇒⇔↔∑∏√∂∀∃∼′°⊂⊆≡",
    r"- \times \cdot \pm \le \ge \ne \approx \infty \in \cup \cap \to \gets \Rightarrow \Leftrightarrow \leftrightarrow"
    r" \sum \prod \surd \partial \forall \exists \sim {}' {}^\circ \subset \subseteq \equiv",
)
_TEXT = _pairs(
    "#%&{}\\<>|[]ßæÆœŒøØłŁıȷ¡¿–—‘’“”…§¶†£€©",
    r"\# \% \& \{ \} \textbackslash{} \textless{} \textgreater{} \textbar{} {[} {]} \ss{} \ae{} \AE{} \oe{} \OE{} \o{} "
    r"\O{} \l{} \L{} \i{} \j{} \textexclamdown{} \textquestiondown{} \textendash{} \textemdash{} {`} {'} "
    r"\textquotedblleft{} \textquotedblright{} \dots{} \S{} \P{} \dag{} \pounds{} \texteuro{} \copyright{}",
)
_TEXT |= {c: rf"\texttt{{\char{ord(c)}}}" for c in '_^~"'}  # the default roman font has none of these
_TEXT |= {"$": r"\textup{\char36}", "`": r"\`{}", "⁄": "/"}
_T1 = _pairs("ðÐþÞđĐŋŊ«»", "dh DH th TH dj DJ ng NG guillemotleft guillemotright")
_TEXT |= {c: rf"{{\fontencoding{{T1}}\selectfont\{word}}}" for c, word in _T1.items()}
_ABOVE = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030c"
_ACCENTS = _pairs(_ABOVE + "\u030a\u030b\u0323\u0327\u0331\u0328", "` ' ^ ~ = u . \" v r H d c b k")
_MATH_ACCENTS = _pairs(_ABOVE, "grave acute hat tilde bar breve dot ddot check")
_LONGEST_WORD = 24


def clusters(text: str) -> list[str]:
    """Each character with its accents."""
    return re.findall("(?s).[\u0300-\u036f]{0,3}", unicodedata.normalize("NFD", text).replace("=\u0338", "≠"))


def escaped(text: str) -> str:
    """A character that the standard fonts lack is printed as its code, such as [U+4E2D]."""
    words = []
    for word in re.split(r"\s+", text):
        letters = list(map(_character, clusters(word)))
        long = len("".join(letters)) > _LONGEST_WORD and (len(letters) > _LONGEST_WORD or "U+" in "".join(letters))
        words.append((r"\allowbreak{}" if long else "").join(letters))
    return re.sub(r"([-',])(?=\1)", r"\1{}", " ".join(words))  # no ligature


def in_math(cluster: str) -> str | None:
    """A letter or sign, with its accents, as mathematics."""
    base, marks = cluster[0], cluster[1:]
    tex = base if base.isascii() and base.isalpha() else LETTERS.get(base) or SIGNS.get(base)
    if tex is None or not {*marks} <= _MATH_ACCENTS.keys():
        return None
    for mark in marks:
        tex = rf"\{_MATH_ACCENTS[mark]}{{{tex}}}"
    return tex


def _character(cluster: str) -> str:
    base, marks = cluster[0], cluster[1:]
    if not base.isascii() and (tex := in_math(cluster)):
        return rf"\ensuremath{{{tex}}}"
    if marks and marks[-1] in _ACCENTS:
        below = unicodedata.combining(marks[-1]) < 230
        inner = rf"\{base}" if cluster[:-1] in ("i", "j") and not below else _character(cluster[:-1])
        accented = rf"\{_ACCENTS[marks[-1]]}{{{inner}}}"
        return rf"{{\fontencoding{{T1}}\selectfont{accented}}}" if marks[-1] == "\u0328" else accented
    if marks:
        return _character(cluster[:-1]) + _code(marks[-1])
    if base in _TEXT or " " <= base <= "~":
        return _TEXT.get(base, base)
    if (plain := unicodedata.normalize("NFKD", base)) != base:
        script = {"<sub>": "textsubscript", "<super>": "textsuperscript"}.get(
            unicodedata.decomposition(base).split()[0]
        )
        return rf"\{script}{{{escaped(plain)}}}" if script else escaped(plain)
    return _code(base)


def _code(character: str) -> str:
    return f"{{[}}U+{ord(character):04X}{{]}}"
