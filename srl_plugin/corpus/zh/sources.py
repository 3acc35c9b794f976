"""Where the corpus's text comes from, and whose it is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from srl_plugin.corpus.zh import passages
from srl_plugin.errors import SrlError


@dataclass(frozen=True)
class Source:
    # On GitHub, as owner/name.
    repository: str
    commit: str
    # Where the text lies in the repository. The first path that exists is used.
    text_paths: tuple[str, ...]
    read: Callable[[Path], passages.Passages]
    licence: str
    licence_path: str
    credit: str
    # Names the copy of its licence, and a folder that can stand in for a checkout.
    short_name: str

    @property
    def checkout(self) -> str:
        """The folder that `git clone` makes."""
        return self.repository.partition("/")[2]

    @property
    def way_out(self) -> str:
        return f"check out {self.repository} at {self.commit}"

    def find(self, folder: Path, paths: Sequence[str]) -> Path:
        """One of `paths`, in a checkout below `folder` or among loose files under `short_name`."""
        in_checkout = [folder / self.checkout / path for path in paths]
        loose = [folder / self.short_name / PurePosixPath(path).name for path in paths]
        for candidate in in_checkout + loose:
            if candidate.is_file():
                return candidate
        raise SrlError(f"{in_checkout[0]}: no such file; {self.way_out}")

    def passages_in(self, path: Path) -> passages.Passages:
        try:
            return self.read(path)
        except SrlError as error:
            raise SrlError(f"{error}; {self.way_out}") from None


# By the first part of a sentence's id.
SOURCES = {
    "ntrex": Source(
        repository="MicrosoftTranslator/NTREX",
        commit="8561f6a622db9edad1217683e5c83daefd8bb2bf",
        text_paths=("NTREX-128/newstest2019-ref.zho-CN.txt",),
        read=passages.lines,
        licence="CC BY-SA 4.0",
        licence_path="LICENSE.md",
        credit="NTREX-128, by Christian Federmann, Tom Kocmi and Ying Xin (2022), "
        "translated from the WMT 2019 news test set (Barrault et al., 2019)",
        short_name="ntrex",
    ),
    "cmrc2018": Source(
        repository="ymcui/cmrc2018",
        commit="c0eb1b6ba219847457e6af3180da722bbeb656af",
        text_paths=("data/cmrc2018_dev.json",),
        read=passages.cmrc_dev,
        licence="CC BY-SA 4.0",
        licence_path="LICENCE",
        credit="CMRC 2018, by Yiming Cui, Ting Liu, Wanxiang Che, Li Xiao, Zhipeng Chen, "
        "Wentao Ma, Shijin Wang and Guoping Hu (2019), from Wikipedia",
        short_name="cmrc2018",
    ),
    "hk": Source(
        repository="UniversalDependencies/UD_Chinese-HK",
        commit="77ecd3ca188a59e53385f9fffd13219952187d03",
        text_paths=("zh_hk-ud-test.conllu",),
        read=passages.treebank,
        licence="CC BY-SA 4.0",
        licence_path="LICENSE.txt",
        credit="UD Chinese HK, by Kim Gerdes, John Lee, Herman Leung and Tak-sum Wong",
        short_name="ud-hk",
    ),
    "pud": Source(
        repository="UniversalDependencies/UD_Chinese-PUD",
        commit="2849afd946a8c01b3e9acdf3e7afa8670cf2777d",
        text_paths=("zh_pud-ud-test.conllu",),
        read=passages.treebank,
        licence="CC BY-SA 3.0",
        licence_path="LICENSE.txt",
        credit="UD Chinese PUD, by Hans Uszkoreit and others at DFKI, Google and "
        "Universal Dependencies, from news and Wikipedia",
        short_name="ud-pud-zh",
    ),
    "cfl": Source(
        repository="UniversalDependencies/UD_Chinese-CFL",
        commit="c699eaa4603390a6a24314b1952177517cad0546",
        text_paths=("zh_cfl-ud-test.conllu",),
        read=passages.treebank,
        licence="CC BY-SA 4.0",
        licence_path="LICENSE.txt",
        credit="UD Chinese CFL, by John Lee, Herman Leung and Keying Li",
        short_name="ud-cfl",
    ),
    "gsdsimp": Source(
        repository="UniversalDependencies/UD_Chinese-GSDSimp",
        commit="eb3aed31ebb170897405ee5cd1db83a1a0b11864",
        text_paths=("zh_gsdsimp-ud-dev.conllu",),
        read=passages.treebank,
        licence="CC BY-SA 4.0",
        licence_path="LICENSE.txt",
        credit="UD Chinese GSDSimp, by Peng Qi and Koichi Yasuoka, "
        "from Google's GSD treebank of Wikipedia text",
        short_name="ud-gsdsimp",
    ),
    "tico19": Source(
        repository="tico-19/tico-19.github.io",
        commit="d97615f9cffa28ec7de571e00fbd513e5a1c7fc7",
        # The repository has published this file both plain and zipped.
        text_paths=("data/TM/all.en-zh.tmx", "data/TM/all.en-zh.tmx.zip"),
        read=passages.translation_memory,
        licence="CC0 1.0",
        licence_path="LICENSE.md",
        credit="TICO-19, by the Translation Initiative for COVID-19",
        short_name="tico19",
    ),
    "drcd": Source(
        repository="DRCKnowledgeTeam/DRCD",
        commit="b944790de5af02c5fbb7cd9cb1473d27d169eebf",
        text_paths=("DRCD_dev.json",),
        read=passages.drcd_dev,
        licence="CC BY-SA 3.0",
        # Its copyright notice is a section of the README.
        licence_path="README.md",
        credit="The Delta Reading Comprehension Dataset, by Delta Research Center, from Wikipedia",
        short_name="drcd",
    ),
}
