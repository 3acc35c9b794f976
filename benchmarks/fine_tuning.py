"""What `srl fine-tune` gains on a new genre, and what it costs on EWT."""

import argparse
import random
from collections.abc import Sequence
from pathlib import Path

import srl_plugin
from benchmarks import bundled
from benchmarks.reporting import RUNS, percent, print_table
from recipes.common import notation
from srl_plugin import Sentence
from srl_plugin.formats.reviewed import Review
from srl_plugin.plugin.fine_tuning import teaching
from srl_plugin.scoring.evaluation import Evaluation
from srl_plugin.streaming.labeller import StreamingLabeller

_FOLDS = 3


def fine_tuned(model: str, name: str, notes: Sequence[Sentence], size: int) -> StreamingLabeller:
    """As `srl fine-tune --hold-back 0` does it, for a file whose first `size` are accepted."""
    RUNS.mkdir(exist_ok=True)
    path = RUNS / f"{name}.tar.gz"
    if not path.exists():
        review = Review(list(notes[:size]), [Sentence(note.words) for note in notes[size:]])
        teaching.fine_tune(review, str(path), teaching.Options(model, hold_back=0))
    return srl_plugin.load(path, auxiliaries=True)


def main() -> None:
    """Each third of the notes is labelled by a model that was fine-tuned on some of the rest."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="en")
    options = parser.parse_args()
    notes = list(notation.read(Path(__file__).with_name("clinical_notes.tsv")))
    random.Random(0).shuffle(notes)
    folds = [notes[first::_FOLDS] for first in range(_FOLDS)]
    gold = [sentence for fold in folds for sentence in fold]
    start = srl_plugin.load(options.model, auxiliaries=True)
    before, ewt, rows = bundled.given(start, gold), bundled.ewt("dev"), []

    for size in (0, 60):
        labeller, after = start, []
        for number, fold in enumerate(folds):
            if size:
                rest = [sentence for sentence in notes if sentence not in fold]
                name = f"notes-{size}-{number}"
                labeller = fine_tuned(options.model, name, rest, size)
            after += bundled.given(labeller, fold)
        evaluation = Evaluation("spans")
        evaluation.run(gold, after, before)
        change = evaluation.figures()["comparison"]
        interval = f"{percent(change['low'])} to {percent(change['high'])}"
        on_ewt = bundled.scores(ewt, bundled.given(labeller, ewt))["f1-measure-overall"]
        rows.append([size, percent(change["f1"]), interval, percent(on_ewt)])
    print_table(("sentences", "clinical notes", "gain, 95% interval", "EWT dev"), rows)


if __name__ == "__main__":
    main()
