import json
import re

import numpy as np
import pytest

import srl_plugin
from srl_plugin import Predicate, Sentence
from srl_plugin.backends.jobs import Job
from srl_plugin.formats import srl_jsonl
from srl_plugin.plugin.fine_tuning import rehearsal
from tests.support import FIXTURES, described, spans_of

FLOPS = [
    "Her second novel",
    "The show",
    "The sequel",
    "His comedy",
    "The album",
    "The new product",
    "The remake",
    "The series",
    "The game",
    "The opera",
    "The advert",
    "Their debut",
]


def flop(subject):
    return described(
        f"[ARG1: {subject}] [V: bombed] .", sense="bomb.02", frame="Success_or_failure"
    )


@pytest.fixture
def fine_tune(srl, write, tmp_path):
    """Run the command on some lines. Gives the new model, and what it printed."""

    def run(lines, *options, name="mine"):
        labels = write(f"{name}.jsonl", "\n".join(map(json.dumps, lines)))
        output = tmp_path / f"{name}.tar.gz"
        status, printed, warned = srl("fine-tune", labels, "-o", output, *options)
        assert status == 0, warned
        return srl_plugin.load(output), printed + warned

    return run


@pytest.fixture
def little_rehearsal(monkeypatch):
    monkeypatch.setattr(rehearsal, "_FEWEST", 20)
    monkeypatch.setattr(rehearsal, "_NUM_UNREHEARSED", 20)


def test_a_sense_is_learned_and_the_other_sense_status_source_and_frames_are_kept(fine_tune):
    assert srl_plugin.load("en")("The film bombed.").verbs[0].sense == "bomb.01"
    tuned, printed = fine_tune(map(flop, FLOPS))
    assert "Starting from en. Sentences to learn: 10; held back: 2" in printed
    assert re.search(r"held back +learned +kept", printed)
    assert re.search(r"senses +[\d.]+ -> 100.0 +[\d.]+ -> 100.0 +100.0 -> (9[7-9]|100)", printed)
    for text, sense, frame in (
        ("The film bombed.", "bomb.02", "Success_or_failure"),
        ("Germany bombed London.", "bomb.01", "Attack"),
        ("They bombed the bridge.", "bomb.01", "Attack"),
    ):
        assert [(verb.sense, verb.frame) for verb in tuned(text).verbs] == [(sense, frame)]
    pay = tuned("Police said the driver did not pay.").verbs[1]
    assert (pay.status, pay.negated, pay.source) == ("did_not_happen", True, "Police")


def test_chinese_starts_from_the_chinese_model(fine_tune, little_rehearsal):
    lines = [described("[ARG0: 医生] [ARG2: 给 病人] [V: 开] 了 [ARG1: 药] 。"), flop("The show")]
    lines.append(described("[ARG0: 大夫] [ARG2: 给 孩子] [V: 开] 了 [ARG1: 处方] 。"))
    tuned, printed = fine_tune(lines)
    assert "Starting from zh" in printed and "not in Chinese, and are not learned: 1" in printed
    [prescribed] = tuned("医生给病人开了药。").verbs
    assert [span.role for span in prescribed.arguments] == ["ARG0", "ARG2", "ARG1"]


def test_frames_start_from_the_frame_parser(fine_tune, little_rehearsal):
    fields = {"sense": "Success_or_failure", "lexical_unit": "bomb.v"}
    lines = [described(f"[Goal: {subject}] [V: bombed] .", **fields) for subject in FLOPS[1:5]]
    # With so little rehearsal, an epoch has few steps.
    overrides = json.dumps({"encoder_rate": 1e-4, "head_rate": 1e-3, "trainer.num_epochs": 10})
    tuned, printed = fine_tune(lines, "--overrides", overrides)
    assert "Starting from frames" in printed
    bombed = tuned("The sequel bombed.").verbs[-1]
    assert (bombed.sense, spans_of(bombed)) == ("Success_or_failure", [("Goal", 0, 2)])
    assert tuned("They bombed the bridge.").verbs[0].sense == "Attack"
    assert tuned("Ana sold her bike.").verbs[0].sense == "Commerce_sell"


