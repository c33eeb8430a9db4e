PYTHON ?= python3
EXTRAS ?= lsp,postgresql
BIN := .venv/bin
# One marker for each set of extras, so that asking for more installs them.
INSTALLED := .venv/installed-$(EXTRAS)

.PHONY: demo test lint docs bench

demo: build/demo-venv/installed
	rm -rf build/demo
	build/demo-venv/bin/python examples/demo/run.py build/demo

test: $(INSTALLED)
	$(BIN)/pytest -q -n 2 --dist loadfile

# mypy reads the engines against their libraries, so it needs every extra.
lint: .venv/installed-lsp,postgresql,spark
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(INSTALLED)
	$(BIN)/python docs/generate.py
	rm -rf build/demo
	$(BIN)/python examples/demo/run.py build/demo --docs docs

# Times the wheel as users install it, not the checkout.
bench:
	$(PYTHON) -m venv --clear build/bench-venv
	build/bench-venv/bin/pip install --quiet --group bench ".[lsp]"
	build/bench-venv/bin/python benchmarks/run.py $(ONLY)

.venv/installed-%: pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --group dev --editable ".[$*]"
	touch $@

build/demo-venv/installed: pyproject.toml
	$(PYTHON) -m venv build/demo-venv
	build/demo-venv/bin/pip install --quiet --editable .
	touch $@
