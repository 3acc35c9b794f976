"""Lexicons: CFN's frame_info.json, FrameNet's folder, or PropBank's folder of frame files."""

import glob
import os
from collections.abc import Iterator
from typing import NamedTuple

from srl_plugin import errors
from srl_plugin.annotation.roles import VERB
from srl_plugin.errors import SrlError, located
from srl_plugin.formats.cfn import LEXICON_NAME
from srl_plugin.formats.framenet import parse_xml
from srl_plugin.storage import records

# The relations by which an element has much in common with one of another frame.
_FRAME_RELATIONS = ("Inheritance", "Perspective_on", "Using", "Causative_of", "Inchoative_of")
# The second is core too, though the frames that inherit it do not express it.
_CORE_TYPES = ("Core", "Core-Unexpressed")


class Lexicon(NamedTuple):
    frames: tuple[str, ...] = ()
    # (lexical unit, frame), in the lexicon's order. CFN's file lists none.
    units: tuple[tuple[str, str], ...] = ()
    # (frame, role, meaning). Only PropBank's have meanings, and there V has the roleset's name.
    elements: tuple[tuple[str, str, str], ...] = ()
    # (roleset, role, function tag), for PropBank's numbered roles. PAG is an agent, GOL a goal.
    # For FrameNet, (frame, element, the element that it inherits from).
    functions: tuple[tuple[str, str, str], ...] = ()
    # (frame, core element, its place among the frame's core elements)
    core_elements: tuple[tuple[str, str, int], ...] = ()


def read(path: str) -> Lexicon:
    path = os.path.expanduser(path)
    if os.path.isdir(path):
        files = [os.path.join(path, name) for name in ("luIndex.xml", LEXICON_NAME)]
        path = next(filter(os.path.isfile, files), path)
    if os.path.isdir(path):
        lexicon = _propbank(path)
    else:
        lexicon = _framenet(path) if path.lower().endswith(".xml") else _cfn(path)
    if not lexicon.frames:
        raise SrlError(f"{path}: the lexicon has no frames")
    return lexicon


def _xml_files(*folder: str) -> list[str]:
    return sorted(glob.glob(os.path.join(glob.escape(os.path.join(*folder)), "*.xml")))


def _framenet(path: str) -> Lexicon:
    nodes = parse_xml(path, "luIndex").iterfind("{*}lu[@name][@frameName]")
    units = tuple((node.attrib["name"], node.attrib["frameName"]) for node in nodes)
    folder = os.path.dirname(path)
    elements, core_elements = [], []
    for file in _xml_files(folder, "frame"):
        root = parse_xml(file, "frame")
        frame, listed = root.get("name", ""), root.findall("{*}FE[@name]")
        elements += [(frame, node.attrib["name"], "") for node in listed]
        core = [node.attrib["name"] for node in listed if node.get("coreType") in _CORE_TYPES]
        core_elements += [(frame, name, number) for number, name in enumerate(core)]
    frames = tuple(dict.fromkeys(frame for _, frame in units))
    parents = tuple(_parent_elements(os.path.join(folder, "frRelation.xml")))
    return Lexicon(frames, units, tuple(elements), parents, tuple(core_elements))


def _parent_elements(path: str) -> Iterator[tuple[str, str, str]]:
    if not os.path.isfile(path):
        return
    root = parse_xml(path, "frameRelations")
    for kind in _FRAME_RELATIONS:
        for relation in root.iterfind(f"{{*}}frameRelationType[@name='{kind}']/{{*}}frameRelation"):
            frame, parent_frame = relation.get("subFrameName", ""), relation.get("superFrameName")
            for link in relation.iterfind("{*}FERelation"):
                yield frame, link.get("subFEName", ""), f"{parent_frame}.{link.get('superFEName')}"


def _cfn(path: str) -> Lexicon:
    frames, elements = [], []
    for place, value in records.read_records(path):
        with located(place):
            record = records.checked(value, dict, "each frame")
            frames.append(records.required(record, "frame_name", str).strip())
            for element in records.optional_list(record, "fes", dict) or ():
                elements.append((frames[-1], records.required(element, "fe_name", str).strip(), ""))
    return Lexicon(tuple(frames), elements=tuple(elements))


def _propbank(folder: str) -> Lexicon:
    files = _xml_files(folder, "frames") or _xml_files(folder)
    if not files:
        raise SrlError(
            f"{folder}: a lexicon's folder holds luIndex.xml, {LEXICON_NAME} or PropBank's frames"
        )
    senses, units, elements, functions = [], [], [], []
    for file in files:
        try:
            frameset = parse_xml(file, "frameset")
        except SrlError as error:
            # PropBank's main branch has had malformed files.
            errors.warn(f"{error}. Its rolesets are left out")
            continue
        for roleset in frameset.iterfind(".//roleset[@id]"):
            sense = roleset.attrib["id"]
            senses.append(sense)
            if name := " ".join(roleset.get("name", "").lower().split()):
                elements.append((sense, VERB, name))
            # A light verb's alias, such as make_sale, does not give "make" the noun's sense.
            for alias in roleset.iterfind("aliases/alias"):
                if alias.get("pos") != "l" and (name := (alias.text or "").strip().lower()):
                    units.append((name.partition("_")[0], sense))
            for role in roleset.iterfind("roles/role[@n][@descr]"):
                if role.attrib["n"].isdecimal():
                    meaning = " ".join(role.attrib["descr"].lower().split())
                    number = "ARG" + role.attrib["n"]
                    elements.append((sense, number, meaning))
                    functions.append((sense, number, role.get("f", "").upper()))
    return Lexicon(tuple(senses), tuple(dict.fromkeys(units)), tuple(elements), tuple(functions))
