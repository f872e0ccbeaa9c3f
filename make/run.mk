.PHONY: run
run: ## Install what is missing, build, and start everything (ARGS="--port 8000" goes to `tickstone up`)
	$(QUIET)deploy/setup.sh run
	$(QUIET)$(MAKE) all
	$(QUIET)exec $(BUILD)/bin/tickstone up $(ARGS)
