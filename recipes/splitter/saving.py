"""Writes a table where `srl_plugin.language.learned` reads it."""

import gzip
import json
from collections.abc import Mapping

from srl_plugin.language import learned


def save(name: str, table: Mapping[str, object]) -> None:
    content = json.dumps(table, ensure_ascii=False, separators=(",", ":"), sort_keys=True)
    (learned.FOLDER / f"{name}.json.gz").write_bytes(gzip.compress(content.encode(), mtime=0))
    print(f"{name}: {len(table):,} entries", flush=True)
