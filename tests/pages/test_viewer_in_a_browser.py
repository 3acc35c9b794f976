import pytest
from playwright.sync_api import expect

from srl_plugin import Predicate, Sentence, formats
from srl_plugin.results import LabelledSentence, Result
from tests.support import fits_its_window, predicate

FLED = predicate(3, ("ARG0", 2, 3), status="happened", source="Police", frame="Fleeing")
WILL_END = predicate(3, ("ARG1", 0, 2), sense="end.01", status="future", frame="Process_end")
OPENED = predicate(1, ("ARG1", 0, 1), source="当地警方")
SENTENCES = [
    Sentence(("The", "heat", "will", "end"), (WILL_END,), id="a-1"),
    Sentence(("We", "send", "the", "attack"), (predicate(1, sense="send.01"),), id="a-12"),
    Sentence(("I", "do", "n't", "see", "a", "future", "."), (predicate(3, ("R-ARG1", 4, 6)),)),
    Sentence(("大门", "开", "了", "12", "次"), (OPENED,)),
    Sentence(("Police", "say", "he", "fled", "12.5", "km"), (FLED,)),
    Sentence(("It", "can", "not", "go", "a", "long", "way"), text="It cannot go a long way"),
]


@pytest.fixture
def view(page, tmp_path):
    def show(sentences):
        formats.write(sentences, tmp_path / "page.html", "html")
        page.goto((tmp_path / "page.html").as_uri())

    return show


def numbers_shown(page):
    names = page.locator(".sentence:visible .name:first-child").all_text_contents()
    return [int(name[1:]) for name in names]


def test_a_term_matches_whole_and_is_highlighted(page, view):
    view(SENTENCES)
    for terms, numbers, highlighted in (
        ("end.01", [1], ["end.01"]),
        ("HEAT", [1], ["heat"]),
        ("eat", [], []),
        ("arg1", [1, 4], ["ARG1", "ARG1"]),
        ("the arg1", [1], ["The", "ARG1"]),
        ("a-1", [1], ["a-1"]),
        ("2", [2], ["#2"]),
        ("#4", [4], ["#4"]),
        ("12", [4], ["12"]),
        ("don’t", [3], ["do", "n't"]),
        ("cannot", [6], ["can", "not"]),
        ("along", [], []),
        ("门开", [4], ["大门", "开"]),
        ("了1", [], []),
        ("future", [3], ["future"]),
        ("status: future", [1], ["future"]),
        ("process_end", [1], ["Process_end"]),
        ("source:police frame:fleeing", [5], ["Police", "Fleeing"]),
        ("source：警方", [4], ["当地警方"]),
        ("source:大门", [], []),
        ("source:pol", [], []),
        ("a future.", [3], ["a", "future", "."]),
        ("(.*", [], []),
    ):
        page.fill("#search", terms)
        assert numbers_shown(page) == numbers, terms
        assert page.locator(".match").all_text_contents() == highlighted, terms
        assert page.text_content("#found").startswith(f"{len(numbers)} of 6")
    page.fill("#search", "")
    assert len(numbers_shown(page)) == 6 and not page.locator(".match").count()


def test_the_search_box_and_the_list_agree_after_back_and_a_reload(page, view):
    view(SENTENCES)
    page.fill("#search", "门开 #4")
    page.goto("about:blank")
    for come_back in (page.go_back, page.reload):
        come_back()
        expect(page.locator("#search")).to_have_value("门开 #4")
        assert numbers_shown(page) == [4]


def test_the_viewer_and_a_notebook_show_status_source_and_frame(page, view):
    facts = ["fled status: happened, source: Police, frame: Fleeing"]
    view(SENTENCES[4:])
    expect(page.locator(".facts li")).to_have_text(facts)
    result = Result(tuple(LabelledSentence.of(plain, None, "", None) for plain in SENTENCES[4:]))
    page.set_content(result._repr_html_())
    expect(page.locator(".facts li")).to_have_text(facts)
    expect(page.get_by_label("Legend")).to_contain_text("ARG0")
    assert fits_its_window(page)


def test_a_long_title_is_not_cut(page, view):
    words = ("Administration", "begets", "internationalization", "Administration")
    view([Sentence(words, (Predicate(0), Predicate(3)))])
    spare_room = """(span) => {
      const style = getComputedStyle(span, "::before");
      const canvas = document.createElement("canvas").getContext("2d");
      canvas.font = `${style.fontSize} ${style.fontFamily}`;
      return parseFloat(style.width) - canvas.measureText(span.dataset.title).width;
    }"""
    assert page.locator("[data-title='Administration (2)']").evaluate(spare_room) >= 0
    for word in page.locator(".word").all():
        expect(word).to_be_in_viewport(ratio=1)


def test_the_drawing_wraps_to_the_window_with_each_span_under_its_words(page, view):
    words = tuple(f"word{number}" for number in range(40))
    sentence = Sentence(words, (predicate(1, ("ARG1", 2, 38)), predicate(39, ("ARG0", 37, 39))))
    view([sentence])
    rows_under_words = """() => [...document.querySelectorAll(".word")].map((word) => {
      const box = word.getBoundingClientRect(), rows = new Set();
      for (let y = box.top; y < box.bottom; y += 5)
        rows.add(document.elementFromPoint(box.left + 9, y).closest(".span")?.dataset.row);
      return [...rows].join("");
    })"""
    heights = []
    for width in (1200, 390):
        page.set_viewport_size({"width": width, "height": 1500})
        expect(page.locator(".word").last).to_be_in_viewport(ratio=1)
        assert page.evaluate(rows_under_words) == ["", *["0"] * 36, "01", "1", "1"]
        heights.append(page.locator(".drawing").bounding_box()["height"])
    assert heights[1] > 2 * heights[0]
