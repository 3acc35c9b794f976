"""The training configs. They ship in the package, for `srl configs`."""
