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
# Combining marks. These ones, which stand above a letter, have a command in mathematics as well as in text.
_ABOVE = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030c"
_ACCENTS = _pairs(_ABOVE + "\u030a\u030b\u0323\u0327\u0331\u0328", "` ' ^ ~ = u . \" v r H d c b k")
_MATH_ACCENTS = _pairs(_ABOVE, "grave acute hat tilde bar breve dot ddot check")
_OGONEK = "\u0328"  # the one accent that needs the T1 encoding
_ABOVE_CLASS = 230  # Unicode's combining class of the marks above a letter; those below have less
_SCRIPTS = {"<sub>": "textsubscript", "<super>": "textsuperscript"}
_LONGEST_WORD = 24


def clusters(text: str) -> list[str]:
    """Splits text into characters, each with its accents."""
    decomposed = unicodedata.normalize("NFD", text).replace("=\u0338", "≠")
    return re.findall("(?s).[\u0300-\u036f]{0,3}", decomposed)


def escaped(text: str) -> str:
    """LaTeX that prints the text. A character that the standard fonts lack is printed as its code: [U+4E2D]."""
    source = " ".join(map(_word, re.split(r"\s+", text)))
    return re.sub(r"([-',])(?=\1)", r"\1{}", source)  # no ligature


def _word(word: str) -> str:
    """A word that prints long may be broken anywhere."""
    letters = [_character(cluster) for cluster in clusters(word)]
    source = "".join(letters)
    is_long = len(source) > _LONGEST_WORD and (len(letters) > _LONGEST_WORD or "U+" in source)
    return r"\allowbreak{}".join(letters) if is_long else source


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
    base = cluster[0]
    if not base.isascii() and (tex := in_math(cluster)):
        return rf"\ensuremath{{{tex}}}"
    if len(cluster) > 1:
        return _accented(cluster[:-1], cluster[-1])
    if base in _TEXT or " " <= base <= "~":
        return _TEXT.get(base, base)
    plain = unicodedata.normalize("NFKD", base)  # such as 2 for ², or fi for the ligature
    if plain == base:
        return _code(base)
    script = _SCRIPTS.get(unicodedata.decomposition(base).split()[0])
    return rf"\{script}{{{escaped(plain)}}}" if script else escaped(plain)


def _accented(letter: str, mark: str) -> str:
    if mark not in _ACCENTS:
        return _character(letter) + _code(mark)
    loses_dot = letter in ("i", "j") and unicodedata.combining(mark) >= _ABOVE_CLASS
    inner = rf"\{letter}" if loses_dot else _character(letter)
    accented = rf"\{_ACCENTS[mark]}{{{inner}}}"
    return rf"{{\fontencoding{{T1}}\selectfont{accented}}}" if mark == _OGONEK else accented


def _code(character: str) -> str:
    return f"{{[}}U+{ord(character):04X}{{]}}"
