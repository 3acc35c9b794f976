"""What fine-tuning the bundled model gains on a new genre, and what it costs on EWT."""

import argparse
import random
from pathlib import Path

import srl_plugin
from benchmarks import bundled, harness
from benchmarks.reporting import RUNS, percent, print_table
from recipes.english_data import read_bracketed
from srl_plugin import formats
from srl_plugin.scoring.evaluation import Evaluation

_TEST_SIZE, _DEV_SIZE = 170, 30


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="en")
    options = parser.parse_args()
    notes = list(read_bracketed(Path(__file__).with_name("clinical_notes.tsv")))
    random.Random(0).shuffle(notes)
    test, dev, train = notes[:_TEST_SIZE], notes[-_DEV_SIZE:], notes[_TEST_SIZE:-_DEV_SIZE]

    RUNS.mkdir(exist_ok=True)
    formats.write(dev, RUNS / "notes-dev.jsonl", "srl_jsonl")
    models = {0: options.model}
    for size in (30, 300):
        data = RUNS / f"notes-{size}.jsonl"
        formats.write(train[:size], data, "srl_jsonl")
        params = harness.config(
            "joint_finetune", data, RUNS / "notes-dev.jsonl", SRL_ARCHIVE_PATH=options.model
        )
        models[size] = harness.trained(f"fine-tuned-{size}", params) / "model.tar.gz"

    rows, ewt = [], bundled.ewt("dev")
    before = bundled.given(srl_plugin.load(options.model), test)
    for size, model in models.items():
        labeller = srl_plugin.load(model, auxiliaries=True)
        after = bundled.given(labeller, test)
        evaluation = Evaluation("spans")
        evaluation.run(test, after, before)
        change = evaluation.figures()["comparison"]
        found = bundled.labelled(labeller, (sentence.words for sentence in ewt))
        on_ewt = bundled.scores(ewt, bundled.given(labeller, ewt), found)
        interval = f"{percent(change['low'])} to {percent(change['high'])}"
        kept = [percent(on_ewt[f"f1-measure-{view}"]) for view in ("overall", "pipeline")]
        rows.append([size, percent(change["f1"]), interval, *kept])
    headers = ("sentences", "clinical notes", "gain, 95% interval", "EWT dev", "EWT dev, pipeline")
    print_table(headers, rows)


if __name__ == "__main__":
    main()
