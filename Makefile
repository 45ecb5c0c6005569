PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt
NAME ?= default
WITH_DATA := $(if $(DATA),--data $(DATA))

TRAINING_CORPORA := semcor-noad semcor wordnet gloss-corpus wiktionary twsi wikipedia-leads craft \
	openstax-economics

.PHONY: run serve test page quick model graph calibration wordnet accuracy docs

run: .venv/base.installed
	$(BIN)/wsdmeta disambiguate "We moored the boat by the muddy bank." --examples corpora/samples/bank.txt

# Opens the workbench on the tutorial's texts, in which "charge" is the word to try.
serve: .venv/base.installed
	mkdir -p runs
	$(BIN)/wsdmeta serve corpora/samples/tutorial/texts --examples runs/senses.csv

test: .venv/dev.installed $(if $(shell command -v npm)$(WSDMETA_TEST_PAGE),page)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	OMP_NUM_THREADS=1 $(BIN)/pytest -q -n 2 --dist loadfile

# Lints and type-checks the workbench's page. Only this needs Node.
page: node_modules/.package-lock.json
	npm run --silent check

# The tests that are not marked slow.
quick: .venv/dev.installed
	OMP_NUM_THREADS=1 $(BIN)/pytest -q -n 2 --dist loadfile -m "not slow"

# Rebuilds a shipped model from its recipe: make model NAME=accurate [DATA=folder]
model: .venv/dev.installed
	$(if $(DATA),,$(BIN)/wsdmeta data fetch $(TRAINING_CORPORA))
	$(BIN)/wsdmeta train models/recipes/$(NAME).toml --output runs/$(NAME) $(WITH_DATA)
	$(BIN)/wsdmeta export runs/$(NAME) --output models/wsdmeta_models/$(NAME) --force $(WITH_DATA)

# Traces a shipped model's graph again, around the same weights: make graph NAME=accurate
graph: .venv/dev.installed
	$(BIN)/python models/retrace.py $(NAME)
	$(MAKE) calibration

# Fits a shipped model's confidence and fit again: make calibration NAME=accurate [DATA=folder]
calibration: .venv/dev.installed
	$(if $(DATA),,$(BIN)/wsdmeta data fetch $(TRAINING_CORPORA))
	$(BIN)/python models/recalibrate.py $(NAME) $(WITH_DATA)

# Rebuilds the built-in dictionary's files, after default has changed: make wordnet [DATA=folder]
wordnet: .venv/dev.installed
	$(if $(DATA),,$(BIN)/wsdmeta data fetch wordnet semcor gloss-corpus twsi wiktionary \
		wikipedia-leads)
	$(BIN)/python models/build_wordnet.py $(WITH_DATA)

# Measures the shipped models, and rewrites the tables in the docs:
# make accuracy [MODELS="default baseline"] [SUITES="coarse terms"] [DATA=folder] [AGAIN=1]
accuracy: .venv/dev.installed
	$(if $(DATA),,$(BIN)/wsdmeta data fetch semcor-noad semcor wordnet coarsewsd gladis russe \
		wikipedia-leads)
	$(BIN)/python benchmarks/accuracy.py $(WITH_DATA) $(if $(AGAIN),--again) \
		$(if $(MODELS),--models $(MODELS)) $(if $(SUITES),--suites $(SUITES))

# Rewrites the manual's reference, the output that its examples show, and its picture.
# DOWNLOADS=1 includes the examples that need a spaCy pipeline or a model from the Hub.
docs: .venv/dev.installed
	$(BIN)/python docs/scripts/reference.py
	$(BIN)/python docs/scripts/shown_output.py $(if $(DOWNLOADS),--downloads)
	$(BIN)/python docs/scripts/picture.py

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund --ignore-scripts

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/base.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e .
	touch $@

.venv/dev.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e ".[dev]"
	touch $@ .venv/base.installed
