import hashlib
import io
import json
import re
import threading
import zipfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import PurePosixPath

import pytest

from recipes import chinese_standoff
from srl_plugin import formats
from srl_plugin.corpus import download
from srl_plugin.corpus.built import SPLITS
from srl_plugin.corpus.table import CORPORA
from srl_plugin.corpus.zh import joining, standoff
from srl_plugin.corpus.zh.sources import SOURCES
from srl_plugin.errors import SrlError
from tests.support import ROOT


def treebank(sentence_id, text):
    return f"# sent_id = {sentence_id}\n# text = {text}\n# text_en = A gloss.\n1\t{text[0]}\n\n"


def zipped(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


def sentence(sentence_id, text, words, *verbs):
    return {"id": sentence_id, "sentence": text, "words": list(words), "verbs": list(verbs)}


def arguments(*spans):
    return [{"role": role, "start": start, "end": end} for role, start, end in spans]


TMX = """<?xml version="1.0" encoding="UTF-8"?><tmx><body>
<tu><tuv xml:lang="en"><seg>One</seg></tuv><tuv xml:lang="zh"><seg>甲段</seg></tuv></tu>
<tu><tuv xml:lang="en"><seg>Two</seg></tuv><tuv xml:lang="zh"><seg>猫&amp;狗跑</seg></tuv></tu>
</body></tmx>"""
ARTICLES = [
    {"paragraphs": [{"context": "甲段。"}]},
    {"paragraphs": [{"context": "乙段。鵝睡了。"}]},
]
TEXTS = {
    "ntrex": "甲行\r\nZoë 买了2.5斤梨\r\n",
    "cmrc2018": json.dumps([{"context_text": "甲段。小鹿喜欢雪。丙段。"}]),
    "hk": treebank("7", "烏龜笑了"),
    "pud": treebank("w1", "紙船沉了"),
    "cfl": treebank("A_1-1", "早安，企鹅"),
    "gsdsimp": treebank("dev-s1", "灯笼亮了"),
    "tico19": TMX,
    "drcd": json.dumps({"data": ARTICLES}),
}
CORPUS = {
    "train": [
        sentence(
            "ntrex:2",
            "Zoë 买了2.5斤梨",
            ["Zoë", "买", "了", "2.5", "斤", "梨"],
            {"index": 1, "arguments": arguments(("ARG0", 0, 1), ("ARG1", 3, 6))},
        ),
        sentence(
            "cmrc2018:dev:1:2",
            "小鹿喜欢雪。",
            "小鹿喜欢雪。",
            {"index": 2, "pieces": [[2, 4]], "arguments": arguments(("ARG0", 0, 2))},
        ),
        sentence("cfl:A_1-1", "早安，企鹅", "早安，企鹅"),
        sentence("tico19:2", "猫&狗跑", "猫&狗跑", {"index": 3, "arguments": []}),
    ],
    "dev": [
        sentence("hk:7", "烏龜笑了", "烏龜笑了", {"index": 2, "arguments": []}),
        sentence("drcd:dev:2:2", "鵝睡了。", "鵝睡了。", {"index": 1, "arguments": []}),
    ],
    "test": [
        sentence("pud:w1", "紙船沉了", "紙船沉了", {"index": 2, "arguments": []}),
        sentence("gsdsimp:dev-s1", "灯笼亮了", "灯笼亮了", {"index": 2, "arguments": []}),
    ],
}
FILES = {
    f"{split}.jsonl": "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    for split, records in CORPUS.items()
}


def source_files():
    for name, source in SOURCES.items():
        yield source, source.text_paths[0], TEXTS[name]
        yield source, source.licence_path, f"the licence of {name}"


def assert_is_the_corpus(folder):
    assert {name: (folder / name).read_text("utf-8") for name in FILES} == FILES


@pytest.fixture
def checkouts(tmp_path, write, monkeypatch):
    """Checkouts that hold TEXTS. The recipe's labels for them replace the packaged ones."""
    for source, path, content in source_files():
        write(f"checkouts/{source.checkout}/{path}", content)
    for name, content in FILES.items():
        write(f"labelled/{name}", content)
    labels = tmp_path / "labels.tsv"
    digest = chinese_standoff.make(tmp_path / "labelled", tmp_path / "checkouts", labels)
    assert digest == hashlib.sha256("".join(FILES.values()).encode()).hexdigest()
    monkeypatch.setattr(joining, "LABELS", labels)
    monkeypatch.setitem(CORPORA, "zh", replace(CORPORA["zh"], digest=digest))
    return tmp_path / "checkouts"


@pytest.fixture
def server(checkouts, monkeypatch):
    """Serves `files` on loopback. Each item put in `faults` spoils one transfer."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path not in self.server.files:
                self.send_error(404)
                return
            content = self.server.files[self.path]
            fault = self.server.faults.pop(0) if self.server.faults else None
            self.send_response(fault if isinstance(fault, int) else 200)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content[:-5] if fault == "cut" else content)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.faults = []
        server.files = {
            f"/{source.repository}/{source.commit}/{path}": content.encode()
            for source, path, content in source_files()
        }
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(joining, "RAW_FILES", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setattr(download, "_PAUSE_SECONDS", 0)
        yield server
        server.shutdown()


@pytest.mark.parametrize("faults", [[], ["cut", "cut"], [None, "cut"], [503]])
def test_it_is_downloaded_and_joined_despite_interruptions(srl, server, tmp_path, faults):
    server.faults += faults
    status, output, message = srl("corpus", "zh", tmp_path / "out")
    assert (status, message) == (0, "")
    assert "train.jsonl: 4 sentences, 3 predicates, model-labelled" in output
    assert_is_the_corpus(tmp_path / "out")
    credits = (tmp_path / "out/CREDITS").read_text("utf-8")
    assert "no person has checked" in credits
    for name, source in SOURCES.items():
        licence = tmp_path / f"out/LICENSE.{source.short_name}"
        assert licence.read_text() == f"the licence of {name}"
        assert source.credit in credits and source.commit in credits


def test_the_zipped_translation_memory_serves_where_there_is_no_plain_one(srl, server, tmp_path):
    [path] = [path for path in server.files if path.endswith(".tmx")]
    members = {"__MACOSX/._all.en-zh.tmx": "\0", "all.en-zh.tmx": server.files.pop(path)}
    server.files[f"{path}.zip"] = zipped(members)
    assert srl("corpus", "zh", tmp_path / "out")[0] == 0
    assert_is_the_corpus(tmp_path / "out")


@pytest.mark.parametrize("faults", [["cut"] * 3, [404], [403]])
def test_a_failed_download_writes_nothing(srl, server, tmp_path, faults):
    server.faults += faults
    status, _, message = srl("corpus", "zh", tmp_path / "out")
    assert status == 1 and "zho-CN.txt: the download failed" in message and "--sources" in message
    assert not (tmp_path / "out").exists()


def test_a_second_try_keeps_the_whole_files_and_not_the_cut_one(srl, server, tmp_path):
    server.faults += [None, "cut", "cut", "cut"]
    assert srl("corpus", "zh", tmp_path / "out")[0] == 1
    [fetched] = [path for path in server.files if path.endswith("zho-CN.txt")]
    del server.files[fetched]
    assert srl("corpus", "zh", tmp_path / "out")[0] == 0
    assert_is_the_corpus(tmp_path / "out")


def test_a_result_with_another_checksum_is_refused(srl, server, tmp_path):
    joining.LABELS.write_text(joining.LABELS.read_text().replace("ARG1", "ARG2"))
    status, _, message = srl("corpus", "zh", tmp_path / "out")
    assert status == 1 and "not the usual one" in message and not (tmp_path / "out").exists()


def test_sources_can_be_checkouts_or_loose_files(srl, checkouts, write, tmp_path):
    for source, path, content in source_files():
        write(f"loose/{source.short_name}/{PurePosixPath(path).name}", content)
    for sources in (checkouts, tmp_path / "loose"):
        assert srl("corpus", "zh", sources / "out", "--sources", sources)[::2] == (0, "")
        assert_is_the_corpus(sources / "out")
    [_, liking, *_] = formats.read(checkouts / "out/train.jsonl", "srl_jsonl")
    assert [liking.words[index] for index in liking.predicates[0].word_indices] == ["喜", "欢"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("hk", None, "no such file"),
        ("hk", treebank("7", "烏龜哭了"), "the sentence hk:7 is missing, or is not the one"),
        ("ntrex", "甲行\n", "the sentence ntrex:2 is missing"),
        ("cmrc2018", "[{", "not valid JSON"),
        ("cmrc2018", '{"data": []}', "the file must be a list"),
        ("drcd", '{"data": [{}]}', '"paragraphs" is missing'),
        ("tico19", TMX[:-5], "not valid XML"),
    ],
)
def test_a_wrong_source_is_named_with_its_commit(srl, checkouts, tmp_path, name, content, cause):
    source = SOURCES[name]
    path = source.find(checkouts, source.text_paths)
    path.unlink()
    if content is not None:
        path.write_text(content, "utf-8")
    status, _, message = srl("corpus", "zh", tmp_path / "out", "--sources", checkouts)
    assert status == 1 and f"{path}: {cause}" in message and source.commit in message
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("content", "cause"), [(b"no zip", "is damaged"), (zipped({"README": ""}), "has no .tmx")]
)
def test_a_zip_with_no_translation_memory_is_refused(write, tmp_path, content, cause):
    write("memory.zip", content)
    with pytest.raises(SrlError, match=cause):
        SOURCES["tico19"].passages_in(tmp_path / "memory.zip")


def test_damaged_labels_are_named_by_line(write, tmp_path):
    write("labels.tsv", "# a comment\ndev\thk:7\t0-4\t00000000\t2-3 ARG0\n")
    with pytest.raises(SrlError, match="labels.tsv:2: the line is damaged"):
        list(standoff.read(tmp_path / "labels.tsv"))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [("hk:7", "hk:8", "does not hold this text"), ('"烏", "龜"', '"烏龜"', "would not give")],
)
def test_the_recipe_refuses_what_it_cannot_give_back(checkouts, write, tmp_path, old, new, cause):
    write("labelled/dev.jsonl", FILES["dev.jsonl"].replace(old, new))
    with pytest.raises(SrlError, match=cause):
        chinese_standoff.make(tmp_path / "labelled", checkouts, tmp_path / "new.tsv")
    assert not (tmp_path / "new.tsv").exists()


def test_the_packaged_labels_hold_no_text():
    assert joining.LABELS.read_bytes().isascii()
    entries = list(standoff.read(joining.LABELS))
    assert len({entry.id for entry in entries}) == len(entries)
    assert {entry.split for entry in entries} == set(SPLITS)
    assert {standoff.source_and_passage(entry.id)[0] for entry in entries} == set(SOURCES)


def test_the_manual_lists_every_source_and_role():
    page = (ROOT / "docs/chinese-corpus.md").read_text("utf-8")
    for source in SOURCES.values():
        assert f"{source.repository}/tree/{source.commit}" in page
        assert f"`{source.text_paths[0]}`" in page and f"`{source.short_name}`" in page
    roles = set(re.findall(r" (\S+):\d", joining.LABELS.read_text()))
    assert roles and all(f"`{role}`" in page for role in roles)


@pytest.mark.corpus
def test_the_real_sources_give_the_published_corpus(srl, corpora, tmp_path):
    assert srl("corpus", "zh", tmp_path, "--sources", corpora / "zh-sources")[::2] == (0, "")
    for name in FILES:
        assert (tmp_path / name).read_bytes() == (corpora / "zh-roles" / name).read_bytes()


@pytest.mark.corpus
def test_the_recipe_gives_the_packaged_labels(corpora, tmp_path):
    labels = tmp_path / "labels.tsv"
    digest = chinese_standoff.make(corpora / "zh-roles", corpora / "zh-sources", labels)
    assert digest == CORPORA["zh"].digest
    assert labels.read_bytes() == joining.LABELS.read_bytes()


@pytest.mark.corpus
def test_the_pinned_commits_are_those_of_the_real_sources(corpora):
    for source in SOURCES.values():
        origin = (corpora / "zh-sources" / source.short_name / "SOURCE").read_text().split()
        assert origin == [f"github:{source.repository}", "HEAD", source.commit]
