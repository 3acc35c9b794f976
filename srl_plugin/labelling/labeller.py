"""The one labeller. The command, `pipe`, spaCy and the predictor all go through its `label`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from srl_plugin.annotation.roles import AUXILIARY_SENSES
from srl_plugin.annotation.sentence import Sentence
from srl_plugin.annotation.text import characters_of
from srl_plugin.backends.batching import batches_by_size
from srl_plugin.backends.jobs import map_in_groups
from srl_plugin.backends.protocol import Backend
from srl_plugin.backends.requests import MAX_WORDS, Request, check_length
from srl_plugin.errors import SrlError
from srl_plugin.labelling import queries, readings, reporting
from srl_plugin.labelling.found_words import in_final_words
from srl_plugin.labelling.queries import Query, Reader
from srl_plugin.language import identifying, parsing
from srl_plugin.results import Failure, LabelledSentence, Result
from srl_plugin.senses import word_classes
from srl_plugin.streaming import inputs, order, workers
from srl_plugin.streaming.inputs import Input
from srl_plugin.streaming.order import Unread

# The most words, padding included, that a back end gets at once.
_BATCH_WORDS = 8000


class _Outcome(NamedTuple):
    answer: Sentence | Failure
    warning: str | None


def _placed(
    answer: Sentence | Failure, warning: str | None, query: Query
) -> LabelledSentence | Failure:
    if isinstance(answer, Failure):
        return answer
    return LabelledSentence.of(answer, query.fields.get("id"), query.place, warning)


class Labeller:
    """Finds the predicates of a text, and labels their roles.

    >>> srl_plugin.load()("Ana sold her bike.").verbs[0].sense
    'sell.01'

    Threads can share one. A pickle holds an export whole, but only the path of an archive.
    """

    def __init__(
        self,
        backend: Backend,
        *,
        for_chinese: Backend | None = None,
        auxiliaries: bool = False,
        verbs_only: bool = False,
        threads: int = 1,
        workers: int | None = 1,
    ) -> None:
        """
        for_chinese: labels the sentences that are in Chinese. With it, no predicates are found in
            text that is plainly in neither model's language.
        auxiliaries: also report found predicates such as "is" in "is walking".
        verbs_only: leave out found predicates that are nouns or adjectives.
        threads: how many batches `pipe` and `stream` label at once.
        workers: how many processes take over from those on long input. None is one for each core.
        """
        if verbs_only and not backend.gives_pos:
            raise SrlError("this model gives no parts of speech, so it cannot report verbs only")
        self.backend = backend
        self.threads, self._workers = threads, workers
        self.reports_auxiliaries, self._verbs_only = auxiliaries, verbs_only
        self._for_chinese = for_chinese
        self.reader = Reader.of(backend)
        if for_chinese:
            self.reader = self.reader._replace(chinese=Reader.of(for_chinese))

    @property
    def workers(self) -> int:
        return self._workers or workers.default_count()

    def __call__(self, text: Input, *, find_predicates: bool = False) -> Result:
        """Label one input. Raises an `SrlError` if any of it cannot be labelled.

        find_predicates: ignore the predicates that a `Sentence` has, and find them.
        """
        [result] = self.label([self.read(text, find_predicates=find_predicates)])
        if result.errors:
            raise SrlError(result.errors[0])
        return reporting.report(result, reporting.warn)

    def pipe(self, texts: Iterable[Input], *, find_predicates: bool = False) -> Iterator[Result]:
        """One result for each input, in order. A failure is in its `errors`, with a warning."""
        if isinstance(texts, str | Mapping | Sentence):
            raise TypeError("pipe takes many inputs; call the labeller itself on one")
        unread = (
            inputs.unread(text, f"input {number}", find_predicates)
            for number, text in enumerate(inputs.each_of(texts))
        )
        return (reporting.report(result, reporting.warn) for result in self.stream(unread))

    def read(self, text: Input, place: str = "", *, find_predicates: bool = False) -> Query:
        """Read any input that Python code can give."""
        if not isinstance(text, Sentence):
            return queries.from_python(text, self.reader, place)
        # A file can say that a sentence has no predicates. `Sentence(words)` only leaves them out.
        is_bare = not text.predicates and not text.place
        backend = self._backend_of(self.reader.for_words(text.words))
        return queries.from_sentence(text, backend, find_predicates or is_bare, text.place or place)

    def read_json(self, value: object, place: str = "") -> Query:
        """Read a line of JSON input. `value` is an `SrlError` if it could not be parsed."""
        return queries.from_json(value, self.reader, place)

    def read_sentence(self, sentence: Sentence, find_predicates: bool = False) -> Query:
        """Read a corpus's sentence, to be labelled afresh."""
        backend = self._backend_of(self.reader.for_words(sentence.words))
        return queries.from_sentence(sentence, backend, find_predicates, sentence.place)

    def stream(self, source: Iterable[Query | Unread | None]) -> Iterator[Result]:
        """`label` for any number of inputs. None among them means that no more are ready yet."""
        return order.in_order(self, source, _unchanged)

    def label(self, batch: Sequence[Query]) -> list[Result]:
        """One result for each query. No input makes this raise or warn: see `Result.problems`."""
        requests = [request for query in batch for request in query.readable_requests()]
        outcomes = iter(self._outcomes(requests))
        results = []
        for query in batch:
            own = tuple(
                _placed(*next(outcomes), query) if isinstance(request, Request) else request
                for request in query.requests
            )
            results.append(Result(own, query.place, query.fields, query.is_text))
        return results

    def _outcomes(self, requests: Sequence[Request]) -> Iterator[_Outcome]:
        """One for each request, from the model for its language."""
        groups = defaultdict(list)
        for position, request in enumerate(requests):
            groups[self._reader_of(request).language.code].append(position)
        return iter(map_in_groups(self._outcomes_in_one_language, requests, groups.values()))

    def _reader_of(self, request: Request) -> Reader:
        if request.split_as is None:
            return self.reader.for_words(request.sentence.words)
        return self.reader.for_language(request.split_as)

    def _backend_of(self, reader: Reader) -> Backend:
        return (
            self._for_chinese if self._for_chinese and reader is not self.reader else self.backend
        )

    def _outcomes_in_one_language(self, requests: Sequence[Request]) -> Iterator[_Outcome]:
        """One for each request, put together from the answers to its readings."""
        reader = self._reader_of(requests[0])
        backend = self._backend_of(reader)
        warnings, asked = [], []
        for request in requests:
            parts = readings.requests_of(request)
            words = [word for part in parts for word in part.sentence.words]
            doubt = identifying.doubt_of(words, reader.language, request.sentence.text)
            warning = doubt.reason if doubt else None
            if doubt and doubt.is_plain and self._for_chinese and request.find_predicates:
                parts, warning = [], f"{warning}; to label it anyway, name the model"
            warnings.append(warning)
            asked.append(parts)

        answers = iter(self._answers(backend, [part for parts in asked for part in parts]))
        for request, parts, warning in zip(requests, asked, warnings, strict=True):
            own = [next(answers) for _ in parts]
            labelled = [answer for answer in own if isinstance(answer, Sentence)]
            failures = [answer for answer in own if isinstance(answer, Failure)]
            if failures:
                yield _Outcome(Failure.of(request.sentence, failures[0].message), None)
            elif labelled:
                merged = readings.merged(request, labelled)
                yield _Outcome(in_final_words(merged, request), warning)
            else:
                yield _Outcome(request.sentence, warning)

    def _answers(self, backend: Backend, requests: Sequence[Request]) -> list[Sentence | Failure]:
        """One for each request. A request that fails takes nothing else with it."""
        requests = _with_trees(requests, backend.parser)
        answers: dict[int, Sentence | Failure] = {}
        usable = []
        for number, request in enumerate(requests):
            try:
                _check_length(request.sentence.words, backend)
                backend.check(request)
                usable.append(number)
            except SrlError as error:
                answers[number] = Failure(str(error))

        sizes = [len(requests[number].sentence.words) for number in usable]
        for positions in batches_by_size(sizes, _BATCH_WORDS):
            numbers = [usable[position] for position in positions]
            labelled = backend.label([requests[number] for number in numbers])
            for number, sentence in zip(numbers, labelled, strict=True):
                if requests[number].find_predicates:
                    sentence = self._with_wanted_predicates(sentence)
                answers[number] = sentence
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


def _unchanged(result: Result) -> Result:
    return result


def _with_trees(requests: Sequence[Request], parser: str | None) -> Sequence[Request]:
    """For a model that has a parser, parse the sentences that came without a tree."""
    if not parser:
        return requests
    unparsed = {
        number: request.sentence
        for number, request in enumerate(requests)
        if request.sentence.heads is None and 0 < len(request.sentence.words) <= MAX_WORDS
    }
    parsed = parsing.parse(unparsed.values(), parser)
    with_trees = list(requests)
    for number, sentence in zip(unparsed, parsed, strict=True):
        with_trees[number] = requests[number]._replace(sentence=sentence)
    return with_trees


def _check_length(words: Sequence[str], backend: Backend) -> None:
    if backend.reads_characters:
        check_length(len(characters_of(" ".join(words))), "characters")
    check_length(len(words))
