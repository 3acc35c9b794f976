"""Reading the text of each source, as passages that a sentence's id can name."""

import zipfile
import zlib
from pathlib import Path
from xml.etree import ElementTree

from srl_plugin.errors import SrlError, located
from srl_plugin.storage import files, records
from srl_plugin.storage.records import Record

Passages = dict[str, str]

_XML_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"


def lines(path: Path) -> Passages:
    """Each line, by its number."""
    return {str(number): line for number, line in files.numbered_lines(str(path))}


def treebank(path: Path) -> Passages:
    """The text of each sentence of a CoNLL-U file, by its `sent_id`."""
    passages = {}
    sentence_id = ""
    for _, line in files.numbered_lines(str(path)):
        name, _, value = line.partition(" = ")
        if name == "# sent_id":
            sentence_id = value
        elif name == "# text":
            passages[sentence_id] = value
    return passages


def translation_memory(path: Path) -> Passages:
    """The Chinese segments of a TMX file, zipped or not, by their numbers."""
    content = _unzipped_tmx(path) if path.suffix == ".zip" else files.whole_text(str(path))
    try:
        root = ElementTree.fromstring(content)
    except ElementTree.ParseError as error:
        raise SrlError(f"{path}: not valid XML: {error}") from None
    chinese = (variant for variant in root.iter("tuv") if variant.get(_XML_LANGUAGE) == "zh")
    return {str(number): variant.findtext("seg", "") for number, variant in enumerate(chinese, 1)}


def _unzipped_tmx(path: Path) -> bytes:
    try:
        with zipfile.ZipFile(path) as archive:
            for member in archive.infolist():
                # macOS adds a hidden twin of each file to a zip.
                if member.filename.endswith(".tmx") and not member.filename.startswith("__MACOSX"):
                    files.check_whole_size(str(path), member.file_size)
                    return archive.read(member)
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise SrlError(f"{path}: the archive is damaged, or no archive ({error})") from None
    raise SrlError(f"{path}: the archive has no .tmx file")


def cmrc_dev(path: Path) -> Passages:
    """The paragraphs that CMRC 2018 asks questions about: dev:1, dev:2 and so on."""
    text = files.whole_text(str(path))
    with located(str(path)):
        paragraphs = records.checked(records.parse(text), list, "the file")
        return _dev_paragraphs(paragraphs, "context_text")


def drcd_dev(path: Path) -> Passages:
    """The same for DRCD, whose paragraphs are numbered through all of its articles."""
    text = files.whole_text(str(path))
    with located(str(path)):
        dataset = records.checked(records.parse(text), dict, "the file")
        paragraphs: list[Record] = []
        for article in records.required(dataset, "data", list):
            article = records.checked(article, dict, "each article")
            paragraphs += records.required(article, "paragraphs", list)
        return _dev_paragraphs(paragraphs, "context")


def _dev_paragraphs(paragraphs: list[Record], field: str) -> Passages:
    passages = {}
    for number, paragraph in enumerate(paragraphs, 1):
        paragraph = records.checked(paragraph, dict, "each paragraph")
        passages[f"dev:{number}"] = records.required(paragraph, field, str)
    return passages
