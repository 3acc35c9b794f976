import importlib.util
import random
import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from srl_plugin import Sentence, SrlError, formats
from srl_plugin.formats.brackets import predicate_columns
from srl_plugin.scoring.comparison import score_roles
from srl_plugin.scoring.spans import SpanScorer
from srl_plugin.scoring.tally import Tally
from tests.support import CORPORA, predicate

WORDS = tuple("abcdefg")


def score(gold, predicted):
    scorer = SpanScorer()
    score_roles(scorer, gold, predicted)
    return scorer


def damaged(sentence, rng):
    """Arguments dropped, relabelled, shortened and split, and predicates missed."""
    predicates = []
    for verb in sentence.predicates:
        arguments = []
        for argument in verb.arguments:
            change, middle = rng.randrange(10), argument.start + 1
            if change == 1:
                roles = ["ARG0", "ARG1", "C-ARG1", "C-ARG0", "R-ARG0", "ARGM-TMP"]
                argument = replace(argument, role=rng.choice(roles))
            elif change in (2, 3) and middle < argument.end:
                if change == 3:
                    role = "C-" + argument.role.removeprefix("C-")
                    arguments.append(replace(argument, role=role, start=middle))
                argument = replace(argument, end=middle)
            arguments += [argument] * (change != 0)
        predicates += [replace(verb, arguments=tuple(arguments))] * (rng.random() > 0.03)
    return sentence.with_predicates(predicates)


def official_table(gold, predicted, folder):
    if not shutil.which("perl"):
        pytest.skip("the official scorer needs Perl")
    package = Path(importlib.util.find_spec("allennlp_models").origin).parent
    for name, sentences in (("gold", gold), ("predicted", predicted)):
        with open(folder / name, "w", encoding="utf-8") as file:
            for sentence in sentences:
                lemmas, _, *columns = predicate_columns(sentence, str)
                file.writelines(" ".join(row) + "\n" for row in zip(lemmas, *columns, strict=True))
                file.write("\n")
    command = ["perl", next(package.rglob("srl-eval.pl")), folder / "gold", folder / "predicted"]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    rows = [
        line.split() for line in output.splitlines() if re.fullmatch(r" *\S+( +[\d.]+){6}", line)
    ]
    perfect = re.search(r"perfect props : +(\S+)", output)[1]
    return {row[0]: row[1:] for row in rows if row[0] != "V"}, perfect


def assert_equal_to_the_official_scorer(path, seed, folder):
    gold, rng = list(formats.read(path, "conll2012")), random.Random(seed)
    predicted = [damaged(sentence, rng) for sentence in gold]
    scorer = score(gold, predicted)
    ours = {
        role: [
            str(count)
            for count in (
                tally.correct,
                tally.predicted - tally.correct,
                tally.gold - tally.correct,
            )
        ]
        + [f"{100 * figure:.2f}" for figure in (tally.precision, tally.recall, tally.f1)]
        for role, tally in {"Overall": scorer.views()["overall"], **scorer.roles()}.items()
    }
    assert (ours, f"{100 * scorer.perfect.recall:.2f}") == official_table(gold, predicted, folder)


@pytest.mark.parametrize("seed", range(3))
def test_scores_equal_srl_eval_on_the_damaged_fixture(seed, tmp_path):
    assert_equal_to_the_official_scorer(CORPORA / "english.gold_conll", seed, tmp_path)


@pytest.mark.corpus
@pytest.mark.parametrize("seed, split", enumerate(["dev", "test"]))
def test_scores_equal_srl_eval_on_damaged_ewt(corpora, seed, split, tmp_path):
    assert_equal_to_the_official_scorer(
        corpora / f"ewt/conll2012/{split}.gold_conll", seed, tmp_path
    )


def test_the_three_views_differ_in_false_and_missed_predicates():
    gold = Sentence(WORDS, (predicate(1, ("A0", 0, 1)), predicate(3, ("A1", 4, 6))))
    predicted = Sentence(
        WORDS, (predicate(1, ("ARG0", 0, 1)), predicate(6, ("A0", 0, 1), ("A1", 2, 3)))
    )
    assert score([gold], [predicted]).views() == {
        "overall": Tally(1, 1, 2),
        "predicates": Tally(1, 2, 2),
        "pipeline": Tally(1, 3, 2),
    }
    partial = score([replace(gold, complete=False)], [predicted])
    assert partial.views()["pipeline"] == Tally(1, 1, 2)


@pytest.mark.parametrize(
    "predicted, message",
    [([], "predictions ended"), ([WORDS, WORDS], "gold data ended"), ([WORDS[1:]], "word 0 is")],
)
def test_sentences_that_do_not_line_up_are_an_error(predicted, message):
    with pytest.raises(SrlError, match=message):
        score([Sentence(WORDS, (predicate(1),))], map(Sentence, predicted))
