# The Python package: its game library, its wheel, and an environment in which it is installed for checks.
ENV_LIBRARY := $(BUILD)/lib/libtickstone-env.so
PYTHON_VENV := build/python/venv
PYTHON_SOURCES := $(shell find clients/python/src -name '*.py' 2>/dev/null) $(wildcard clients/python/*.*)

$(ENV_LIBRARY): LINK_TIME = $(WHOLE_PROGRAM)
$(ENV_LIBRARY): LINK += -shared -Wl,--no-undefined -Wl,--version-script=clients/python/native/exports.map
$(ENV_LIBRARY): $(call objects,clients/python/native) $(COMMON)
	$(link_program)

# What the named extras need, as quoted words. An extra that includes another must be named with it.
extras = $(shell /usr/bin/python3 -c 'import shlex, sys, tomllib; \
    extras = tomllib.load(sys.stdin.buffer)["project"]["optional-dependencies"]; \
    print(shlex.join(each for name in sys.argv[1:] for each in extras[name] if not each.startswith("tickstone[")))' \
    $(1) <clients/python/pyproject.toml)

$(PYTHON_VENV)/tools: clients/python/requirements-dev.txt clients/python/pyproject.toml
	$(QUIET)/usr/bin/python3 -m venv $(PYTHON_VENV)
	$(QUIET)$(PYTHON_VENV)/bin/pip install --quiet --requirement $< $(call extras,env)
	@touch $@

# It always holds the library without sanitizers, which Python can load, and links this machine's C libraries.
build/python/wheel: $(PYTHON_VENV)/tools $(ENV_LIBRARY) $(PYTHON_SOURCES) $(PROTOS) $(shell find content -type f)
	@echo "  WHEEL build/python/unbundled"
	$(QUIET)rm -rf build/python/unbundled
	$(QUIET)$(PYTHON_VENV)/bin/pip wheel --quiet --no-deps --no-build-isolation --wheel-dir build/python/unbundled ./clients/python
	@touch $@

$(PYTHON_VENV)/installed: build/python/wheel
	$(QUIET)$(PYTHON_VENV)/bin/pip install --quiet --no-deps --force-reinstall build/python/unbundled/*.whl
	@touch $@

# A second environment, with every extra, for the type checker and the slow tests. Its PyTorch is conda-forge's, which
# leaves out gigabytes of GPU libraries.
EXTRAS_ENV := build/python/extras
$(EXTRAS_ENV)/tools: clients/python/requirements-dev.txt clients/python/pyproject.toml
	@echo "  CONDA $(EXTRAS_ENV)"
	$(QUIET)rm -rf $(EXTRAS_ENV)
	$(QUIET)micromamba create --quiet --yes --prefix $(CURDIR)/$(EXTRAS_ENV) --channel conda-forge python=3.11 pip pytorch-cpu
	$(QUIET)$(EXTRAS_ENV)/bin/pip install --quiet --root-user-action=ignore --requirement $< $(call extras,env inspect train)
	@touch $@

$(EXTRAS_ENV)/installed: $(EXTRAS_ENV)/tools build/python/wheel
	$(QUIET)$(EXTRAS_ENV)/bin/pip install --quiet --root-user-action=ignore --no-deps --force-reinstall build/python/unbundled/*.whl
	@touch $@

.PHONY: wheel python python-extras
wheel: ## Build the Python package's wheel, with its C libraries, in build/python/dist
	$(QUIET)deploy/setup.sh package
	$(QUIET)$(MAKE) SANITIZE= build/python/wheel
	$(QUIET)rm -rf build/python/dist
	$(QUIET)PATH="$(CURDIR)/$(PYTHON_VENV)/bin:$$PATH" clients/python/bundle.sh build/python/unbundled/*.whl build/python/dist

python: $(PYTHON_VENV)/installed ## Install the Python package in build/python/venv

python-extras: $(EXTRAS_ENV)/installed ## The same with every extra, in build/python/extras

TEST_PREREQUISITES += plain-python
.PHONY: plain-python
# After the programs, since two makes must not build the same files at once.
plain-python: | $(PROGRAMS)
	$(QUIET)$(MAKE) SANITIZE= python
