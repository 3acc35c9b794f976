"""The corpora that `srl corpus` can build."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from srl_plugin.corpus import ewt, framenet
from srl_plugin.corpus.built import Built
from srl_plugin.corpus.zh import joining as zh


@dataclass(frozen=True)
class Corpus:
    description: str
    # Downloads the sources into a folder, laid out as checkouts.
    fetch: Callable[[Path], None]
    # Joins the sources in such a folder.
    build: Callable[[Path], Built]
    # `Built.digest` of the published version. A tag can move, and this cannot.
    # None where nothing is downloaded.
    digest: str | None


CORPORA = {
    "ewt": Corpus(
        description="the English Web Treebank",
        fetch=ewt.fetch,
        build=ewt.build,
        digest="732d5212fa543a8c9bd967cdc2c910c5e8a1a071ba793ae66b5ad2bd13d99dc8",
    ),
    "zh": Corpus(
        description="model-labelled Chinese sentences",
        fetch=zh.fetch,
        build=zh.build,
        digest="52cfd168275e51da0e2efe5c3df0a65df779e0d3bf3e82a76dd4c734305848b1",
    ),
    "framenet": Corpus(
        description="FrameNet 1.7, from your copy in --sources",
        fetch=framenet.fetch,
        build=framenet.build,
        digest=None,
    ),
}
