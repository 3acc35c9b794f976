import pytest
from playwright.sync_api import expect

from srl_plugin import Sentence, formats
from tests.support import fits_its_window, predicate

AGENT, THEME = ("ARG0", 0, 1), ("ARG1", 2, 3)
GOLD = predicate(1, AGENT, THEME, sense="sell.01")
ANSWERS = [
    GOLD,
    predicate(1, AGENT, sense="sell.01"),
    predicate(1, AGENT, ("ARG2", 2, 3), sense="sell.01"),
    predicate(1, THEME, sense="sell.01"),
    predicate(1, AGENT, THEME, sense="sell.02"),
]


@pytest.fixture
def report(page, srl, tmp_path):
    """Open the report of predicates against gold ones, after a sentence that is not annotated."""

    def show(gold, answers):
        paths = [tmp_path / name for name in ("gold data.jsonl", "answer.jsonl", "report.html")]
        for path, predicates in zip(paths, (gold, answers), strict=False):
            sentences = [
                Sentence(("Ana", "sold", f"bike{number}"), (labelled,), id=f"s{number}")
                for number, labelled in enumerate(predicates, 2)
            ]
            formats.write([Sentence(("Hello",), complete=False), *sentences], path, "srl_jsonl")
        assert srl("score", *paths[:2], "--report", paths[2])[0] == 0
        page.goto(paths[2].as_uri())
        assert fits_its_window(page)

    return show


def shown(page, kind=".mistake"):
    return page.locator(f"{kind}:visible .name:first-child")


def test_the_kinds_are_listed_by_count_and_the_share_agrees_with_the_list(page, report):
    report([GOLD] * 5, ANSWERS)
    kinds = ["missed argument2", "wrong role1", "wrong sense1"]
    expect(page.locator("#kinds tr")).to_have_text(kinds)
    expect(page.locator("#wholly-right")).to_contain_text("20.0%, or 1 of 5")
    expect(page.locator("body")).to_contain_text("whatever their sense: 40.0%")
    expect(shown(page)).to_have_text(["#3", "#4", "#5", "#6"])
    expect(page.locator(".mistake").last.locator(".wrong")).to_have_text(["sell.01", "sell.02"])
    page.get_by_role("link", name="missed argument").click()
    expect(shown(page)).to_have_text(["#3", "#5"])
    page.select_option("#role", "ARG0")
    expect(shown(page)).to_have_text(["#5"])
    page.select_option("#kind", "wrong role")
    expect(page.locator("output")).to_have_text("0")


def test_a_confusion_leads_to_its_sentences_and_back_leads_back(page, report):
    report([GOLD] * 5, ANSWERS)
    page.locator("#matrix a").click()
    expect(shown(page)).to_have_text(["#4"])
    expect(shown(page)).to_be_in_viewport()
    page.goto("about:blank")
    page.go_back()
    expect(page.locator("#confusion")).to_have_value("ARG1 → others")
    expect(shown(page)).to_have_text(["#4"])
    page.go_back()
    expect(page.locator("#confusion")).to_have_value("")
    expect(shown(page)).to_have_count(4)


def test_the_viewer_finds_a_sentence_by_what_the_report_calls_it(page, report, srl, tmp_path):
    report([GOLD] * 5, ANSWERS)
    name = page.locator(".mistake .note").first.text_content()
    assert name == "#3 · s3 · gold data.jsonl:3"
    srl("convert", tmp_path / "gold data.jsonl", tmp_path / "gold.html")
    page.goto((tmp_path / "gold.html").as_uri())
    for terms in (name, *name.split(" · ")):
        page.fill("#search", terms)
        expect(shown(page, ".sentence")).to_have_text(["#3"])


def test_chinese_frames_have_upright_headings_and_their_confusions_lead_on(page, report):
    def target(frame, element):
        return predicate(1, (element, 0, 1), sense=frame, lexical_unit="卖.v")

    answers = [target("购买", "买方"), target("给予", "卖方"), target("出售", "卖方")]
    report([target("出售", "卖方")] * 3, answers)
    character_corners = """(heading) => [0, 1].map((index) => {
      const range = new Range();
      range.setStart(heading.firstChild, index);
      range.setEnd(heading.firstChild, index + 1);
      return range.getBoundingClientRect().toJSON();
    })"""
    first, second = page.locator("#matrix thead span").first.evaluate(character_corners)
    assert first["left"] == second["left"] and first["top"] < second["top"]
    page.get_by_role("link", name="出售 → 给予").click()
    expect(shown(page, ".wrong-frame")).to_have_text(["#3"])
