"""Who did what to whom, and who says so: views of labelled sentences as flat rows."""

from srl_plugin.events.rows import COLUMNS, Event, events_of
from srl_plugin.events.triples import Triple, triples_of

__all__ = ["COLUMNS", "Event", "Triple", "events_of", "triples_of"]
