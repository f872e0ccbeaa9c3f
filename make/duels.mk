# The long form of a system test that `make test` runs with 50 duels.
.PHONY: soak
soak: ## Fight 1,000 scheduled duels while services are killed, and verify every replay (DUELS=1000)
	$(QUIET)TICKSTONE_TEST_DUELS=$(or $(DUELS),1000) $(MAKE) system TEST_JOBS=0 FILES=test_duel_soak.py ARGS=-s
