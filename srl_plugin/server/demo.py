"""What the demo page shows."""

from srl_plugin.formats import spreadsheet
from srl_plugin.pages import viewer
from srl_plugin.results import Result
from srl_plugin.storage import records
from srl_plugin.storage.records import Record

EXAMPLES = (
    "Ana sold her bike to a neighbour on Friday.",
    "The council will not reopen the bridge, because the contractor failed to pay its engineers.",
    "他昨天把书交给了张三。",
    "雖然天氣很冷，我們還是決定明天去山上看日出。",
)
# The drawing has the rest.
_SHOWN = (
    *("lemma", "status", "source", "negated", "modal", "arg0", "arg1", "arg2", "arg3", "arg4"),
    *("time", "place", "manner", "cause", "purpose", "governor", "frame"),
)


def views_of(result: Result) -> Record:
    events = result.events()
    # The table leaves out what no event has, and the downloads have it all.
    columns = [name for name in _SHOWN if any(event.get(name) for event in events)]
    page = viewer.template("demo_answer.html").render(result=result, events=events, columns=columns)
    return {
        "html": page,
        "summary": f"Sentences: {len(result.sentences):,}. Events: {len(events):,}.",
        "json": records.dump(result.to_json()) + "\n",
        "csv": "".join(map(str, spreadsheet.write_with_ids("events", result.sentences))),
    }
