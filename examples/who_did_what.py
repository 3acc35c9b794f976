"""Draw who did what, according to whom. docs/guide.md explains each step.

srl label news/ --verbs-only --to triples -o triples.parquet
python examples/who_did_what.py triples.parquet deeds.png
"""

import sys
import textwrap

import networkx
import pandas
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from spacy.lang.en.stop_words import STOP_WORDS

WRITER, NAMED, UNNAMED = "the writer", "a named source", "an unnamed source"
COLOURS = {WRITER: "#4477aa", NAMED: "#cc6611", UNNAMED: "#999999"}
NUM_BARS, NUM_EDGES = 12, 25


def deeds_of(triples: pandas.DataFrame) -> pandas.DataFrame:
    """The triples in which a name is said to have done something, with a `deed` and a `voice`."""
    triples = triples.fillna({"source": ""})
    if "id" not in triples:
        triples["id"] = "the only document"
    # Without an ARG0, the subject is often the one that it was done to: "Ana was arrested".
    is_deed = (triples["subject_role"] == "ARG0") & (triples["status"] == "happened")
    # Stop words such as "say", "have" and "make" tell little without their objects.
    is_deed &= ~triples["predicate"].isin(STOP_WORDS)
    names = names_in(triples)
    deeds = triples[is_deed & triples["subject"].isin(names)]
    return deeds.assign(
        deed=deeds["subject"] + ": " + deeds["predicate"],
        voice=[voice_of(source, names) for source in deeds["source"]],
    )


def names_in(triples: pandas.DataFrame) -> set[str]:
    """The entities that are commoner with their capital than without: "Iran", and not "People"."""
    counts = pandas.concat([triples["subject"], triples["object"]]).value_counts()
    names = set()
    for entity, count in counts.items():
        is_ordinary = entity.lower() in STOP_WORDS or count <= counts.get(entity.lower(), 0)
        # "US" is a name, though "us" is a stop word.
        is_acronym = entity.isupper() and len(entity) > 1
        if is_acronym or (entity[:1].isupper() and not is_ordinary):
            names.add(entity)
    return names


def voice_of(source: str, names: set[str]) -> str:
    if not source:
        return WRITER
    # A source is a whole phrase, such as "the chief of Northern Bank".
    return NAMED if any(f" {name} " in f" {source} " for name in names) else UNNAMED


def chart_of(deeds: pandas.DataFrame) -> pandas.DataFrame:
    """Counts documents and not mentions, so that one long document cannot fill the chart."""
    counts = deeds.groupby(["deed", "voice"])["id"].nunique().unstack(fill_value=0)
    top = counts.sum(axis="columns").nlargest(NUM_BARS).index
    return counts.reindex(index=top, columns=list(COLOURS), fill_value=0)


def graph_of(deeds: pandas.DataFrame) -> networkx.DiGraph:
    """An edge from each source to each deed that it reports."""
    reports = deeds[deeds["voice"] != WRITER].groupby(["deed", "source", "voice"])
    edges = reports["id"].nunique().nlargest(NUM_EDGES).reset_index(name="documents")
    return networkx.from_pandas_edgelist(
        edges, "source", "deed", ["voice", "documents"], create_using=networkx.DiGraph
    )


def draw_chart(chart: pandas.DataFrame, axes: Axes) -> None:
    chart.plot.barh(stacked=True, color=COLOURS, ax=axes)
    axes.set(title="Who did what", xlabel="documents", ylabel="")
    axes.invert_yaxis()
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.legend(title="according to")


def draw_graph(graph: networkx.DiGraph, axes: Axes) -> None:
    """Sources stand on the left, and deeds on the right."""
    sources = [node for node in graph if graph.out_degree(node)]
    deeds = [node for node in graph if graph.in_degree(node)]
    places = {}
    for x, nodes, alignment in ((0, sources, "right"), (1, deeds, "left")):
        for row, node in enumerate(nodes):
            places[node] = (x, -(row + 0.5) / len(nodes))
            label = textwrap.shorten(node, 30, placeholder="…")
            axes.text(*places[node], label, ha=alignment, va="center", parse_math=False)
    colours = [COLOURS[voice] for _, _, voice in graph.edges(data="voice")]
    widths = [count**0.5 for _, _, count in graph.edges(data="documents")]
    networkx.draw_networkx_edges(
        graph, places, edge_color=colours, width=widths, node_size=60, ax=axes
    )
    axes.set(title="According to whom", xlim=(-0.7, 1.5), ylim=(-1, 0))
    axes.set_axis_off()


def main(triples_path: str, picture_path: str) -> None:
    deeds = deeds_of(pandas.read_parquet(triples_path))
    if deeds.empty:
        sys.exit(f"{triples_path}: no name is said to have done anything")
    chart = chart_of(deeds)
    print(chart.to_string())
    figure = Figure(figsize=(12, 5.5), layout="constrained")
    left, right = figure.subplots(1, 2, width_ratios=(2, 3))
    draw_chart(chart, left)
    draw_graph(graph_of(deeds[deeds["deed"].isin(chart.index)]), right)
    figure.savefig(picture_path)


if __name__ == "__main__":
    main(*sys.argv[1:])
