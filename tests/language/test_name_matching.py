import pytest
from hypothesis import given
from hypothesis import strategies as st

from srl_plugin.language.names import Names


def found(names, text):
    return [text[start:end] for start, end in Names(names).find(text)]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("Target", "Targets, Target's and TARGET target", ["Target"]),
        ("Target", "Target the weak spots", []),
        ("Target", "They gave Target the deal", ["Target"]),
        ("Just Eat", "just eat, Just eat, JUST EAT, Just  Eat", ["JUST EAT", "Just  Eat"]),
        ("SAVE THE CHILDREN", "Save the Children, Save the children", ["Save the Children"]),
        ("adidas", "Adidas won", ["Adidas"]),
        ("Don", "Don't ask Don", ["Don"]),
        ("Amazon", "Amazon.com, ana@Amazon.de, https://x.org/Amazon", []),
        ("McDonald's", "at McDonald’s", ["McDonald’s"]),
        ("Café Nero", "Cafe\u0301 Nero", ["Cafe\u0301 Nero"]),
        ("360", "360公司有1,360人和360.5万元", ["360"]),
        ("TCL科技", "tcl科技和ATCL科技", ["tcl科技"]),
        ("ＴＣＬ（中国）", "TCL(中国)", ["TCL(中国)"]),
        ("海天", "上海 天津", []),
        ("海天", "上海天气很好，海天涨价了", ["海天"]),
        ("罗斯", "俄罗斯", []),
        ("联合", "联合国开会", []),
        ("华为", "华为公司起诉了它", ["华为"]),
        ("王小明", "王小明说他会来", ["王小明"]),
        ("海天气象", "上海天气象征", ["海天气象"]),
    ],
)
def test_a_name_matches_on_word_edges_and_by_its_capitals(name, text, expected):
    assert found([name], text) == expected


@given(st.lists(st.text("あいう", min_size=1, max_size=4)), st.text("あいう", max_size=12))
def test_the_longest_match_wins_as_by_brute_force(names, text):
    expected, rest = [], text
    for length in (4, 3, 2, 1):
        for start in range(len(text) - length + 1):
            if rest[start : start + length] in names:
                expected.append((start, start + length))
                rest = rest[:start] + "_" * length + rest[start + length :]
    assert Names(names).find(text) == sorted(expected)
