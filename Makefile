# `make help` lists the targets. Sources are found by folder, so a new file needs no entry here.
.DEFAULT_GOAL := all
MAKEFLAGS += --no-builtin-rules --no-print-directory
ifeq ($(MAKELEVEL)$(filter -j%,$(MAKEFLAGS)),0)
MAKEFLAGS += -j$(shell nproc)
endif
.DELETE_ON_ERROR:
.SECONDARY:
.SECONDEXPANSION:

include make/compile.mk
include $(filter-out make/compile.mk,$(wildcard make/*.mk))

.PHONY: all clean help
all: $(PROGRAMS) ## Build the tickstone command and the five services

clean: ## Remove everything that was built
	rm -rf build

help: ## List these targets
	@grep -hE '^[a-z-]+:.*## ' $(MAKEFILE_LIST) | sed -E 's/:.*## /\t/' | sort | expand -t 22
