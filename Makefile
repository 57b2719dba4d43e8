PYTHON ?= python3
# `make test PINS=` installs the newest dependencies instead of the pinned ones.
PINS ?= -c constraints.txt
NBVAL ?= $(if $(PINS),--nbval,--nbval-lax)
LESSONS ?= $(wildcard notebooks/*.ipynb)
VENV ?= .venv
FLOORS ?= .venv-floors
BIN = $(VENV)/bin
PYTEST = $(BIN)/python -m pytest $(NBVAL) --nbval-current-env -n 2 --dist loadgroup

.PHONY: lab test test-slow floors lint notebooks bench site

lab: $(VENV)/course.done
	$(BIN)/gdlib start my-course $(ARGS)

test: $(VENV)/dev.done
	$(PYTEST) -m "not slow" $(ARGS)

test-slow: site
	$(PYTEST) -m slow tests $(ARGS)

floors: $(FLOORS)/floors.txt
	$(MAKE) test test-slow VENV=$(FLOORS) PINS="-c $<" NBVAL=--nbval-lax

lint: $(VENV)/dev.done
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

notebooks: $(VENV)/dev.done
	$(BIN)/python -m tools.rebuild $(LESSONS)

site: $(VENV)/dev.done
	$(BIN)/python -m tools.site $(if $(DRAFT),--draft $(DRAFT))

bench: $(VENV)/dev.done
	$(BIN)/python -m benchmarks $(ARGS)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
	"The course needs Python 3.11 or later. Name one: make lab PYTHON=python3.13")'
	$(PYTHON) -m venv $(VENV)

$(FLOORS)/floors.txt: pyproject.toml
	mkdir -p $(FLOORS)
	sed -n 's/^ *"\(.*\)>=\(.*\)",$$/\1==\2/p' $< > $@

# Version 0.1 was installed as "gdlib". It owns the same files, so it has to go first.
$(VENV)/course.done: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip uninstall -qqy gdlib
	$(BIN)/pip install $(PINS) -e .
	touch $@

$(VENV)/dev.done: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip uninstall -qqy gdlib
	$(BIN)/pip install $(PINS) -e ".[dev]"
	touch $@ $(VENV)/course.done
