"""How often an event's row says what the text says: its status, its source and its entities."""

import argparse
import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import srl_plugin
from benchmarks import bundled
from benchmarks.reporting import CORPORA, percent, print_table
from recipes.english.entities import with_entities
from srl_plugin import Predicate
from srl_plugin.events import Event
from srl_plugin.language import identifying
from srl_plugin.scoring.events import EventScorer
from srl_plugin.scoring.spans import SpanScorer
from srl_plugin.scoring.tally import Tally
from srl_plugin.streaming.labeller import StreamingLabeller

# People's scores run from -3 to 3. Those nearer to 0 than this are left out.
_LEAST_CERTAINTY = 1.5


def records_of(path: Path) -> list[dict[str, Any]]:
    return list(map(json.loads, path.read_text("utf-8").splitlines()))


def print_tallies(heading: str, tallies: Mapping[str, Tally]) -> None:
    print_table(
        (heading, "gold", "precision", "recall", "F1"),
        (
            [name, f"{tally.gold:,}", *map(percent, (tally.precision, tally.recall, tally.f1))]
            for name, tally in tallies.items()
        ),
    )


def judged_rows(label: StreamingLabeller, path: Path) -> Iterator[tuple[dict, Event | None]]:
    """Each judged verb of the raw documents, with the row that starts at its first character."""
    documents = records_of(path)
    results = label.pipe(document["text"] for document in documents)
    for document, result in zip(documents, results, strict=True):
        rows = {event["char_start"]: event for event in result.events()}
        for verb in document["events"]:
            yield verb, rows.get(verb["char_start"])


def documents(label: StreamingLabeller, path: Path) -> None:
    """A verb with no row is wrong, so the recall of `status` is its accuracy."""
    scorer, num_missing = EventScorer(), 0
    for verb, row in judged_rows(label, path):
        answer = row and Predicate(0, status=row["status"], source=row["source"])
        scorer.add(Predicate(0, status=verb["status"], source=verb["source"]), answer)
        num_missing += row is None
    if not scorer.views():
        print(f"{path.name}: the model gives no statuses")
        return
    print_tallies(path.name, scorer.views())
    print(
        f"{num_missing} verbs have no row. `source` is whether there is one. In `source-text`, "
        "over half of the shorter one's words or Chinese characters must also be in the other."
    )


def factuality(label: StreamingLabeller, split: str) -> None:
    """Whether the status is `happened` just where people said that it happened."""
    sentences = records_of(CORPORA / f"uds-factuality/{split}.jsonl")
    counts: Counter[str] = Counter()
    for sentence in sentences:
        verbs = [
            verb for verb in sentence["predicates"] if abs(verb["happened"]) > _LEAST_CERTAINTY
        ]
        if not verbs:
            continue
        words, indices = sentence["words"], [verb["index"] for verb in verbs]
        found, given = label.pipe([{"words": words}, {"words": words, "predicates": indices}])
        of_rows = {event["char_start"]: event["status"] for event in found.events()}
        for verb, answer in zip(verbs, given.verbs, strict=True):
            has_happened, status = verb["happened"] > 0, of_rows.get(answer.char_start)
            counts.update(
                verbs=1,
                given=(answer.status == "happened") == has_happened,
                rows=status is not None,
                found=status is not None and (status == "happened") == has_happened,
            )
    print_table(
        (f"UDS {split}", "verbs", "agreement"),
        (
            [name, f"{counts[total]:,}", percent(counts[agreed] / max(counts[total], 1))]
            for name, agreed, total in (
                ("the verbs are given", "given", "verbs"),
                ("the verbs that have a row", "found", "rows"),
                ("a verb with no row, such as a light verb, is wrong", "found", "verbs"),
            )
        ),
    )


def entities(label: StreamingLabeller, split: str) -> None:
    """On the arguments whose role and span are right, against the entities of the gold trees."""
    gold = [
        with_entities(replace(spans, heads=parsed.heads, deps=parsed.deps, pos=parsed.pos))
        for spans, parsed in zip(bundled.ewt(split), bundled.treebank(split), strict=True)
    ]
    scorer = SpanScorer()
    for sentence, predicted in zip(gold, bundled.given(label, gold), strict=True):
        scorer.add(sentence, predicted)
    print_tallies(f"EWT {split}", {"entities": scorer.events.views().get("entities", Tally())})


def passes(expected: Mapping[str, dict], rows: Sequence[Event]) -> bool:
    """Some row must have the cells of an `event`, and none those of a `no_event`."""
    [(kind, cells)] = expected.items()
    return any(cells.items() <= row.items() for row in rows) == (kind == "event")


def cases(label: StreamingLabeller, path: Path) -> None:
    outcomes: dict[str, list[bool]] = {}
    for case in records_of(path):
        language = identifying.language_of(case["text"])
        has_passed = passes(case["expect"], label(case["text"]).events())
        outcomes.setdefault(language.code if language else "en", []).append(has_passed)
        if not has_passed:
            print(f"missed {case['kind']}: {case['text']}  {case['expect']}")
    print_table(
        ("language", "cases", "passed"),
        ([code, len(found), percent(sum(found) / len(found))] for code, found in outcomes.items()),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="en", help="for English; by default, the bundled one")
    parser.add_argument("--chinese-model", default="zh")
    parser.add_argument("--test", action="store_true", help="use the test splits of UDS and EWT")
    parser.add_argument("--cases", type=Path, help="JSON lines, each with a text and its `expect`")
    options = parser.parse_args()
    english, chinese = map(srl_plugin.load, (options.model, options.chinese_model))
    documents(english, CORPORA / "events/en-dev.jsonl")
    documents(chinese, CORPORA / "events/zh-dev.jsonl")
    split = "test" if options.test else "dev"
    factuality(english, split)
    entities(english, split)
    if options.cases:
        cases(StreamingLabeller(english.backend, chinese.backend), options.cases)


if __name__ == "__main__":
    main()
