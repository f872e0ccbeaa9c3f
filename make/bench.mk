# One program for each folder of tests/bench. `make bench-route` builds and runs tests/bench/route.
BENCH_FOLDERS := $(patsubst tests/bench/%/main.c,%,$(wildcard tests/bench/*/main.c))

$(BUILD)/tests/bench-%: $$(call objects,tests/bench/$$*) \
		$$(if $$(wildcard services/$$*),$(BUILD)/lib/libservice-$$*.a) $(COMMON)
	$(link_program)

.PHONY: bench
bench: $(BENCH_FOLDERS:%=$(BUILD)/tests/bench-%) ## Run the benchmarks, one after another
	$(QUIET)for program in $^; do echo "== $$program"; $$program || exit; done

bench-%: $(BUILD)/tests/bench-%
	$(QUIET)$< $(ARGS)
