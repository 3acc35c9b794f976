"""What the demo page is sent, as JSON lines: the progress, each page, and last an overview."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Iterator, Sequence
from typing import NamedTuple

from starlette.concurrency import iterate_in_threadpool
from starlette.exceptions import HTTPException
from starlette.responses import StreamingResponse

from srl_plugin.documents.transcripts import CUT_WARNING
from srl_plugin.events import Event, events_of
from srl_plugin.formats import spreadsheet
from srl_plugin.pages import legend, viewer
from srl_plugin.results import Failure, LabelledSentence, Result
from srl_plugin.server.orders import Order
from srl_plugin.storage import records

EXAMPLES = (
    "Ana sold her bike to a neighbour on Friday.",
    "Officials say the council will not reopen the bridge, because it failed to pay the builder.",
    "他昨天把书交给了张三。",
    "雖然天氣很冷，我們還是決定明天去山上看日出。",
)
# The columns of an event that are shown. The drawing has the rest, and the downloads have all.
_COLUMNS = {
    "lemma": "the predicate, as a dictionary has it",
    "status": "whether it happened, or is only wanted, possible and so on",
    "source": "who says so",
    "frame": "the kind of event, in FrameNet",
    "negated": "its own clause is negative",
    "modal": "such as will or must",
    **{f"arg{number}": legend.gloss(f"ARG{number}") for number in range(5)},
    "time": "when",
    "place": "where",
    "manner": "how",
    "cause": "why",
    "purpose": "what for",
    "governor": "the event that this one is part of",
}
_PROGRESS_SECONDS = 0.25
# A page ends at either limit. A sentence has a cell for each word, and again for each predicate.
_PAGE_SENTENCES, _PAGE_CELLS = 25, 5000


class Entry(NamedTuple):
    """A sentence of the text, whether or not it could be labelled."""

    number: int
    text: str
    sentence: LabelledSentence | None
    events: list[Event]
    problem: str | None

    @property
    def columns(self) -> list[str]:
        filled = {name for event in self.events for name, cell in event.items() if cell}
        # Beside a status, an empty source stands for the writer.
        if "status" in filled:
            filled.add("source")
        return [name for name in _COLUMNS if name in filled]


def response(text: str, order: Order, labelling: "asyncio.Task[Result]") -> StreamingResponse:
    # If the client has left, nothing else asks for the error, and asyncio would log it.
    labelling.add_done_callback(lambda task: task.cancelled() or task.exception())
    return StreamingResponse(
        _lines(text, order, labelling),
        media_type="application/x-ndjson",
        # nginx would hold the progress back.
        headers={"X-Accel-Buffering": "no"},
    )


async def _lines(text: str, order: Order, labelling: "asyncio.Task[Result]") -> AsyncIterator[str]:
    while not labelling.done():
        yield _line(labelled=order.num_characters_done / max(len(text), 1))
        await asyncio.wait([labelling], timeout=_PROGRESS_SECONDS)
    try:
        result = labelling.result()
    except HTTPException as refusal:
        yield _line(refusal=refusal.status_code, error=refusal.detail)
        return
    async for line in iterate_in_threadpool(_views(text, result)):
        yield line


def _views(text: str, result: Result) -> Iterator[str]:
    entries = [_entry(number, outcome, text) for number, outcome in enumerate(result.outcomes, 1)]
    for page in _pages(entries):
        html = viewer.template("demo_page.html").render(entries=page)
        first, last = page[0].number, page[-1].number
        yield _line(page={"html": html, "first": first, "last": last}, drawn=last / len(entries))
    by_problem = defaultdict(list)
    for entry in entries:
        if entry.problem:
            by_problem[entry.problem].append(entry)
    shown = {name for entry in entries for name in entry.columns}
    predicates = [predicate for sentence in result.sentences for predicate in sentence.predicates]
    overview = viewer.template("demo_overview.html").render(
        num_sentences=len(entries),
        num_events=sum(len(entry.events) for entry in entries),
        predicates=predicates,
        by_problem=by_problem,
        columns={name: gloss for name, gloss in _COLUMNS.items() if name in shown},
    )
    files = {
        "roles.json": records.dump(result.to_json()) + "\n",
        "events.csv": "".join(map(str, spreadsheet.writer("events")(result.sentences))),
    }
    yield _line(overview=overview, files=files)


def _entry(number: int, outcome: LabelledSentence | Failure, text: str) -> Entry:
    if isinstance(outcome, Failure):
        start, end = outcome.extent or (0, len(text))
        return Entry(number, text[start:end], None, [], f"Not labelled: {outcome.message}.")
    problem = outcome.warning and _in_the_demos_terms(outcome.warning)
    return Entry(number, outcome.text, outcome, events_of(outcome), problem)


def _in_the_demos_terms(warning: str) -> str:
    """After its semicolon, a warning advises options that the page does not have."""
    cause, _, advice = warning.partition("; ")
    # The cause names one model's language, and the server has both.
    if "label it anyway" in advice:
        return "Not labelled: this does not look like English or Chinese. Translate it first."
    if warning == CUT_WARNING:
        return f"Doubtful: {cause}. Add its punctuation."
    return f"Doubtful: {cause}."


def _pages(entries: Sequence[Entry]) -> Iterator[list[Entry]]:
    page, num_cells = [], 0
    for entry in entries:
        page.append(entry)
        if entry.sentence:
            num_cells += len(entry.sentence.words) * (1 + len(entry.sentence.predicates))
        if len(page) == _PAGE_SENTENCES or num_cells >= _PAGE_CELLS or entry is entries[-1]:
            yield page
            page, num_cells = [], 0


def _line(**fields: object) -> str:
    return records.dump(fields) + "\n"
