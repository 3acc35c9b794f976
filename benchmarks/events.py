"""The event table from EWT's raw text, against the same table from its gold annotation."""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import replace

import srl_plugin
from benchmarks import bundled
from benchmarks.reporting import percent, print_table
from srl_plugin import Sentence
from srl_plugin.events import Event, events_of
from srl_plugin.scoring.tally import Tally


def gold_sentences(split: str) -> Iterator[Sentence]:
    """PropBank's spans, with the treebank's text, lemmas and trees."""
    for spans, parsed in zip(bundled.ewt(split), bundled.treebank(split), strict=True):
        yield replace(
            spans,
            predicates=tuple(replace(own, lemma=None) for own in spans.predicates),
            text=parsed.text,
            lemmas=tuple(lemma.lower() for lemma in parsed.lemmas),
            heads=parsed.heads,
            deps=parsed.deps,
        )


def triples(events: Sequence[Event]) -> list[tuple]:
    return [(event["lemma"], event["arg0_head"], event["arg1_head"]) for event in events]


def places(events: Sequence[Event], column: str) -> list[tuple]:
    return [(event["char_start"], event[column]) for event in events if event[column]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    gold = list(gold_sentences(parser.parse_args().split))
    results = srl_plugin.load("en").pipe({"sentence": sentence.text} for sentence in gold)
    columns = ("negated", "modal", "governor")
    names = ("lemma, arg0_head, arg1_head", *columns, "negated, of the events in both tables")
    tallies = {name: Tally() for name in names}
    for sentence, result in zip(gold, results, strict=True):
        wanted, found = events_of(sentence), result.events()
        tallies[names[0]].compare(triples(wanted), triples(found))
        for column in columns:
            tallies[column].compare(places(wanted, column), places(found, column))
        shared = set(places(wanted, "predicate")) & set(places(found, "predicate"))
        starts = {start for start, _ in shared}
        tallies[names[-1]].compare(
            *(
                [own for own in places(table, "negated") if own[0] in starts]
                for table in (wanted, found)
            )
        )
    print_table(
        ("columns", "in the gold table", "precision", "recall", "F1"),
        (
            [name, f"{own.gold:,}", *map(percent, (own.precision, own.recall, own.f1))]
            for name, own in tallies.items()
        ),
    )


if __name__ == "__main__":
    main()
