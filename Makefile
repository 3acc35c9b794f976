PYTHON ?= python3
BIN := .venv/bin
DEMO := runs/demo

.PHONY: setup demo test lint

setup: .venv/.installed

.venv/.installed: requirements/dev.txt setup.py
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "The pins need Python 3.11: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-deps -r requirements/dev.txt
	$(BIN)/pip install --quiet --no-deps --editable .
	touch $@

demo: setup
	@echo "The bundled model:"
	@$(BIN)/srl label fixtures/demo.jsonl --to table
	@mkdir -p runs
	@echo "Training a tiny model of your own on fixtures/corpora (the log is $(DEMO).log)"
	@$(BIN)/allennlp train fixtures/deep_bilstm/experiment.jsonnet -s $(DEMO) --force \
		> $(DEMO).log 2>&1 || { tail -n 30 $(DEMO).log; exit 1; }
	@$(BIN)/allennlp predict $(DEMO)/model.tar.gz fixtures/demo.jsonl --silent \
		--output-file $(DEMO)/labelled.jsonl >> $(DEMO).log 2>&1 || { tail -n 30 $(DEMO).log; exit 1; }
	@$(BIN)/srl convert $(DEMO)/labelled.jsonl - --to table

test: setup
	$(BIN)/pytest -q

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
