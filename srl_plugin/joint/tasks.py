"""Which task a joint model has."""

from srl_plugin.joint.blueprint import Labels
from srl_plugin.joint.characters import CharacterTask
from srl_plugin.joint.frame_spans import FrameSpanTask
from srl_plugin.joint.frames import FrameTask
from srl_plugin.joint.propbank import PropBankTask
from srl_plugin.joint.spans import SpanTask
from srl_plugin.joint.task import Task


def task_for(labels: Labels, *, frames: bool, spans: bool, characters: bool) -> Task:
    """The options are as in `Blueprint`."""
    if frames:
        return FrameSpanTask(labels) if spans else FrameTask(labels)
    if characters:
        return CharacterTask(labels)
    return SpanTask(labels) if spans else PropBankTask(labels)
