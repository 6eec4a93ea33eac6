PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
# Cards and skills are copied in at install time, so a change to them installs again.
DATA := $(shell find cards skills -type f -not -name '*.pyc')
# Tests often wait for processes, so three keep two cores busy.
PYTEST := $(BIN)/pytest --numprocesses 3 --dist loadfile --no-loadscope-reorder
ON_POSTGRESQL := store a2a/test_serving.py a2a/push/test_delivery.py coordinator/test_failover.py \
	memory/test_recalling.py \
	$(addprefix end_to_end/test_,$(addsuffix .py,operations audit stored_homes memory publishing))

.PHONY: install demo test test-long test-postgresql check peers bench

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt $(DATA)
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or newer is needed: run make PYTHON=python3.11")'
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	$(BIN)/python -m compileall -q shared agents coordinator cli
	touch $@

demo: install
	$(BIN)/reach run "How many days of annual leave do employees get, and can they be carried over?" --docs examples/handbook/en
	$(BIN)/reach run "出差住宿的报销上限是多少？" --docs examples/handbook/zh
	$(BIN)/reach run "How much is the meal allowance?" --docs examples/handbook/en --docs examples/notices

test: install
	$(PYTEST) -m "not long"

# Slow scenarios on real processes. Run them before a release.
test-long: install
	$(PYTEST) -m long

# The tests that use storage each in its own way, again, with every home on PostgreSQL.
test-postgresql: install
	$(PYTEST) --database postgresql -m "not long" $(addprefix tests/,$(ON_POSTGRESQL))

# Installs the peers into environments of their own. DOCS is a folder of documents to ask about.
bench: install
	$(BIN)/python -m benchmarks.peers $(if $(DOCS),--docs $(DOCS))

# Other implementations of A2A. Their tests skip until this has run.
peers: tests/peers/previous/.installed tests/peers/node/.installed

tests/peers/previous/.installed: tests/peers/previous/requirements.txt
	$(PYTHON) -m venv $(@D)/.venv
	$(@D)/.venv/bin/python -m pip install --quiet --requirement $<
	touch $@

tests/peers/node/.installed: tests/peers/node/package.json
	@command -v npm >/dev/null || { echo "Node.js 20 or newer, with npm, is needed."; exit 1; }
	cd $(@D) && npm install --no-package-lock --ignore-scripts --no-audit --no-fund
	touch $@

check: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
