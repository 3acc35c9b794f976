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

from recipes.common import distillation, frame_table, models
from recipes.common.distillation_loss import Example, teacher_network
from recipes.common.frame_table import FrameTable
from recipes.common.overlap import OverlapFilter
from recipes.common.stages import Workspace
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
from srl_plugin.senses.inventory import Entry, form_at
from srl_plugin.senses.lexical_units import split_unit

TABLE = Path(__file__).with_name("labels") / "frames.tsv"
_SENTENCES, _TABLES = "sentences.jsonl", "tables.json"
# How many exemplars of each lexical unit are used, by its part of speech.
_MOST_EXEMPLARS = {word_classes.VERB: 7, word_classes.NOUN: 3, word_classes.ADJECTIVE: 2}
_LONGEST_EXEMPLAR = 35
# Unrelated documents can share a sentence of this many words.
_LONGEST_CHANCE_OVERLAP = 10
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
    full_text = _clean_full_text(inputs.framenet / "train.jsonl", without_overlap)
    exemplars = list(_chosen_exemplars(inputs.framenet / "exemplars.jsonl", inputs.propbank))
    return [*full_text, *without_overlap(exemplars)]


def _clean_full_text(path: Path, without_overlap: OverlapFilter) -> list[Sentence]:
    """One long sentence that overlaps bars its whole document. MASC's are those named ANC."""
    sentences = list(formats.read(path, "srl_jsonl"))
    clean = {sentence.words for sentence in without_overlap(sentences)}
    barred_documents = {
        sentence.document
        for sentence in sentences
        if len(sentence.words) > _LONGEST_CHANCE_OVERLAP and sentence.words not in clean
    }
    return [
        sentence
        for sentence in sentences
        if sentence.complete
        and sentence.words in clean
        and sentence.document not in barred_documents
        and not str(sentence.document).startswith("ANC")
    ]


def _chosen_exemplars(path: Path, propbank: Path) -> Iterator[Sentence]:
    """The first few short ones of each lexical unit whose word PropBank has."""
    propbank_words = {word for word, _ in lexicon.read(str(propbank)).units}
    counts = Counter[object]()
    for sentence in formats.read(path, "srl_jsonl"):
        target = sentence.predicates[0]
        lemma, pos = split_unit(target.lexical_unit or "")
        is_in_propbank = lemma.partition(" ")[0] in propbank_words
        if is_in_propbank and len(sentence.words) <= _LONGEST_EXEMPLAR:
            counts[target.lexical_unit, target.sense] += 1
            if counts[target.lexical_unit, target.sense] <= _MOST_EXEMPLARS.get(pos or "", 0):
                yield sentence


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
    folder = workspace.stage("frames", [inputs, TABLE, labels], build)
    return folder / _SENTENCES, json.loads((folder / _TABLES).read_text("utf-8"))


def _batches(examples: Sequence[Example]) -> Iterator[Sequence[Example]]:
    for start in range(0, len(examples), _BATCH_SENTENCES):
        yield examples[start : start + _BATCH_SENTENCES]


