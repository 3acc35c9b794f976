"""Self-contained HTML: the viewer and the error report. Jinja2 escapes all text."""
