"""JSON input -> words -> batches -> labelled sentences -> JSON output, for any back end."""
