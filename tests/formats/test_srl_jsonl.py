import json

import pytest

from srl_plugin import Sentence, SrlError, formats
from srl_plugin.formats import srl_jsonl
from tests.support import predicate

WORDS = ["Ana", "gave", "it", "up"]
TAGS = ["B-ARG0", "B-V", "B-ARG1", "B-C-V"]
ARGUMENTS = [{"role": "ARG0", "start": 0, "end": 1}, {"role": "ARG1", "start": 2, "end": 3}]
GAVE_UP = predicate(1, ("ARG0", 0, 1), ("ARG1", 2, 3), pieces=((1, 2), (3, 4)))


@pytest.mark.parametrize(
    "verb",
    [
        {"tags": TAGS},
        {"tags": TAGS, "index": None},
        {"arguments": ARGUMENTS, "pieces": [[1, 2], [3, 4]]},
    ],
)
def test_words_index_and_either_tags_or_arguments_are_enough(verb):
    sentence = srl_jsonl.from_json({"words": WORDS, "verbs": [{"index": 1, **verb}]})
    assert sentence.predicates == (GAVE_UP,)


def test_output_has_allennlps_fields_and_offsets():
    sentence = Sentence(tuple(WORDS), (GAVE_UP,), text=" Ana  gave it\tup")
    [verb] = srl_jsonl.to_json(sentence)["verbs"]
    assert (verb["verb"], verb["tags"], verb["pieces"]) == ("gave", TAGS, [[1, 2], [3, 4]])
    assert verb["description"] == "[ARG0: Ana] [V: gave] [ARG1: it] [C-V: up]"
    assert [(each["char_start"], each["char_end"]) for each in verb["arguments"]] == [
        (1, 4),
        (11, 13),
    ]


def test_the_sentences_of_a_text_are_read_one_by_one(write):
    line = {"sentences": [{"words": ["a"], "verbs": []}, {"words": ["b"]}]}
    sentences = list(formats.read(write("a.jsonl", json.dumps(line)), "srl_jsonl"))
    assert [(each.words, each.is_annotated) for each in sentences] == [
        (("a",), True),
        (("b",), False),
    ]


@pytest.mark.parametrize(
    "verb, message",
    [
        ({"index": 1, "tags": TAGS, "arguments": ARGUMENTS[:1]}, "disagree"),
        ({"index": 1, "tags": TAGS[:3]}, "3 tags for 4 words"),
        ({"index": 1, "tags": ["ARG0", "B-V", "O", "O"]}, "is not O, B-ROLE or I-ROLE"),
        ({"index": 2, "tags": TAGS}, "V span in .tags. is elsewhere"),
        ({"index": 9, "arguments": []}, "index 9 is outside"),
        ({"index": 1, "arguments": [{"role": "A0", "start": 2, "end": 9}]}, "past the 4 words"),
        ({"index": 1}, "needs"),
        ({"arguments": []}, 'needs "index"'),
    ],
)
def test_a_bad_verb_gives_the_line_and_cause(write, verb, message):
    path = write("a.jsonl", "\n" + json.dumps({"words": WORDS, "verbs": [verb]}))
    with pytest.raises(SrlError, match=f"a.jsonl:2: .*{message}"):
        list(formats.read(path, "srl_jsonl"))


def test_padded_labels_and_whole_floats_read_like_clean_ones():
    padded = [{"role": " ARG0 ", "start": 0.0, "end": 1.0}, ARGUMENTS[1]]
    verb = {"index": 1.0, "arguments": padded, "tags": [tag + " " for tag in TAGS]}
    assert srl_jsonl.from_json({"words": WORDS, "verbs": [verb]}).predicates == (GAVE_UP,)
