# Playwright, for the browser tests. It drives the system's Chromium, so no browser is downloaded.
PLAYWRIGHT_VERSION := 1.66.1
WEB_VENV := build/web/venv

$(WEB_VENV)/playwright-$(PLAYWRIGHT_VERSION):
	@echo "  PIP   playwright"
	$(QUIET)$(PYTHON) -m venv $(WEB_VENV)
	$(QUIET)$(WEB_VENV)/bin/pip install --quiet playwright==$(PLAYWRIGHT_VERSION)
	@touch $@

TEST_PREREQUISITES += $(WEB_VENV)/playwright-$(PLAYWRIGHT_VERSION)
