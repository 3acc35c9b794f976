"""The `srl` command."""
