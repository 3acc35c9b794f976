"""The `srl` command."""

import argparse
from typing import TypeAlias

# What a command adds its parser to.
Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
