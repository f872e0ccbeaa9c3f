# `make test`. Another makefile adds to TEST_TARGETS what is to be made after the unit tests, with SANITIZE=1.
.PHONY: test test-pages test-slow
test: ## Install what is missing, then run all but the browser's and the slowest tests under AddressSanitizer and UBSan
	$(QUIET)deploy/setup.sh test
	$(QUIET)$(MAKE) SANITIZE=1 all unit
	$(QUIET)for target in $(TEST_TARGETS) system; do $(MAKE) SANITIZE=1 $$target MARKS='not slow and not browser' || exit; done

# On the optimised programs, which leave the processor to the browser.
test-pages: ## Test the web pages in Chromium
	$(QUIET)deploy/setup.sh test
	$(QUIET)$(MAKE) SANITIZE= system MARKS=browser

test-slow: ## Run the slowest system tests: training, Schemathesis, and an install from git
	$(QUIET)deploy/setup.sh test
	$(QUIET)$(MAKE) SANITIZE= python-extras
	$(QUIET)$(MAKE) SANITIZE=1 system MARKS=slow
