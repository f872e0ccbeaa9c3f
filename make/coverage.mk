# Which lines of the rules and of the tick service the tests reach. It builds a third tree, in build/coverage.
COVERED := common/game common/match services/tick
COVERAGE_TESTS ?= unit sim-short system

ifeq ($(BUILD),build/coverage)
$(foreach folder,$(COVERED),$(BUILD)/obj/$(folder)/%.o): INSTRUMENT = -O0 -fno-lto --coverage
LINK_LIBS += -lgcov
endif

.PHONY: coverage
coverage: ## List the lines of the game and the tick that no test reaches (quicker: COVERAGE_TESTS="unit sim-short")
	$(QUIET)deploy/setup.sh test coverage
	$(QUIET)mkdir -p build/coverage && find build/coverage -name '*.gcda' -delete
	$(QUIET)for target in $(COVERAGE_TESTS); do $(MAKE) BUILD=build/coverage $$target || exit; done
	$(QUIET)gcovr $(COVERED:%=--filter %/) --txt --html-details build/coverage/report.html build/coverage/obj