def test_an_own_export_learns_a_new_role_and_that_no_frame_fits(fine_tune, little_rehearsal):
    start = FIXTURES / "released/export-5.tar.gz"
    record = json.loads((FIXTURES / "corpora/events.jsonl").read_text().splitlines()[0])
    text = {"words": record["words"]}
    verb = srl_plugin.load(start)(text).verbs[0]
    assert verb.frame
    argument = {"role": "DOSE", "start": 0, "end": 1}
    fields = {"index": verb.index, "sense": verb.sense, "frame": "none", "arguments": [argument]}
    overrides = json.dumps({"encoder_rate": 1e-3, "head_rate": 2e-2, "trainer.num_epochs": 20})
    lines = [{**text, "verbs": [fields], "complete": False}]
    tuned, printed = fine_tune(lines, "--model", start, "--overrides", overrides)
    assert re.search(r"DOSE: once, at \S*mine.jsonl:1", printed) and "as none" not in printed
    verb = tuned(text).verbs[0]
    assert (verb.frame, spans_of(verb)) == (None, [("DOSE", 0, 1)])


def test_an_answer_like_a_mistake_is_rehearsed_only_if_the_model_is_far_surer_of_it():
    labeller = srl_plugin.load("en", auxiliaries=True)
    corrected = [srl_jsonl.from_json(flop(subject)) for subject in FLOPS]
    mistakes = rehearsal.Mistakes(labeller, corrected)
    wrong, right = (
        labeller(text).sentences[0] for text in ("The film bombed.", "Germany bombed London.")
    )
    assert wrong.predicates[0].sense == right.predicates[0].sense == "bomb.01"
    assert mistakes.without(right).predicates == right.predicates
    assert mistakes.without(wrong).predicates == () and mistakes.without(wrong).left_out == (2,)


def test_unchecked_sentences_are_rehearsed_and_the_measure_is_not(little_rehearsal):
    own = Sentence(("Our", "nurse", "bleeped", "the", "registrar"))
    corrected = [srl_jsonl.from_json(flop("The album"))]
    general, contrasts, unrehearsed = rehearsal.rehearsal(srl_plugin.load("en"), corrected, [own])
    rehearsed = {sentence.words for sentence in general + contrasts}
    assert own.words in rehearsed and all("bomb" in s.text.lower() for s in contrasts)
    assert unrehearsed and rehearsed.isdisjoint(sentence.words for sentence in unrehearsed)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--model", "frames"], "these labels are PropBank's"),
        (["--model", "zh"], "no sentence is in Chinese"),
        (["--model", "absent.tar.gz"], "no such model file"),
        (["--model", FIXTURES / "released/deep_bilstm.tar.gz"], "only a joint_srl"),
        (["--hold-back", "1"], "--hold-back is a share"),
        (["--overrides", "{rate"], "overrides"),
        (["-o", "labels.jsonl"], "would overwrite the input"),
        (["-o", "old.tar.gz"], "give --force"),
    ],
)
def test_a_mistake_is_named_before_training(srl, write, tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    write("labels.jsonl", json.dumps(flop("The show")))
    write("old.tar.gz", "a model")
    status, printed, warned = srl("fine-tune", "labels.jsonl", "-o", "mine.tar.gz", *options)
    assert (status, printed) == (1, "") and message in warned
    assert not (tmp_path / "mine.tar.gz").exists()


def test_a_frame_that_was_never_counted_for_its_unit_can_be_rehearsed():
    task = srl_plugin.load("frames").backend.task
    counts = {unit: task.inventory.counts(unit) for unit in task.inventory.units()}
    unit = next(u for u in counts if re.fullmatch(r"[a-z]+\.v", u) and not any(counts[u].values()))
    frame = next(iter(counts[unit]))
    target = Predicate(0, sense=frame, lexical_unit=unit)
    options = task.options(Job(Sentence((unit[:-2],), (target,)), target), is_training=True)
    assert frame in options.names and np.isfinite(options.features).all()