class _Framer:
    """Gives sentences their frames, and gathers on the way what `tables` is made from."""

    def __init__(self, inputs: Inputs) -> None:
        self._inputs, self._teacher = inputs, models.load(inputs.teacher)
        self._parser = models.exported(inputs.parser) if inputs.parser else None
        self._table = FrameTable(TABLE)
        self._framenet = lexicon.Lexicon()
        if inputs.framenet:
            self._framenet = lexicon.read(str(inputs.framenet / "lexicon"))
        # By the keys of `link_keys`.
        self._frames_of_unit: dict[str, list[str]] = defaultdict(list)
        for unit, frame in self._framenet.units:
            lemma, pos = split_unit(unit)
            if pos in word_classes.WORD_CLASSES:
                self._frames_of_unit[f"{lemma.replace(' ', '_')}.{pos[0]}"].append(frame)
        self._seen_units: set[str] = set()
        self._seen_elements: list[RoleElement] = []

    @torch.no_grad()
    def with_table_frames(self, batch: Sequence[Example]) -> list[Sentence]:
        """Sentences from outside FrameNet, with the frames that their senses can have."""
        sentences = [example.sentence for example in batch]
        network = teacher_network(self._teacher, batch, in_bfloat16=True)
        sentences = _with_predicates(self._teacher, network, sentences)
        if not self._inputs.framenet:
            return sentences
        jobs = jobs_of(sentences)
        candidates = [self._candidate_frames(job.predicate) for job in jobs]
        frames = [names[0] if names else None for names in candidates]
        ambiguous = [number for number, names in enumerate(candidates) if len(names) > 1]
        if self._parser and ambiguous:
            chosen = self._chosen_by_parser(
                [jobs[number] for number in ambiguous], [candidates[number] for number in ambiguous]
            )
            for number, frame in zip(ambiguous, chosen, strict=True):
                frames[number] = frame
        framed = (
            job.predicate.changed(frame=frame) for job, frame in zip(jobs, frames, strict=True)
        )
        return list(map(Sentence.with_predicates, sentences, by_sentence(framed, sentences)))

    def _candidate_frames(self, predicate: Predicate) -> list[str]:
        """The word's frames. Where FrameNet lacks this sense of it, the table's usual one."""
        _, unit = link_keys(predicate)
        self._seen_units.add(unit)
        of_sense = self._table.frames.get(predicate.sense, [])
        of_unit = self._frames_of_unit.get(unit, ())
        fitting = [frame for frame in of_sense if frame in of_unit]
        return list(dict.fromkeys([*fitting, *of_unit])) if fitting else of_sense[:1]

    def _chosen_by_parser(
        self, jobs: Sequence[Job], candidates: Sequence[Sequence[str]]
    ) -> Iterator[str]:
        """For each job, the candidate that the frame parser scores highest, or else the first."""
        assert self._parser
        jobs_by_sentence: dict[int, list[Job]] = defaultdict(list)
        for job in jobs:
            jobs_by_sentence[job.row].append(job)
        sentences = [
            Sentence(sentence_jobs[0].sentence.words, tuple(map(_target, sentence_jobs)))
            for sentence_jobs in jobs_by_sentence.values()
        ]
        targets = jobs_of(sentences)
        options = list(map(self._parser.task.options, targets))
        logits = self._parser.encode(sentences).option_logits("senses", targets, *stacked(options))
        for frames, offered, target_logits in zip(
            candidates, options, logits.tolist(), strict=True
        ):
            scored = zip(target_logits, offered.names, strict=False)
            allowed = [(logit, frame) for logit, frame in scored if frame in frames]
            yield max(allowed)[1] if allowed else frames[0]

    @torch.no_grad()
    def with_gold_frames(self, batch: Sequence[Example]) -> Iterator[Sentence]:
        """FrameNet's sentences, with PropBank's predicates in place of their targets."""
        task, annotated = self._teacher.task, [example.sentence for example in batch]
        network = teacher_network(self._teacher, batch, in_bfloat16=True)
        bare = [Sentence(sentence.words, complete=False) for sentence in annotated]
        sentences = _with_predicates(self._teacher, network, bare)
        sentences = list(map(self._with_target_frames, sentences, annotated))

        framed = list(map(_with_only_framed_predicates, sentences))
        with_roles = inference.label_predicates(task, network, framed, self._teacher.constraints)
        for gold, sentence, predicates in zip(annotated, sentences, with_roles, strict=True):
            targets = {target.index: target for target in gold.predicates}
            for predicate in predicates:
                target = targets[predicate.index]
                self._seen_elements += frame_table.matching_elements(predicate, target)
            yield from [sentence] * (_FULL_TEXT_REPEATS if gold.complete else 1)

    def _with_target_frames(self, sentence: Sentence, annotated: Sentence) -> Sentence:
        """Each predicate that is a target in `annotated` gets that target's frame."""
        frames = {target.index: target.sense for target in annotated.predicates}
        is_exemplar = not annotated.complete
        predicates = []
        for predicate in sentence.predicates:
            if frame := frames.get(predicate.index):
                if is_exemplar:
                    predicate = self._with_fitting_sense(sentence, predicate, frame)
                self._seen_units.add(link_keys(predicate)[1])
                # As a given predicate, it has its word's frames to choose from.
                predicate = predicate.changed(frame=frame, score=1.0)
            predicates.append(predicate)
        return Sentence(sentence.words, tuple(predicates), complete=annotated.complete)

    def _with_fitting_sense(
        self, sentence: Sentence, predicate: Predicate, frame: str
    ) -> Predicate:
        """A sense that cannot have the frame gives way to one of the word's that can."""
        options = self._teacher.task.options(Job(sentence, predicate))
        for sense in (predicate.sense, *options.names):
            if frame in self._table.frames.get(sense, ()):
                return predicate.changed(sense=sense, sense_score=None)
        return predicate

    def tables(self, sentences: Sequence[Sentence]) -> dict[str, Any]:
        """The student's `frame_counts` and `role_elements`."""
        if not self._inputs.framenet:
            return {}
        # Exemplars are no sample of real text.
        counted = (sentence for sentence in sentences if sentence.complete)
        counts = frame_links.frame_counts(counted, self._uncounted_links())
        # An entry for a sense says that it has a frame, and only the table may say so.
        keys = {*self._table.frames, *self._frames_of_unit}
        counts = [entry for entry in counts if entry[0] in keys]
        propbank = lexicon.read(str(self._inputs.propbank))
        elements = self._table.role_elements(self._seen_elements, self._framenet, propbank)
        return {"frame_counts": counts, "role_elements": elements}

    def _uncounted_links(self) -> Iterator[Entry]:
        """The frames of each sense, each verb and each other unit that was seen."""
        for sense, frames in self._table.frames.items():
            yield from ((str(sense), frame, 0) for frame in frames)
        for unit, frames in self._frames_of_unit.items():
            if unit in self._seen_units or unit.endswith(".v"):
                yield from ((unit, frame, 0) for frame in frames)


