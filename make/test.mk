# Other makefiles join in by adding to these:
#   TEST_PREREQUISITES  what the system tests need besides the programs
#   TEST_TARGETS        more targets for `make test`, which makes each with SANITIZE=1
PYTHON ?= /usr/bin/python3
# System tests mostly wait for ticks, so several files run at once. TEST_JOBS=0 runs them one by one.
TEST_JOBS ?= 3

.PHONY: test system
test: ## Install what is missing, then run every test under AddressSanitizer and UBSan
	$(QUIET)deploy/setup.sh test
	$(QUIET)$(MAKE) SANITIZE=1 all unit
	$(QUIET)for target in $(TEST_TARGETS) system; do $(MAKE) SANITIZE=1 $$target || exit; done

system: $(PROGRAMS) $$(TEST_PREREQUISITES) ## Run the system tests (some: ARGS="-k duel" or FILES=test_up.py)
	$(QUIET)cd tests/system && MAKEFLAGS= TICKSTONE_TEST_BIN=$(BUILD)/bin \
		$(if $(TICKSTONE_TEST_DATA),TICKSTONE_TEST_DATA=$(abspath $(TICKSTONE_TEST_DATA))) \
		$(PYTHON) -m pytest --numprocesses $(TEST_JOBS) --dist loadfile $(ARGS) $(FILES)
