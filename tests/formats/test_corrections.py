import pytest
from hypothesis import given
from hypothesis import strategies as st

from srl_plugin import Sentence, SrlError
from srl_plugin.annotation import bio
from srl_plugin.formats import srl_jsonl
from tests.support import predicate, spans_of

SOLD = Sentence(("Ana", "sold", "her", "bike"), (predicate(1, ("ARG0", 0, 1), ("ARG1", 2, 4)),))
CORRECTED = "[ARG0: Ana] [V: sold] her [ARG1: bike]"


@pytest.fixture
def line():
    return srl_jsonl.to_json(SOLD)


def test_a_description_alone_annotates_a_verb():
    verb = {"description": " [ARG0:Ana ]  [V:\u00a0sold] [ARG1: her bike]"}
    assert srl_jsonl.from_json({"words": list(SOLD.words), "verbs": [verb]}) == SOLD


@given(
    st.lists(
        st.tuples(
            st.sampled_from(["a", "[", "]", "]]", "[x", "b:", "New York", "买"]),
            st.sampled_from(["O", "B-ARG0", "I-ARG0", "B-V", "B-买方"]),
        ),
        max_size=8,
    )
)
def test_a_description_is_read_back_whatever_the_words(tagged):
    words, spans = [word for word, _ in tagged], bio.tags_to_spans([tag for _, tag in tagged])
    assert bio.description_to_spans(bio.description(spans, words), words) == spans


@pytest.mark.parametrize(
    "description, message",
    [
        ("[ARG0: Ana] [V: sold] his bike", "'his bike' in place of word 2, 'her'"),
        ("[ARG0: Ana] [V: sold] [ARG1: her bike", "never closed"),
        ("Ana [V: sold] her bike today", "after the last word"),
        ("Ana sold her bike", "or a V span"),
    ],
)
def test_a_bad_description_says_where(description, message):
    with pytest.raises(SrlError, match=message):
        srl_jsonl.from_json({"words": list(SOLD.words), "verbs": [{"description": description}]})


def test_an_edited_description_counts_once_the_fields_that_the_error_names_are_gone(line):
    [verb] = line["verbs"]
    verb["description"] = CORRECTED
    with pytest.raises(SrlError, match='delete "description".* or else "tags" and "arguments"'):
        srl_jsonl.from_json(line)
    del verb["tags"], verb["arguments"]
    assert spans_of(srl_jsonl.from_json(line).predicates[0]) == [("ARG0", 0, 1), ("ARG1", 3, 4)]


def test_an_edited_text_is_an_error(line):
    line["verbs"][0]["arguments"][1]["text"] = "bike"
    with pytest.raises(SrlError, match="is 'bike', but .* give 'her bike'.* delete \"text\""):
        srl_jsonl.from_json(line)


def test_a_line_corrected_under_the_released_rules_opens_with_a_warning(line):
    [verb] = line["verbs"]
    del line["format_version"], verb["tags"]
    verb["arguments"][1]["start"] = 3
    with pytest.warns(UserWarning, match='a.jsonl:7: the "description" of the verb at 1'):
        [sold] = srl_jsonl.from_json(line, "a.jsonl:7").predicates
    assert spans_of(sold) == [("ARG0", 0, 1), ("ARG1", 3, 4)]


def test_an_edit_to_the_verbs_word_is_not_ignored(line):
    line["verbs"][0]["verb"] = "bike"
    with pytest.raises(SrlError, match='delete "verb"'):
        srl_jsonl.from_json(line)
