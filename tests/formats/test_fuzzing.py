"""Damaged copies of the fixtures either read and convert, or give our own error with a place."""

import json
import os
import random
import re

import pytest

from srl_plugin import SrlError, formats
from srl_plugin.formats import lexicon
from tests.formats.test_other_tools import DEEP_SRL, LTP, PREFIXED, UNIT, allennlp_line
from tests.support import CORPORA

ROUNDS = int(os.environ.get("SRL_FUZZ_ROUNDS", 120))
SOURCES = {
    "conll2012": ("english.gold_conll", "conll2012"),
    "conll2005": ("english.gold_conll", "conll2012"),
    "conll2009": ("english.conll2009", "conll2009"),
    "conllu_srl": ("english.conll2009", "conll2009"),
    "srl_jsonl": ("english.conll2009", "conll2009"),
    "cfn": ("cfn.json", "cfn"),
}
JUNK = [
    *'()*[]{}"#-_.:|, \t\n\0²٣',
    "",
    "",
    "-1",
    "0",
    "99",
    "9" * 5000,
    "1e999",
    "NaN",
    "null",
    "true",
    "[]",
    "{}",
    '""',
    "(V*",
    "*)",
    "1-2",
    "\\ud800",
]


def damaged(text, generator):
    parts = re.findall(r'"[^"\n]*"|\w+|\n|.', text)
    for _ in range(generator.randint(1, 3)):
        at = generator.randrange(len(parts))
        parts[at : at + generator.choice([0, 1, 1, 1, 5])] = [
            generator.choice(generator.choice([JUNK, parts]))
        ]
        # Junk in the place of a value gets past the JSON parser, to the checks behind it.
        values = [n + 2 for n, part in enumerate(parts[:-2]) if part == ":"]
        if values and generator.random() < 0.5:
            parts[generator.choice(values)] = generator.choice(JUNK[-14:-4])
    return "".join(parts)


def assert_reads_or_explains(text, path, read):
    generator, failures = random.Random(0), 0
    for _ in range(ROUNDS):
        path.write_text(damaged(text, generator), "utf-8")
        try:
            read(str(path))
        except SrlError as error:
            assert re.match(re.escape(str(path)) + ".*: .{9}", str(error), re.DOTALL), error
            failures += 1
    assert failures


@pytest.mark.parametrize("name", [*SOURCES, "framenet"])
def test_a_damaged_corpus(name, tmp_path):
    if name == "framenet":
        text = (CORPORA / "framenet/fulltext/story.xml").read_text("utf-8")
    else:
        corpus, form = SOURCES[name]
        text = "".join(formats.writer(name)(list(formats.read(CORPORA / corpus, form))[3:5]))

    def read(path):
        sentences = list(formats.read(path, name))
        for target in ("srl_jsonl", "table", "csv", "html", name.replace("framenet", "cfn")):
            "".join(formats.writer(target)(sentences))

    assert_reads_or_explains(text, tmp_path / "damaged", read)


OF_OTHER_TOOLS = {
    "ltp": LTP,
    "deep_srl": DEEP_SRL,
    "conllu_srl": PREFIXED,
    "framenet": UNIT,
    "srl_jsonl": allennlp_line("Go and go", ("Go", "O O O"), ("go", "B-V I-ARG1 B-V")),
}


@pytest.mark.filterwarnings("ignore::srl_plugin.errors.SrlWarning")
@pytest.mark.parametrize("name", OF_OTHER_TOOLS)
def test_a_damaged_file_of_another_tool(name, tmp_path):
    def read(path):
        "".join(formats.writer("srl_jsonl")(formats.read(path, name)))

    assert_reads_or_explains(OF_OTHER_TOOLS[name], tmp_path / "damaged", read)


@pytest.mark.parametrize("name", ["frame_info.json", "framenet/luIndex.xml"])
def test_a_damaged_lexicon(name, tmp_path):
    path = CORPORA / name
    assert_reads_or_explains(path.read_text("utf-8"), tmp_path / path.name, lexicon.read)


def test_a_damaged_line_of_input(exported, tmp_path):
    import srl_plugin
    from srl_plugin.storage import records

    labeller = srl_plugin.load(exported())
    words = {"words": ["Dogs", "bark"], "predicates": [1, [0, 1]], "lemmas": ["dog", "bark"]}
    words |= {"heads": [1, -1], "deps": ["nsubj", "root"], "tree": "(S (N Dogs) (V bark))"}
    lines = [words, {"id": 1, "sentence": "Dogs bark.", "targets": [[5, 9]]}, {"text": "Go. Stop."}]

    def read(path):
        queries = [labeller.read_json(value, place) for place, value in records.read_records(path)]
        results = labeller.label(queries)
        assert all(records.dump(result.to_json()).encode() for result in results)
        for result in results:
            for problem in result.problems:
                if problem.kind == "error":
                    raise SrlError(str(problem))

    assert_reads_or_explains("\n".join(map(json.dumps, lines)), tmp_path / "input.jsonl", read)
