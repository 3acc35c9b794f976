"""An exported joint model, run on ONNX Runtime."""

import json
from collections.abc import Mapping, Sequence
from functools import partial

from srl_plugin.annotation.sentence import Predicate, Sentence
from srl_plugin.decoding import Constraints
from srl_plugin.errors import SrlError
from srl_plugin.joint import inference
from srl_plugin.joint.blueprint import Labels
from srl_plugin.joint.frames import FrameTask
from srl_plugin.joint.onnx_network import Graph, Graphs, OnnxNetwork
from srl_plugin.joint.propbank import PropBankTask
from srl_plugin.joint.word_pieces import WordPieces
from srl_plugin.labelling.jobs import answer_requests
from srl_plugin.labelling.requests import Request, check_request
from srl_plugin.storage import archives

MODEL_TYPE = "exported_srl"
FORMAT_VERSION = 1
LABELS, TOKENIZER = "labels.json", "tokenizer.json"
GRAPHS = ("words.onnx", "senses.onnx", "roles.onnx")


class ExportedModel:
    """Labels sentences with the files of an export. `place` names it in messages."""

    parser = None

    def __init__(self, contents: Mapping[str, bytes], place: str) -> None:
        try:
            settings = json.loads(contents[archives.CONFIG])["model"]
            if settings["format_version"] > FORMAT_VERSION:
                raise SrlError(
                    f"{place}: this model has format version {settings['format_version']}, and "
                    f"this srl_plugin reads up to {FORMAT_VERSION}; upgrade srl_plugin"
                )
            labels = Labels(**json.loads(contents[LABELS]))
            self.task = (FrameTask if settings["frames"] else PropBankTask)(labels)
            self.constraints = Constraints().updated(settings["constraints"])
            self._pieces = WordPieces(json.loads(contents[TOKENIZER]), settings["window"])
            self._graphs = Graphs(*(Graph(contents[name]) for name in GRAPHS))
        except (SrlError, ImportError, MemoryError):
            raise
        # ONNX Runtime and tokenizers raise plain exceptions.
        except Exception as error:
            raise SrlError(f"{place}: the exported model is damaged ({error!r})") from None
        self.language = labels.language
        self.can_find_predicates = labels.is_complete or settings["frames"]

    def given(self, predicate: Predicate) -> Predicate:
        return self.task.given(predicate)

    def check(self, request: Request) -> None:
        check_request(request, self.can_find_predicates, bool(self.constraints.syntax))

    def label(self, batch: Sequence[Request]) -> list[Sentence]:
        network = self.encode([request.sentence for request in batch])
        return answer_requests(
            batch,
            find=partial(inference.find_predicates, self.task, network),
            label=partial(
                inference.label_predicates, self.task, network, constraints=self.constraints
            ),
        )

    def encode(self, sentences: Sequence[Sentence]) -> OnnxNetwork:
        return OnnxNetwork(self._graphs, self._pieces, self.task, sentences)
