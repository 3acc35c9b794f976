"""Who did what to whom: a flat row for each predicate of a sentence."""

from srl_plugin.events.rows import COLUMNS, Event, events_of

__all__ = ["COLUMNS", "Event", "events_of"]
