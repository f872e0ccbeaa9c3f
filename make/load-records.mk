.PHONY: load-records
load-records: $(PROGRAMS) ## Queue 2,000 agents in one tick, and search 500,000 duels (ARGS="--agents 6000")
	$(QUIET)$(LOAD_PYTHON) tests/load/records.py $(ARGS)
