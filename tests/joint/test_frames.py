import numpy as np

from srl_plugin import Sentence
from srl_plugin.joint.blueprint import Labels
from srl_plugin.joint.frames import FrameTask
from srl_plugin.joint.task import LATER, NOTHING, START


def test_a_later_piece_joins_the_target_with_which_it_spells_a_known_unit():
    units = [["take off.v", "Undressing", 0], ["coat.n", "Clothing", 0]]
    task = FrameTask(Labels([], ["Undressing", "Clothing"], units, [], [], "en", True))
    kinds = np.eye(3)[[NOTHING, START, NOTHING, START, LATER]]
    found = task.found(Sentence(("He", "took", "the", "coat", "off")), kinds)
    assert [each.word_indices for each in found] == [[1, 4], [3]]
