# The files that are derived from content and from its format.
.PHONY: schemas
schemas: $(BUILD)/bin/tickstone ## Write schemas/ again, after a change to the content format
	$(QUIET)$< content schema --out schemas

# Keeps FOLDER/model-bounds.json in step with the GLB files under FOLDER/models, for each folder of CONTENT.
CONTENT ?= content
MODEL_BOUNDS := $(patsubst %/models/.,%/model-bounds.json,$(wildcard $(addsuffix /models/.,$(CONTENT))))

# The folders count as well as the files, so that removing a model is a change. The program is order-only: it
# may be built from the shipped content, and a new build of it changes no model.
$(MODEL_BOUNDS): %/model-bounds.json: $$(shell find -L $$*/models -type d -o -iname '*.glb' | sed 's/ /\\ /g') \
		| $(BUILD)/bin/tickstone
	@echo "  BOUND $@"
	$(QUIET)$(BUILD)/bin/tickstone bounds $*/models >$@.new || { rm -f $@.new; exit 1; }
	$(QUIET)mv $@.new $@

.PHONY: models
all: models
models: $(MODEL_BOUNDS) ## Measure the models of content folders again if they changed (CONTENT="DIR...")
