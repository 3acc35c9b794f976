"""The stage that gives the student's sentences their predicates, senses and frames.

The teacher knows no frames. In FrameNet's sentences they are the annotated ones. Elsewhere a sense
has those of `FrameTable`, and a frame parser chooses among them.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch

from recipes.common import distillation, models
from recipes.common.distillation_loss import Example, teacher_network
from recipes.common.overlap import OverlapFilter
from recipes.common.stages import Workspace
from recipes.english import frame_table
from recipes.english.frame_table import FrameTable
from srl_plugin import Predicate, Sentence, formats
from srl_plugin.backends.jobs import Job, by_sentence, jobs_of
from srl_plugin.formats import lexicon
from srl_plugin.joint import frame_links, inference
from srl_plugin.joint.blueprint import RoleElement
from srl_plugin.joint.frame_links import link_keys
from srl_plugin.joint.task import stacked
from srl_plugin.plugin.models.joint.model import JointSrl
from srl_plugin.plugin.models.joint.span_tagger import SpanTagger
from srl_plugin.plugin.models.joint.torch_network import TorchNetwork
from srl_plugin.senses import word_classes
from srl_plugin.senses.inventory import form_at
from srl_plugin.senses.lexical_units import split_unit

_SENTENCES, _TABLES = "sentences.jsonl", "tables.json"
# How many exemplars of each lexical unit are used, by its part of speech.
_MOST_EXEMPLARS = {word_classes.VERB: 7, word_classes.NOUN: 3, word_classes.ADJECTIVE: 2}
_LONGEST_EXEMPLAR = 35
# The full text is small, and the only sample of how common each frame is.
_FULL_TEXT_REPEATS = 2
_BATCH_SENTENCES = 200


class Inputs(NamedTuple):
    teacher: Path
    propbank: Path
    # What `srl corpus framenet` wrote, and a frame parser's export.
    framenet: Path | None
    parser: Path | None


def framenet_sentences(inputs: Inputs, without_overlap: OverlapFilter) -> list[Sentence]:
    """The training documents that share nothing with MASC or held-out data, and some exemplars."""
    if inputs.framenet is None:
        return []
    full_text = list(formats.read(inputs.framenet / "train.jsonl", "srl_jsonl"))
    clean = {sentence.words for sentence in without_overlap(full_text)}
    long_enough = (sentence for sentence in full_text if len(sentence.words) > 10)
    barred = {sentence.document for sentence in long_enough if sentence.words not in clean}
    sentences = [
        sentence
        for sentence in full_text
        if sentence.complete
        and sentence.words in clean
        and not (sentence.document in barred or str(sentence.document).startswith("ANC"))
    ]
    propbank_words = {word for word, _ in lexicon.read(str(inputs.propbank)).units}
    exemplars, counts = [], Counter[object]()
    for sentence in formats.read(inputs.framenet / "exemplars.jsonl", "srl_jsonl"):
        target = sentence.predicates[0]
        lemma, pos = split_unit(target.lexical_unit or "")
        is_usable = lemma.partition(" ")[0] in propbank_words
        if is_usable and len(sentence.words) <= _LONGEST_EXEMPLAR:
            counts[target.lexical_unit, target.sense] += 1
            if counts[target.lexical_unit, target.sense] <= _MOST_EXEMPLARS.get(pos or "", 0):
                exemplars.append(sentence)
    return [*sentences, *without_overlap(exemplars)]


def label(
    workspace: Workspace,
    inputs: Inputs,
    sentences: Sequence[Sentence],
    framenet: Sequence[Sentence],
) -> tuple[Path, dict[str, Any]]:
    """An srl_jsonl file to distil on, and the student's tables of frames as fields of `Labels`."""
    examples = distillation.with_vectors(workspace, inputs.teacher, [*sentences, *framenet])

    def build(folder: Path) -> None:
        framer = _Framer(inputs)
        labelled = []
        for batch in _batches(examples[: len(sentences)]):
            labelled += framer.with_table_frames(batch)
        for batch in _batches(examples[len(sentences) :]):
            labelled += framer.with_gold_frames(batch)
        formats.write(labelled, folder / _SENTENCES, "srl_jsonl")
        (folder / _TABLES).write_text(json.dumps(framer.tables(labelled)), "utf-8")

    labels = [repr((sentence.words, sentence.predicates)) for sentence in [*sentences, *framenet]]
    folder = workspace.stage("frames", [inputs, frame_table.PATH, labels], build)
    return folder / _SENTENCES, json.loads((folder / _TABLES).read_text("utf-8"))


