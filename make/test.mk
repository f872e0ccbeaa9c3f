# `make test`. Another makefile adds to TEST_TARGETS what is to be made after the unit tests, with SANITIZE=1.
.PHONY: test
test: ## Install what is missing, then run every test under AddressSanitizer and UBSan
	$(QUIET)deploy/setup.sh test
	$(QUIET)$(MAKE) SANITIZE=1 all unit
	$(QUIET)for target in $(TEST_TARGETS) system; do $(MAKE) SANITIZE=1 $$target || exit; done
