from html.parser import HTMLParser

from hypothesis import given
from hypothesis import strategies as st

from srl_plugin import Predicate, Sentence, formats
from srl_plugin.pages import drawing
from srl_plugin.pages.legend import Legend
from tests.support import predicate

NASTY = '"></td><img src=//x><script>alert(1)</script>{{7*7}}'


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.texts.append(data)


@given(st.lists(st.tuples(st.integers(0, 59), st.integers(1, 30)), max_size=8))
def test_every_span_is_drawn_under_just_its_words_however_it_nests(ranges):
    spans = [(f"R{n}", start, min(start + size, 60)) for n, (start, size) in enumerate(ranges)]
    sentence = Sentence(tuple(f"word{n}" for n in range(60)), (predicate(7, *spans),))
    covered = {}
    columns = drawing.layout(sentence, drawing.rows_of(sentence)).columns
    for index, column in enumerate(columns):
        assert len({bar.span.lane for bar in column.bars}) == len(column.bars)
        for span, width, _ in column.bars:
            covered[span.label] = (*covered.get(span.label, ()), column.word)
            assert width == sum(later.width for later in columns[index : span.argument.end])
    assert covered == {
        role: sentence.words[start:end] for role, start, end in [*spans, ("V", 7, 8)]
    }


def test_text_stays_text_and_nothing_is_fetched(srl, tmp_path):
    gold, answer = (
        Sentence(
            (NASTY, "b", "c"), (predicate(1, (NASTY, start, start + 1), sense=NASTY),), id=NASTY
        )
        for start in (0, 2)
    )
    paths = [tmp_path / name for name in ("<b>.jsonl", "answer.jsonl", "view.html", "report.html")]
    formats.write([gold], paths[0], "srl_jsonl"), formats.write([answer], paths[1], "srl_jsonl")
    assert (
        srl("convert", paths[0], paths[2])[0]
        == srl("score", *paths[:2], "--report", paths[3])[0]
        == 0
    )
    for path in paths[2:]:
        page = Page(path.read_text("utf-8"))
        tags = [tag for tag, _ in page.tags]
        assert NASTY in page.texts and tags.count("script") == 1 and not {"img", "b"} & {*tags}
        links = {attributes.get("src") or attributes.get("href") for _, attributes in page.tags}
        assert {link for link in links if link and not link.startswith("#")} == {"data:,"}


def test_a_system_that_gives_no_elements_still_has_a_table_of_f1(srl, tmp_path):
    words, paths = tuple("abc"), [tmp_path / "gold.jsonl", tmp_path / "answer.jsonl"]
    target = predicate(1, ("Agent", 0, 1), sense="Motion", lexical_unit="b.v")
    found = predicate(1, sense="Motion"), predicate(2, sense="Motion")
    formats.write([Sentence(words, (target,))], paths[0], "srl_jsonl")
    formats.write([Sentence(words, found)], paths[1], "srl_jsonl")
    assert srl("score", *paths, "--report", tmp_path / "report.html")[0] == 0
    cells = Page((tmp_path / "report.html").read_text("utf-8")).texts
    assert "|targets|1|2|50.0|100.0|66.7|" in "|".join(cells)
    assert "|elements|1|0|0.0|0.0|0.0|" in "|".join(cells)


def test_a_rows_title_is_the_whole_predicate_and_no_two_are_alike():
    lacks = [Predicate(index, pieces=((index, index + 2),)) for index in (0, 3)]
    sentence = Sentence(tuple("缺乏钱缺乏人来"), (*lacks, Predicate(6)))
    assert [row.title for row in drawing.rows_of(sentence)] == ["缺乏 (1)", "缺乏 (2)", "来"]


def test_the_legend_has_just_the_roles_of_its_page():
    roles = Legend([predicate(1, ("R-A0", 0, 1), ("AM-TMP", 2, 3))])
    assert [entry.label for entry in roles.entries()] == ["V", "A0", "AM-TMP", "R-"]
    elements = Legend([predicate(1, ("Seller", 0, 1), sense="Commerce_sell")])
    assert [entry.label for entry in elements.entries()] == ["V", "Name"]
