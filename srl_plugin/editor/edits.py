"""The changes that a person can make. Each also updates whatever it would leave out of date.

A label that a person has set has no score. A span is one of `spans_of` its predicate.
"""

from dataclasses import replace

from srl_plugin.annotation import bio, regrouping
from srl_plugin.annotation.roles import VERB, VERB_CONTINUATION, base_role
from srl_plugin.annotation.sentence import Argument, Predicate, Sentence, Span, runs
from srl_plugin.editor.adviser import Adviser
from srl_plugin.errors import SrlError

_NEGATION = "ARGM-NEG"


def spans_of(predicate: Predicate) -> list[Argument]:
    return [*bio.verb_spans(predicate), *predicate.arguments]


def with_new_predicate(sentence: Sentence, words: Span, adviser: Adviser) -> Sentence:
    start, end = words
    # Checks the words.
    sentence.with_predicates([asked := Predicate(start, pieces=(words,))])
    if any(predicate.index == start for predicate in sentence.predicates):
        raise SrlError(f"{sentence.words[start]} is a predicate already")
    predicate = adviser.proposal(sentence, asked)
    if end - start > 1:
        editing = PredicateEditor(sentence, predicate, adviser)
        predicate = editing.with_span(spans_of(predicate)[0], Argument(VERB, start, end))
    earlier = sum(other.index < start for other in sentence.predicates)
    predicates = (*sentence.predicates[:earlier], predicate, *sentence.predicates[earlier:])
    left_out = tuple(index for index in sentence.left_out if index != start)
    return replace(sentence, predicates=predicates, left_out=left_out)


def with_word_split(sentence: Sentence, index: int, length: int) -> Sentence:
    """The word's first `length` characters become a word. A span keeps both parts."""
    if regrouping.has_syntax(sentence):
        raise SrlError(
            "this sentence's tags or tree are of these very words; to split one, delete "
            '"lemmas", "pos", "upos", "heads", "deps" and "tree" from its line'
        )
    parts = [[word] for word in sentence.words]
    word = sentence.words[index]
    parts[index] = [word[:length].strip(), word[length:].strip()]
    if not all(parts[index]):
        raise SrlError(f"{word} cannot be split there")
    split = regrouping.split(sentence, parts)
    return replace(
        sentence, words=split.words, predicates=split.predicates, left_out=split.left_out
    )