def _batches(examples: Sequence[Example]) -> Iterator[Sequence[Example]]:
    for start in range(0, len(examples), _BATCH_SENTENCES):
        yield examples[start : start + _BATCH_SENTENCES]


class _Framer:
    def __init__(self, inputs: Inputs) -> None:
        self._inputs, self._teacher = inputs, models.load(inputs.teacher)
        self._parser = models.exported(inputs.parser) if inputs.parser else None
        self._table = FrameTable()
        self._framenet = lexicon.Lexicon()
        if inputs.framenet:
            self._framenet = lexicon.read(str(inputs.framenet / "lexicon"))
        # By the keys of `link_keys`.
        self._frames_of_unit: dict[str, list[str]] = defaultdict(list)
        for unit, frame in self._framenet.units:
            lemma, pos = split_unit(unit)
            if pos in word_classes.WORD_CLASSES:
                self._frames_of_unit[f"{lemma.replace(' ', '_')}.{pos[0]}"].append(frame)
        self._units: set[str] = set()
        self._spans: list[RoleElement] = []

    @torch.no_grad()
    def with_table_frames(self, batch: Sequence[Example]) -> list[Sentence]:
        sentences = [example.sentence for example in batch]
        network = teacher_network(self._teacher, batch, in_bfloat16=True)
        sentences = _with_predicates(self._teacher, network, sentences)
        if not self._inputs.framenet:
            return sentences
        jobs = jobs_of(sentences)
        choices = [self._choices(job.predicate) for job in jobs]
        frames = [names[0] if names else None for names in choices]
        ambiguous = [number for number, names in enumerate(choices) if len(names) > 1]
        if self._parser and ambiguous:
            parsed = self._parsed([jobs[n] for n in ambiguous], [choices[n] for n in ambiguous])
            for number, frame in zip(ambiguous, parsed, strict=True):
                frames[number] = frame
        framed = (job.predicate.changed(frame=f) for job, f in zip(jobs, frames, strict=True))
        return list(map(Sentence.with_predicates, sentences, by_sentence(framed, sentences)))

    def _choices(self, predicate: Predicate) -> list[str]:
        """The sense's frames that FrameNet lists for the word, or else its usual one."""
        unit, frames = link_keys(predicate)[1], self._table.frames.get(predicate.sense, [])
        self._units.add(unit)
        listed = self._frames_of_unit.get(unit, ())
        return [frame for frame in frames if frame in listed] or frames[:1]

    def _parsed(self, jobs: Sequence[Job], choices: Sequence[Sequence[str]]) -> Iterator[str]:
        assert self._parser
        by_row: dict[int, list[Job]] = defaultdict(list)
        for job in jobs:
            by_row[job.row].append(job)
        sentences = [
            Sentence(same[0].sentence.words, tuple(map(_target, same))) for same in by_row.values()
        ]
        asked = jobs_of(sentences)
        options = list(map(self._parser.task.options, asked))
        logits = self._parser.encode(sentences).option_logits("senses", asked, *stacked(options))
        for names, offered, job_logits in zip(choices, options, logits.tolist(), strict=True):
            scored = zip(job_logits, offered.names, strict=False)
            yield max(
                ((logit, name) for logit, name in scored if name in names), default=(0, names[0])
            )[1]

    @torch.no_grad()
    def with_gold_frames(self, batch: Sequence[Example]) -> Iterator[Sentence]:
        """FrameNet's sentences, with PropBank's predicates in place of their targets."""
        task, annotated = self._teacher.task, [example.sentence for example in batch]
        network = teacher_network(self._teacher, batch, in_bfloat16=True)
        bare = [Sentence(sentence.words, complete=False) for sentence in annotated]
        sentences = _with_predicates(self._teacher, network, bare)
        sentences = list(map(self._with_targets, sentences, annotated))

        framed = [
            sentence.with_predicates(
                [Predicate(p.index, sense=p.sense) for p in sentence.predicates if p.frame]
            )
            for sentence in sentences
        ]
        with_roles = inference.label_predicates(task, network, framed, self._teacher.constraints)
        for source, sentence, predicates in zip(annotated, sentences, with_roles, strict=True):
            targets = {target.index: target for target in source.predicates}
            for predicate in predicates:
                self._spans += frame_table.matching_spans(predicate, targets[predicate.index])
            yield from [sentence] * (_FULL_TEXT_REPEATS if source.complete else 1)

    def _with_targets(self, sentence: Sentence, annotated: Sentence) -> Sentence:
        """In an exemplar, a sense that cannot have the frame gives way to one that can."""
        frames = {target.index: target.sense for target in annotated.predicates}
        predicates = []
        for predicate in sentence.predicates:
            frame = frames.get(predicate.index)
            if frame and not annotated.complete:
                senses = [
                    predicate.sense,
                    *self._teacher.task.options(Job(sentence, predicate)).names,
                ]
                fitting = [sense for sense in senses if frame in self._table.frames.get(sense, ())]
                if fitting:
                    predicate = predicate.changed(sense=fitting[0], sense_score=None)
            if frame:
                self._units.add(link_keys(predicate)[1])
                # As a given predicate, it has its word's frames to choose from.
                predicate = predicate.changed(frame=frame, score=1.0)
            predicates.append(predicate)
        return Sentence(sentence.words, tuple(predicates), complete=annotated.complete)

    def tables(self, sentences: Sequence[Sentence]) -> dict[str, Any]:
        if not self._inputs.framenet:
            return {}
        listed = [
            (str(sense), frame, 0)
            for sense, frames in self._table.frames.items()
            for frame in frames
        ]
        for unit, frames in self._frames_of_unit.items():
            if unit in self._units or unit.endswith(".v"):
                listed += [(unit, frame, 0) for frame in frames]
        counts = frame_links.frame_counts(filter(lambda s: s.complete, sentences), listed)
        # An entry for a sense says that it has a frame, and only the table may say so.
        keys = {*self._table.frames, *self._frames_of_unit}
        counts = [entry for entry in counts if entry[0] in keys]
        propbank = lexicon.read(str(self._inputs.propbank))
        elements = self._table.role_elements(self._spans, self._framenet, propbank)
        return {"frame_counts": counts, "role_elements": elements}


