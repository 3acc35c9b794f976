"""The one labeller. The command, `pipe`, spaCy and the predictor all go through its `label`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import compress

from srl_plugin.annotation.roles import AUXILIARY_SENSES
from srl_plugin.annotation.sentence import Sentence
from srl_plugin.annotation.text import characters_of
from srl_plugin.backends.batching import batches_by_size
from srl_plugin.backends.jobs import map_in_groups
from srl_plugin.backends.protocol import Backend
from srl_plugin.backends.requests import MAX_WORDS, Answer, Request, check_length
from srl_plugin.errors import SrlError
from srl_plugin.events import sources
from srl_plugin.events.paragraphs import Position
from srl_plugin.labelling import merging, name_lists, queries, reporting
from srl_plugin.labelling.name_lists import NameSource
from srl_plugin.labelling.queries import Input, Query
from srl_plugin.labelling.readings import Prepared
from srl_plugin.labelling.routing import Route, Router
from srl_plugin.labelling.stand_ins import Substitution
from srl_plugin.language import identifying, parsing
from srl_plugin.results import Failure, LabelledSentence, Result
from srl_plugin.senses import word_classes

# The most words, padding included, that a back end gets at once.
_BATCH_WORDS = 8000


class Labeller:
    """Finds the predicates of a text, and labels their roles.

    >>> srl_plugin.load()("Ana sold her bike.").verbs[0].sense
    'sell.01'

    Threads can share one. A pickle holds an export whole, but only the path of an archive.
    """

    def __init__(
        self,
        *backends: Backend,
        auxiliaries: bool = False,
        verbs_only: bool = False,
        names: NameSource | None = None,
    ) -> None:
        """
        backends: one for each language. With several, no predicates are found in text that is
            certainly in none of their languages.
        auxiliaries: also report found predicates such as "is" in "is walking".
        verbs_only: leave out found predicates that are nouns or adjectives.
        names: names that are one word and never a predicate, or the path of a file of them.
        """
        if verbs_only and not all(backend.gives_pos for backend in backends):
            raise SrlError("this model gives no parts of speech, so it cannot report verbs only")
        self.router = Router([Route.to(backend) for backend in backends], name_lists.read(names))
        self.reports_auxiliaries, self._verbs_only = auxiliaries, verbs_only

    @property
    def backend(self) -> Backend:
        """The first of them."""
        return self.router.default.backend

    def __call__(self, text: Input, *, find_predicates: bool = False) -> Result:
        """Label one input. Raises an `SrlError` if any of it cannot be labelled.

        find_predicates: ignore the predicates that a `Sentence` has, and find them.
        """
        [result] = self.label([self.read(text, find_predicates=find_predicates)])
        if result.errors:
            raise SrlError(result.errors[0])
        return reporting.report(result, reporting.warn)

    def read(self, text: Input, place: str = "", find_predicates: bool = False) -> Query:
        """Read any input that Python code can give."""
        if not isinstance(text, Sentence):
            return queries.from_python(text, self.router, place)
        # A corpus can say that a sentence has no predicates. `Sentence(words)` only omits them.
        find_predicates |= not text.predicates and not text.from_corpus
        return queries.from_sentence(text, self.router, find_predicates, text.place or place)

    def read_json(self, value: object, place: str = "") -> Query:
        """Read a line of JSON input. `value` is an `SrlError` if it could not be parsed."""
        return queries.from_json(value, self.router, place)

    def read_sentence(self, sentence: Sentence, find_predicates: bool = False) -> Query:
        """Read a corpus's sentence, to be labelled afresh."""
        return queries.from_sentence(sentence, self.router, find_predicates, sentence.place)

    def warm_up(self, routes: Iterable[Route]) -> None:
        """Load their models and tokenisers, so that the first input need not wait for them."""
        self.label([self.read(route.language.samples[0]) for route in routes])

    def label(self, batch: Sequence[Query]) -> list[Result]:
        """One result for each query. No input makes this raise or warn: see `Result.problems`."""
        readable = [(part, query) for query in batch for part in query.readable_parts()]
        by_language = defaultdict(list)
        for position, (prepared, _) in enumerate(readable):
            by_language[prepared.language].append(position)
        labelled = iter(map_in_groups(self._in_one_language, readable, by_language.values()))
        results = []
        for query in batch:
            outcomes = [
                part if isinstance(part, Failure) else next(labelled) for part in query.parts
            ]
            if query.position is None:
                outcomes = _with_sources(outcomes, query.positions or [None] * len(outcomes))
            results.append(Result(tuple(outcomes), query.place, query.fields, query.is_text))
        return results

    def _in_one_language(
        self, batch: Sequence[tuple[Prepared, Query]]
    ) -> Iterator[LabelledSentence | Failure]:
        """One for each sentence, put together from the answers to its readings."""
        route = self.router.routes[batch[0][0].language]
        asked = [self._requests_and_warning(prepared, route) for prepared, _ in batch]
        all_requests = [part.request for parts, _ in asked for part in parts]
        remaining = iter(self._answers(route.backend, all_requests))
        for (prepared, query), (parts, warning) in zip(batch, asked, strict=True):
            outcomes = [next(remaining) for _ in parts]
            answers = [
                part.restored(outcome)
                for part, outcome in zip(parts, outcomes, strict=True)
                if isinstance(outcome, Answer)
            ]
            failures = [outcome for outcome in outcomes if isinstance(outcome, Failure)]
            if failures:
                yield Failure.of(prepared.sentence, failures[0].message)
            else:
                sentence = merging.merged(prepared, answers) if answers else prepared.sentence
                yield LabelledSentence.of(sentence, query.fields.get("id"), query.place, warning)

    def _requests_and_warning(
        self, prepared: Prepared, route: Route
    ) -> tuple[list[Substitution], str | None]:
        parts = [
            Substitution.of(request, names, prepared.language)
            for request, names in zip(prepared.requests(), prepared.names_by_request(), strict=True)
        ]
        words = [word for part in parts for word in part.request.sentence.words]
        mismatch = identifying.mismatch_of(words, route.language, prepared.sentence.text)
        if mismatch and mismatch.is_certain and self.router.has_choice and prepared.find_predicates:
            return [], f"{mismatch.reason}; to label it anyway, name the model"
        return parts, mismatch.reason if mismatch else prepared.warning

    def _answers(self, backend: Backend, requests: Sequence[Request]) -> list[Answer | Failure]:
        """One for each request. A request that fails takes nothing else with it."""
        requests = _with_trees(requests, backend.parser) if backend.parser else requests
        answers: dict[int, Answer | Failure] = {}
        usable = []
        for number, request in enumerate(requests):
            try:
                if backend.reads_characters:
                    check_length(len(characters_of(" ".join(request.sentence.words))), "characters")
                check_length(len(request.sentence.words))
                backend.check(request)
                usable.append(number)
            except SrlError as error:
                answers[number] = Failure(str(error))

        sizes = [len(requests[number].sentence.words) for number in usable]
        for positions in batches_by_size(sizes, _BATCH_WORDS):
            numbers = [usable[position] for position in positions]
            labelled = backend.label([requests[number] for number in numbers])
            for number, (sentence, found_words) in zip(numbers, labelled, strict=True):
                if requests[number].find_predicates:
                    sentence = self._with_wanted_predicates(sentence)
                answers[number] = Answer(sentence, found_words)
        return [answers[number] for number in range(len(requests))]

    def _with_wanted_predicates(self, sentence: Sentence) -> Sentence:
        kept = [
            predicate
            for predicate in sentence.predicates
            if (self.reports_auxiliaries or predicate.sense not in AUXILIARY_SENSES)
            and (not self._verbs_only or predicate.pos == word_classes.VERB)
        ]
        if len(kept) == len(sentence.predicates):
            return sentence
        indices = {predicate.index for predicate in sentence.predicates}
        left_out = sorted(indices - {predicate.index for predicate in kept})
        return replace(sentence, predicates=tuple(kept), left_out=tuple(left_out))


def _with_sources(
    outcomes: Sequence[LabelledSentence | Failure], positions: Sequence[Position | None]
) -> list[LabelledSentence | Failure]:
    """Follow the quotations of a whole input. A failure counts as a sentence with no words."""
    sentences = (
        LabelledSentence(()) if isinstance(outcome, Failure) else outcome for outcome in outcomes
    )
    followed = sources.with_sources(zip(sentences, positions, strict=True))
    return [
        outcome if isinstance(outcome, Failure) else sentence
        for outcome, sentence in zip(outcomes, followed, strict=True)
    ]


def _with_trees(requests: Sequence[Request], parser: str) -> list[Request]:
    """Parse the sentences that came without a tree."""
    is_due = [given.heads is None and 0 < len(given.words) <= MAX_WORDS for given, _ in requests]
    parsed = iter(
        parsing.parse([request.sentence for request in compress(requests, is_due)], parser)
    )
    return [
        request._replace(sentence=next(parsed)) if due else request
        for request, due in zip(requests, is_due, strict=True)
    ]