def _with_only_framed_predicates(sentence: Sentence) -> Sentence:
    """They keep nothing but their senses."""
    framed = (predicate for predicate in sentence.predicates if predicate.frame)
    return sentence.with_predicates([Predicate(verb.index, sense=verb.sense) for verb in framed])


def _target(job: Job) -> Predicate:
    """The predicate as a frame parser's target, which takes in a particle."""
    words, index = job.sentence.words, job.predicate.index
    _, unit = link_keys(job.predicate)
    lemma, _, _ = unit.rpartition(".")
    _, *particles = lemma.split("_")
    particles_at = [at for at in range(index + 1, len(words)) if words[at].lower() in particles]
    return Predicate(index, pieces=tuple((at, at + 1) for at in [index, *particles_at[:1]]))


def _with_predicates(
    teacher: JointSrl, network: TorchNetwork, sentences: Sequence[Sentence]
) -> list[Sentence]:
    """Each predicate gets a sense, a part of speech and a lemma, but no roles."""
    task = teacher.task
    found = inference.find_predicates(task, network, sentences)
    sentences = [
        sentence if sentence.is_annotated else Sentence(sentence.words, tuple(predicates))
        for sentence, predicates in zip(sentences, found, strict=True)
    ]
    if not (jobs := jobs_of(sentences)):
        return sentences
    assert isinstance(teacher.tagger, SpanTagger)
    class_logits = teacher.tagger.classes(network.words[task.edges(jobs)[:, 0]])
    classes = [word_classes.WORD_CLASSES[number] for number in class_logits.argmax(dim=1).tolist()]
    guesses = inference.with_senses(task, network, jobs)
    predicates = []
    for job, guess, guessed_class in zip(jobs, guesses, classes, strict=True):
        predicate = job.predicate
        if predicate.sense is None:
            sense, score = guess.predicate.sense, guess.predicate.sense_score
            predicate = predicate.changed(sense=sense, sense_score=score)
        pos = word_classes.annotated_class(job.sentence, predicate) or guessed_class
        word = form_at(job.sentence, predicate.index)
        lemma = word_classes.lemma_of(word, pos, predicate.sense, task.language)
        predicates.append(predicate.changed(pos=pos, lemma=lemma))
    return list(map(Sentence.with_predicates, sentences, by_sentence(predicates, sentences)))
