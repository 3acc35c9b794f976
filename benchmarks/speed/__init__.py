"""The commands, the calls and the features, timed beside an earlier checkout in one run."""