def _target(job: Job) -> Predicate:
    """The predicate as a frame parser's target, which takes in a particle."""
    words, index = job.sentence.words, job.predicate.index
    _, *particles = link_keys(job.predicate)[1].rpartition(".")[0].split("_")
    later = [at for at in range(index + 1, len(words)) if words[at].lower() in particles][:1]
    return Predicate(index, pieces=tuple((at, at + 1) for at in [index, *later]))


def _with_predicates(
    teacher: JointSrl, network: TorchNetwork, sentences: Sequence[Sentence]
) -> list[Sentence]:
    """Each predicate gets a sense, a part of speech and a lemma, but no roles."""
    task = teacher.task
    sentences = [
        sentence if sentence.is_annotated else Sentence(sentence.words, tuple(found))
        for sentence, found in zip(
            sentences, inference.find_predicates(task, network, sentences), strict=True
        )
    ]
    if not (jobs := jobs_of(sentences)):
        return sentences
    assert isinstance(teacher.tagger, SpanTagger)
    classes = teacher.tagger.classes(network.words[task.edges(jobs)[:, 0]]).argmax(dim=1).tolist()
    predicates = []
    for job, guess, number in zip(
        jobs, inference.with_senses(task, network, jobs), classes, strict=True
    ):
        predicate = job.predicate
        if predicate.sense is None:
            sense, score = guess.predicate.sense, guess.predicate.sense_score
            predicate = predicate.changed(sense=sense, sense_score=score)
        pos = (
            word_classes.annotated_class(job.sentence, predicate)
            or word_classes.WORD_CLASSES[number]
        )
        word = form_at(job.sentence, predicate.index)
        lemma = word_classes.lemma_of(word, pos, predicate.sense, task.language)
        predicates.append(predicate.changed(pos=pos, lemma=lemma))
    return list(map(Sentence.with_predicates, sentences, by_sentence(predicates, sentences)))
