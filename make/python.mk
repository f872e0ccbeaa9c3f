# The Python package: its game library, its wheel, and an environment in which it is installed for checks.
ENV_LIBRARY := $(BUILD)/lib/libtickstone-env.so
PYTHON_VENV := build/python/venv
PYTHON_SOURCES := $(shell find clients/python/src -name '*.py' 2>/dev/null) $(wildcard clients/python/*.*)

$(ENV_LIBRARY): LINK_TIME = $(WHOLE_PROGRAM)
$(ENV_LIBRARY): LINK += -shared -Wl,--no-undefined -Wl,--version-script=clients/python/native/exports.map
$(ENV_LIBRARY): $(call objects,clients/python/native) $(COMMON)
	$(link_program)

$(PYTHON_VENV)/tools: clients/python/requirements-dev.txt
	$(QUIET)/usr/bin/python3 -m venv $(PYTHON_VENV)
	$(QUIET)$(PYTHON_VENV)/bin/pip install --quiet --requirement $<
	@touch $@

# The wheel always holds the plain library, which Python can load.
build/python/wheel: $(PYTHON_VENV)/tools $(ENV_LIBRARY) $(PYTHON_SOURCES) $(PROTOS) $(shell find content -type f)
	@echo "  WHEEL build/python/dist"
	$(QUIET)rm -rf build/python/dist
	$(QUIET)$(PYTHON_VENV)/bin/pip wheel --quiet --no-deps --no-build-isolation --wheel-dir build/python/dist ./clients/python
	@touch $@

$(PYTHON_VENV)/installed: build/python/wheel
	$(QUIET)$(PYTHON_VENV)/bin/pip install --quiet --no-deps --force-reinstall build/python/dist/*.whl
	@touch $@

.PHONY: wheel python
wheel: build/python/wheel ## Build the Python package's wheel in build/python/dist

python: $(PYTHON_VENV)/installed ## Install the Python package in build/python/venv

TEST_PREREQUISITES += plain-python
.PHONY: plain-python
# After the programs, since two makes must not build the same files at once.
plain-python: | $(PROGRAMS)
	$(QUIET)$(MAKE) SANITIZE= python
