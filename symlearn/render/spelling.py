"""Spells mathematical signs in ASCII, for an output whose encoding lacks them."""

import codecs
import sys

from symlearn.language.syntax import GREEK
from symlearn.render.plain import LOWERED, RAISED

SIGNS = {"≥": ">=", "≤": "<=", "≠": "!=", "≈": "~", "∼": "~", "−": "-", "–": "-", "×": "*", "·": "*", "½": "1/2"}
SIGNS |= {"∞": "inf", "∪": "U", "↳": "->", "→": "->", "…": "...", "₊": "+", "Σ": "sum", "\N{COMBINING MACRON}": "bar"}
SIGNS |= {"∏": "prod", "∈": "in"}
SPELLINGS = GREEK | SIGNS
# By the mark that starts one in ASCII: the plain character for each subscript, and for each superscript.
SCRIPTS = {"_": {low: c for c, low in LOWERED.items()}, "^": {high: c for c, high in RAISED.items()}}


def _spelt(text: str, place: int) -> str:
    """Spells the character at `place`. A run of subscripts or superscripts gets just one _ or ^."""
    character = text[place]
    for mark, script in SCRIPTS.items():
        if character in script:
            continues = place > 0 and text[place - 1] in script
            return script[character] if continues else mark + script[character]
    return SPELLINGS.get(character) or ascii(character)[1:-1]


def _spell(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(_spelt(error.object, place) for place in range(error.start, error.end)), error.end


codecs.register_error("symlearn.spell", _spell)


def for_standard_output(text: str) -> str:
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    return text.encode(encoding, "symlearn.spell").decode(encoding)
