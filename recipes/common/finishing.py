"""The last stages of a recipe: calibration and export."""

from pathlib import Path

from allennlp.data.data_loaders import SimpleDataLoader
from allennlp.models import load_archive

from recipes.common import models
from recipes.common.stages import Workspace
from srl_plugin.joint.exported import FORMAT_VERSION
from srl_plugin.plugin.export import exporting
from srl_plugin.plugin.models.joint import calibrating
from srl_plugin.storage.runs import ARCHIVE

_EXPORT = "export.tar.gz"


def calibrate(workspace: Workspace, source: Path, dev: Path) -> Path:
    """A copy of a span model's archive, whose scores are fitted to the development data."""

    def build(folder: Path) -> None:
        archive = load_archive(source)
        model, instances = archive.model, list(archive.validation_dataset_reader.read(dev))
        loader = SimpleDataLoader(instances, batch_size=64, vocab=model.vocab)
        calibrating.calibrate(model, model.task, loader)
        models.rewrite_archive(source, folder / ARCHIVE, model.state_dict())

    return workspace.stage("calibration", [source, dev], build) / ARCHIVE


def export(workspace: Workspace, source: Path) -> Path:
    """An archive's export in 8 bits."""

    def build(folder: Path) -> None:
        exporting.export(str(source), str(folder / _EXPORT))

    return workspace.stage("export", [source, FORMAT_VERSION], build) / _EXPORT
