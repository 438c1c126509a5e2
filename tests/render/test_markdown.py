import json
import re
from html import unescape

import pytest
from markdown_it import MarkdownIt

import symlearn as sl


def shown(result):
    return result._repr_markdown_()


def test_a_rule_and_its_derivation_are_mathematics():
    assert r"\frac{[y - x]_{+}}{\omega - \alpha}" in shown(sl.load("proportional"))
    assert "$$\\begin{aligned}\nf(i) &= \\sigma_{i}\\,(\\pi_{i} - \\bar{\\pi}).\n" in shown(sl.derive("cross"))


def test_a_report_is_a_table_with_each_counterexample_once():
    report = sl.check("similar")
    text = shown(report)
    assert "| valid | **proved** |" in text
    assert "| monotone | **refuted** |" in text
    assert text.count("**Counterexample to cross-negative, monotone") == 1
    assert r"\allowbreak" not in shown(report["absolutely_expedient"])
    assert "*Nothing moves when all actions pay the same.*" in shown(report["absolutely_expedient"])
    assert "| action |" in shown(report["monotone"].counterexample)
    assert "| observation |" in shown(report["monotone"].evaluation)


def test_comparisons_regions_and_limits_show_their_answers():
    assert "| first dominates | **proved** |" in shown(sl.compare("cross", "reward-inaction"))
    assert "$(0, 1]$" in shown(sl.region("reward-inaction", "a", "monotone"))
    assert "| unbiased | **proved** |" in shown(sl.limit("policy-gradient", "rate"))


@pytest.mark.parametrize(
    "text",
    [r"50% & $5_a$ \input{x} \(a\)", "<b>x</b> *a* `b` [c](d) &amp; a|b ~~c~~", "1. one", "- two", "# three", "é α 中"],
)
def test_a_users_text_stays_text(text):
    rule = sl.loads(f'kind = "learning"\nB = 1\nname = {json.dumps(text)}\ndescription = {json.dumps(text)}')
    source = "\n\n".join(shown(rule).split("\n\n")[:2])
    html = MarkdownIt().enable(["table", "strikethrough"]).render(source)
    assert not re.search(r"[$\\]", re.sub(r"<span>.</span>", "", html))  # nothing that MathJax would read
    heading, paragraph = re.fullmatch(r"<h3>([^<]*)</h3>\n<p>([^<]*)\.</p>\n", re.sub("</?span>", "", html)).groups()
    assert unescape(heading) == unescape(paragraph) == text
