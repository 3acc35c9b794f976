"""Which frames each sense can have, and which element each of its roles is.

A line of a recipe's labels/frames.tsv has a PropBank sense or a Chinese word, its usual frame, and
then its other frames. A frame can be followed by its element for each numbered role:

    run.01    Operating_a_system ARG0=Operator ARG1=System    Leadership
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from srl_plugin import Predicate
from srl_plugin.annotation.roles import base_role, is_core
from srl_plugin.formats.lexicon import Lexicon
from srl_plugin.joint.blueprint import RoleElement
from srl_plugin.storage import files

# A modifier's element, in any frame that has one of this name and no counts that say otherwise.
_MODIFIER_ELEMENTS = {
    "ARGM-TMP": "Time",
    "ARGM-LOC": "Place",
    "ARGM-MNR": "Manner",
    "ARGM-PRP": "Purpose",
    "ARGM-CAU": "Explanation",
    "ARGM-EXT": "Degree",
}
# What a span of the corpus, an entry of the file and a guess from other senses each count for.
_SEEN_VOTES, _LISTED_VOTES, _BORROWED_VOTES = 2, 5, 1
# By sense, frame and role: the votes for each element. A modifier's sense is "", for any.
_Votes = dict[tuple[str, str, str], Counter[str]]


class FrameTable:
    """`frames` has each sense's frames, the usual one first."""

    def __init__(self, path: Path) -> None:
        self.frames: dict[str | None, list[str]] = {}
        self._listed: list[RoleElement] = []
        for _, line in files.numbered_lines(str(path)):
            sense, *cells = line.rstrip().split("\t")
            for frame, *links in map(str.split, cells):
                self.frames.setdefault(sense, []).append(frame)
                for link in links:
                    role, _, element = link.partition("=")
                    self._listed.append((sense, frame, role, element))

    def role_elements(
        self, seen: Iterable[RoleElement], framenet: Lexicon, propbank: Lexicon
    ) -> list[RoleElement]:
        """The likeliest element of each role. `seen` has one entry for each span of a corpus."""
        weighted = [(entry, _SEEN_VOTES) for entry in seen]
        weighted += [(entry, _LISTED_VOTES) for entry in self._listed]
        borrowed = self._borrowed([entry for entry, _ in weighted], propbank)
        votes: _Votes = defaultdict(Counter)
        for (sense, frame, role, element), weight in weighted:
            votes[sense if is_core(role) else "", frame, role][element] += weight
        for sense, frame, role, element in borrowed:
            votes[sense, frame, role][element] += _BORROWED_VOTES
        in_framenet = {(frame, element) for frame, element, _ in framenet.elements}
        for frame in framenet.frames:
            for role, element in _MODIFIER_ELEMENTS.items():
                if (frame, element) in in_framenet:
                    votes["", frame, role][element] += _LISTED_VOTES
        return [
            (sense, frame, role, element)
            for sense, frame, role, element in _winners(votes)
            if (frame, element) in in_framenet
        ]

    def _borrowed(self, entries: Iterable[RoleElement], propbank: Lexicon) -> Iterator[RoleElement]:
        """For each role, the commonest element of those with its frame, number and function."""
        function_of = {(sense, role): function for sense, role, function in propbank.functions}
        by_function: dict[tuple[str, str, str | None], Counter[str]] = defaultdict(Counter)
        for sense, frame, role, element in entries:
            by_function[frame, role, function_of.get((sense, role))][element] += 1
        for (sense, role), function in function_of.items():
            for frame in self.frames.get(sense, ()):
                for element, _ in by_function[frame, role, function].most_common(1):
                    yield sense, frame, role, element


def _winners(votes: _Votes) -> Iterator[RoleElement]:
    """A numbered role needs a sense. A modifier needs half the votes, and more than one span's."""
    for (sense, frame, role), counts in sorted(votes.items()):
        [(element, count)] = counts.most_common(1)
        has_majority = count > _SEEN_VOTES and 2 * count >= counts.total()
        is_kept = bool(sense) if is_core(role) else has_majority
        if is_kept:
            yield sense, frame, role, element


def matching_elements(predicate: Predicate, target: Predicate) -> Iterator[RoleElement]:
    """Each of a PropBank predicate's roles that has the same words as an element of its target."""
    elements = {(element.start, element.end): element.role for element in target.arguments}
    for argument in predicate.arguments:
        if element := elements.get((argument.start, argument.end)):
            yield predicate.sense or "", target.sense or "", base_role(argument.role), element
