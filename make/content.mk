.PHONY: schemas
schemas: $(BUILD)/bin/tickstone ## Write schemas/ again, after a change to the content format
	$(QUIET)$< content schema --out schemas
