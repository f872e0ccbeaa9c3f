# The system tests, their long forms, and what they need besides the programs, which goes in TEST_PREREQUISITES.
PYTHON ?= /usr/bin/python3
# System tests mostly wait for ticks, so several files run at once. TEST_JOBS=0 runs them one by one.
TEST_JOBS ?= 3

.PHONY: system soak chaos random-play record-compatibility
system: $(PROGRAMS) $$(TEST_PREREQUISITES) ## Run the system tests (some: ARGS="-k duel" or FILES=test_up.py)
	$(QUIET)cd tests/system && MAKEFLAGS= TICKSTONE_TEST_BIN=$(BUILD)/bin \
		$(if $(TICKSTONE_TEST_DATA),TICKSTONE_TEST_DATA=$(abspath $(TICKSTONE_TEST_DATA))) \
		$(PYTHON) -m pytest --numprocesses $(TEST_JOBS) --dist loadfile $(if $(MARKS),-m '$(MARKS)') $(ARGS) $(FILES)

soak: ## Fight 1,000 scheduled duels while services are killed, and verify every replay (DUELS=1000)
	$(QUIET)TICKSTONE_TEST_DUELS=$(or $(DUELS),1000) $(MAKE) system TEST_JOBS=0 FILES=test_duel_soak.py ARGS=-s

chaos: ## Kill the real processes 200 times under busy players (or KILLS=20 SEED=7)
	$(QUIET)TICKSTONE_TEST_KILLS=$(or $(KILLS),200) TICKSTONE_TEST_SEED=$(SEED) \
		$(MAKE) system TEST_JOBS=0 FILES=test_chaos.py ARGS='-s -k survive'

random-play: ## Play at random through publishes and a lossy failover, 10 times (or RUNS=1 SEED=7 TICKS=5000)
	$(QUIET)TICKSTONE_TEST_RUNS=$(or $(RUNS),10) TICKSTONE_TEST_TICKS=$(or $(TICKS),2000) TICKSTONE_TEST_SEED=$(SEED) \
		$(MAKE) system TEST_JOBS=0 FILES=test_random_play.py ARGS=-s

# The fixtures that hold later versions to earlier ones. See docs/compatibility.md.
record-compatibility: ## Record this version's fixtures in tests/compatibility
	$(QUIET)$(MAKE) system FILES=record_compatibility.py

# The library by which the system tests hold a program's clock. It has no sanitizer, so any program can load it.
TEST_PREREQUISITES += build/tests/clock.so

build/tests/clock.so: tests/system/support/clock.c
	@mkdir -p $(@D)
	@echo "  CC    $<"
	$(QUIET)$(CC) -std=c17 -D_GNU_SOURCE $(WARNINGS) -O1 -shared -fPIC $< -o $@

# The outside clients that test the gateway.
TEST_PREREQUISITES += build/venv/stamp

build/venv/stamp: tests/system/requirements.txt
	@echo "  VENV  build/venv"
	$(QUIET)$(PYTHON) -m venv build/venv && build/venv/bin/pip install --quiet --requirement $< && touch $@

# Playwright, for the browser tests. It drives the system's Chromium, so no browser is downloaded.
PLAYWRIGHT_VERSION := 1.66.1
WEB_VENV := build/web/venv

$(WEB_VENV)/playwright-$(PLAYWRIGHT_VERSION):
	@echo "  PIP   playwright"
	$(QUIET)$(PYTHON) -m venv $(WEB_VENV)
	$(QUIET)$(WEB_VENV)/bin/pip install --quiet playwright==$(PLAYWRIGHT_VERSION)
	@touch $@

TEST_PREREQUISITES += $(WEB_VENV)/playwright-$(PLAYWRIGHT_VERSION)
