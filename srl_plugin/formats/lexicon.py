"""Frame lexicons: CFN's frame_info.json, or FrameNet's folder."""

import os
from typing import NamedTuple

from srl_plugin.errors import SrlError, located
from srl_plugin.formats import records
from srl_plugin.formats.cfn import LEXICON_NAME
from srl_plugin.formats.framenet import parse_xml


class Lexicon(NamedTuple):
    frames: tuple[str, ...] = ()
    # (lexical unit, frame), in the lexicon's order. CFN's file lists none.
    units: tuple[tuple[str, str], ...] = ()


def read(path: str) -> Lexicon:
    path = os.path.expanduser(path)
    if os.path.isdir(path):
        files = [os.path.join(path, name) for name in ("luIndex.xml", LEXICON_NAME)]
        if not any(map(os.path.isfile, files)):
            raise SrlError(f"{path}: a lexicon's folder holds luIndex.xml or {LEXICON_NAME}")
        path = next(filter(os.path.isfile, files))
    if path.lower().endswith(".xml"):
        nodes = parse_xml(path, "luIndex").iterfind("{*}lu[@name][@frameName]")
        units = tuple((node.attrib["name"], node.attrib["frameName"]) for node in nodes)
        lexicon = Lexicon(tuple(dict.fromkeys(frame for _, frame in units)), units)
    else:
        frames = []
        for place, value in records.read_records(path):
            with located(place):
                record = records.checked(value, dict, "each frame")
                frames.append(records.required(record, "frame_name", str).strip())
        lexicon = Lexicon(tuple(frames))
    if not lexicon.frames:
        raise SrlError(f"{path}: the lexicon has no frames")
    return lexicon
