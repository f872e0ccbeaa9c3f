# The route tests count allocations. Wrapping at the link works under AddressSanitizer too.
$(BUILD)/tests/unit-grid: LINK_LIBS += $(addprefix -Xlinker --wrap=,malloc calloc realloc reallocarray aligned_alloc)
