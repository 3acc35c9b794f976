"""What a server refuses."""

from typing import NamedTuple


class Limits(NamedTuple):
    body_bytes: int = 1_000_000
    # Beside those that are being labelled.
    waiting_requests: int = 256
