# The outside clients that test the gateway, and the end-to-end load test.
TEST_PREREQUISITES += build/venv/stamp

build/venv/stamp: tests/system/requirements.txt
	@echo "  VENV  build/venv"
	$(QUIET)$(PYTHON) -m venv build/venv && build/venv/bin/pip install --quiet --requirement $< && touch $@

.PHONY: load-test
load-test: $(PROGRAMS) $(BUILD)/tests/bench-send ## Play 5,000 players for 10 minutes (ARGS="--players 1500 --encoding json")
	$(QUIET)PYTHONPATH=tests/system TICKSTONE_TEST_BIN=$(BUILD)/bin $(PYTHON) tests/load/run.py $(ARGS)
