"""What a server refuses."""

from typing import NamedTuple

# With the request's first line.
HEADER_BYTES = 65_536
# Unfinished uploads together hold no more than this many bodies of the largest size.
UPLOADED_BODIES = 32
# The longest body of a short request. Longer ones have a queue and threads of their own.
SHORT_BYTES = 2000


class Limits(NamedTuple):
    body_bytes: int = 1_000_000
    # In each queue, beside those that are being labelled.
    waiting_requests: int = 256
    # From a request's first byte to its last.
    upload_seconds: int = 30
