# The store service: its compiled-in migrations, and zstd for replays.
PACKAGES += libzstd
$(BUILD)/obj/services/store/schema.o: $(wildcard services/store/migrations/*.sql)

# The simulator runs the real tick core and the real keeper. See docs/durability.md.
$(BUILD)/tests/sim: $(call objects,tests/sim) $(BUILD)/lib/libservice-tick.a $(BUILD)/lib/libservice-store.a $(COMMON)
	$(link_program)

TEST_TARGETS += sim-short
.PHONY: sim sim-short chaos
sim: $(BUILD)/tests/sim ## Run 10,000 seeds of the simulator (or ARGS='--seed 7 --verbose')
	$(QUIET)$< $(or $(ARGS),--seeds 10000)

sim-short: $(BUILD)/tests/sim ## Run 100 seeds, and show that the simulator catches planted faults
	$(QUIET)$< --seeds 100 && $< --prove

chaos: ## Kill the real processes 200 times under busy players (or KILLS=20 SEED=7)
	$(QUIET)TICKSTONE_TEST_KILLS=$(or $(KILLS),200) TICKSTONE_TEST_SEED=$(SEED) \
		$(MAKE) system TEST_JOBS=0 FILES=test_chaos.py ARGS='-s -k survive'