class PredicateEditor:
    """Each method gives the predicate with one change."""

    def __init__(self, sentence: Sentence, predicate: Predicate, adviser: Adviser) -> None:
        self._sentence, self._predicate, self._adviser = sentence, predicate, adviser
        self._lexicon = adviser.lexicon(sentence)

    def with_span(self, old: Argument | None, new: Argument | None) -> Predicate:
        """Add, delete, move or rename a span. Of `new`, only the role and the words count."""
        predicate = self._predicate
        spans = spans_of(predicate)
        if old:
            spans.remove(old)
        if new:
            if new.end > len(self._sentence.words):
                raise SrlError("the sentence ends there")
            spans = [*self._making_room(spans, new), self._replacing(old, new)]
        if not any(map(_is_piece, spans)):
            raise SrlError("a predicate needs a word of its own")
        changed = bio.with_spans(predicate, spans)
        roles = {base_role(argument.role) for argument in changed.arguments}
        unexpressed = tuple(pair for pair in changed.unexpressed if pair[0] not in roles)
        changed = changed.changed(unexpressed=unexpressed)
        if _has_negation(changed) != _has_negation(predicate):
            changed = _following_negation(changed)
        return changed if changed.pieces == predicate.pieces else self._in_new_words(changed)

    def _making_room(self, spans: list[Argument], new: Argument) -> list[Argument]:
        """PropBank's spans do not overlap, so the others give way. Frame elements may nest."""
        kept = []
        for span in spans:
            may_overlap = self._lexicon.has_frames and not (_is_piece(span) and _is_piece(new))
            if may_overlap or span.end <= new.start or new.end <= span.start:
                kept.append(span)
            elif _is_piece(span) and not _is_piece(new):
                raise SrlError(
                    "an argument cannot cover its own predicate; shorten the predicate, or give "
                    f"the words after it the role C-{base_role(new.role)}"
                )
            elif rest := _longer_rest(span, new):
                kept.append(_moved(span, *rest))
        return kept

    def _replacing(self, old: Argument | None, new: Argument) -> Argument:
        if old is None or _is_piece(old):
            return self._described(new)
        moved = _moved(old, new.start, new.end)
        if new.role == old.role:
            return moved
        return self._described(replace(moved, role=new.role, abbreviation=None, score=None))

    def _described(self, argument: Argument) -> Argument:
        return self._lexicon.described(self._predicate.changed(arguments=(argument,))).arguments[0]

    def _in_new_words(self, predicate: Predicate) -> Predicate:
        """The lemma, sense and frame are of the predicate's words, and follow them."""
        sentence, lexicon, indices = self._sentence, self._lexicon, predicate.word_indices
        index = predicate.index if predicate.index in indices else indices[0]
        moved = predicate.changed(index=index, piece_pos=())
        proposal = self._adviser.proposal(sentence, moved.changed(sense=None))
        moved = moved.changed(
            lemma=proposal.lemma,
            pos=proposal.pos,
            lexical_unit=proposal.lexical_unit,
            known_senses=proposal.known_senses,
        )
        senses = [choice.name for choice in lexicon.senses(sentence, moved) if choice.is_likely]
        words = {sentence.words[index].lower() for index in indices}
        particles = {sense: lexicon.particle(sentence, moved, sense) for sense in senses}
        fitting = [sense for sense in senses if particles[sense] in words]
        fitting = fitting or [sense for sense in senses if not particles[sense]]
        if not lexicon.has_senses:
            frame = proposal.frame if moved.frame else None
            return lexicon.described(moved.changed(frame=frame, frame_score=None))
        if moved.sense is None or moved.sense in fitting or proposal.sense is None:
            return moved
        sense = proposal.sense if proposal.sense in fitting or not fitting else fitting[0]
        return self._in_sense(moved, sense)

    def with_sense(self, sense: str | None) -> Predicate:
        """The predicate takes the particle that the sense needs, in place of the old sense's."""
        predicate, words = self._predicate, [word.lower() for word in self._sentence.words]
        if sense == predicate.sense:
            return predicate.changed(sense_score=None)
        old, new = (
            self._lexicon.particle(self._sentence, predicate, name)
            for name in (predicate.sense, sense)
        )
        if old != new:
            indices = [at for at in predicate.word_indices if words[at] != old] or [predicate.index]
            spans = [*predicate.arguments]
            if new in words[predicate.index + 1 :]:
                indices.append(at := words.index(new, predicate.index + 1))
                spans = self._making_room(spans, Argument(VERB_CONTINUATION, at, at + 1))
            predicate = predicate.changed(pieces=runs(indices), arguments=tuple(spans))
        return self._in_sense(predicate, sense)

    def _in_sense(self, predicate: Predicate, sense: str | None) -> Predicate:
        sentence, lexicon = self._sentence, self._lexicon
        predicate = predicate.changed(sense=sense, sense_score=None, frame_score=None)
        if lexicon.has_frames:
            proposal = self._adviser.proposal(sentence, predicate)
            # A frame that none of the word's units has is a new one of the unit that it had.
            if predicate.lexical_unit and not proposal.known_senses:
                proposal = predicate
            predicate = predicate.changed(
                frame=predicate.frame and sense,
                score=None,
                next_senses=(),
                unexpressed=(),
                lemma=proposal.lemma or predicate.lemma,
                pos=proposal.pos or predicate.pos,
                lexical_unit=proposal.lexical_unit or predicate.lexical_unit,
                known_senses=proposal.known_senses,
            )
        else:
            if predicate.lemma:
                lemma = lexicon.with_lemma(sentence, predicate.changed(lemma=None)).lemma
                predicate = predicate.changed(lemma=lemma or predicate.lemma)
            predicate = predicate.changed(frame=lexicon.frame_for_sense(sentence, predicate))
        return lexicon.described(self._with_fitting_roles(predicate))

    def _with_fitting_roles(self, predicate: Predicate) -> Predicate:
        """If the sense lacks one of the roles, the model names the spans anew.

        A span that it has no name for keeps its role, or is dropped if the sense lacks that.
        """
        if all(self._lexicon.takes(predicate.sense, span.role) for span in predicate.arguments):
            return predicate
        proposal = self._adviser.proposal(self._sentence, predicate)
        proposed = {(span.start, span.end): span.role for span in proposal.arguments}
        arguments = []
        for span in predicate.arguments:
            role = proposed.get((span.start, span.end), span.role)
            if self._lexicon.takes(predicate.sense, role):
                arguments.append(replace(span, role=role, abbreviation=None, score=None))
        return predicate.changed(arguments=tuple(arguments))

    def with_frame(self, frame: str | None) -> Predicate:
        predicate = self._predicate.changed(frame=frame, frame_score=None)
        # With no sense, a frame is learned under the lemma.
        if frame and not predicate.sense:
            predicate = self._lexicon.with_lemma(self._sentence, predicate)
        return self._lexicon.described(predicate)

    def with_status(self, status: str | None) -> Predicate:
        negated = self._predicate.negated
        if status and negated is None:
            negated = _has_negation(self._predicate)
        return self._predicate.changed(status=status, negated=negated and status != "happened")

    def with_negated(self, negated: bool) -> Predicate:
        status = self._predicate.status
        is_denied = negated and status == "happened"
        return self._predicate.changed(
            negated=negated, status="did_not_happen" if is_denied else status
        )

    def with_source(self, source: str | None) -> Predicate:
        is_elsewhere = bool(source and source not in self._sentence.text)
        return self._predicate.changed(
            source=source, source_words=None, source_elsewhere=is_elsewhere
        )


def _is_piece(span: Argument) -> bool:
    return span.role in (VERB, VERB_CONTINUATION)


def _has_negation(predicate: Predicate) -> bool:
    return any(base_role(argument.role) == _NEGATION for argument in predicate.arguments)


def _following_negation(predicate: Predicate) -> Predicate:
    """For a predicate that has just gained or lost its ARGM-NEG."""
    negated = _has_negation(predicate)
    if predicate.negated in (None, negated):
        return predicate
    is_factual = predicate.status in ("happened", "did_not_happen")
    status = ("did_not_happen" if negated else "happened") if is_factual else predicate.status
    return predicate.changed(negated=negated, status=status)


def _longer_rest(span: Argument, cut: Argument) -> Span | None:
    rests = [(span.start, cut.start), (cut.end, span.end)]
    start, end = max(rests, key=lambda rest: rest[1] - rest[0])
    return (start, end) if start < end else None


def _moved(argument: Argument, start: int, end: int) -> Argument:
    """It keeps the heads and entities that still lie in it. If no entity does, they are unknown."""
    if (start, end) == (argument.start, argument.end):
        return argument
    heads = tuple(head for head in argument.heads if start <= head < end)
    entities = tuple(span for span in argument.entities or () if start <= span[0] < span[1] <= end)
    return replace(
        argument, start=start, end=end, heads=heads, entities=entities or None, score=None
    )
