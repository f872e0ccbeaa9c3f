# One Check program for each folder of tests/unit. A folder named after a service links that service.
UNIT_FOLDERS := $(filter-out support,$(notdir $(wildcard tests/unit/*)))
UNIT_SUPPORT := $(BUILD)/lib/libunit-support.a

$(UNIT_SUPPORT): $(call objects,tests/unit/support)
	@mkdir -p $(@D)
	$(QUIET)rm -f $@ && $(AR) qcsT $@ $^

$(BUILD)/tests/unit-%: LINK_LIBS += $(shell pkg-config --libs check)
$(BUILD)/tests/unit-%: $$(call objects,tests/unit/$$*) $(UNIT_SUPPORT) \
		$$(if $$(wildcard services/$$*),$(BUILD)/lib/libservice-$$*.a) $(COMMON)
	$(link_program)

# The route tests count allocations. Wrapping at the link works under AddressSanitizer too.
$(BUILD)/tests/unit-grid: LINK_LIBS += $(addprefix -Xlinker --wrap=,malloc calloc realloc reallocarray aligned_alloc)

.PHONY: unit
unit: $(UNIT_FOLDERS:%=unit-%) ## Run the unit tests (one folder: make unit-grid; one suite: CK_RUN_SUITE=name)

unit-%: $(BUILD)/tests/unit-%
	$(QUIET)$<
