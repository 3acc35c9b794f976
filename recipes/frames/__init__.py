"""The recipe of the bundled FrameNet parser."""
