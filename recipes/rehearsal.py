"""Writes the text that `srl fine-tune` rehearses on: the recipes' model-written sentences."""

from pathlib import Path

from srl_plugin.storage import outputs

_RECIPES = Path(__file__).parent
_TEXT = _RECIPES.parent / "srl_plugin/plugin/fine_tuning/text"


def main() -> None:
    for code, name in (("en", "english"), ("zh", "chinese")):
        paths = (_RECIPES / name).rglob("*.tsv")
        written = [path for path in paths if path.parent.name == "written"]
        lines = (line for path in written for line in path.read_text("utf-8").splitlines())
        sentences = {line.partition("\t")[0] for line in lines if line and line[0] != "#"}
        outputs.write_chunks((f"{text}\n" for text in sorted(sentences)), f"{_TEXT}/{code}.txt.gz")


if __name__ == "__main__":
    main()
