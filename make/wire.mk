# The field numbers of each proto/NAME.proto as C constants, in NAME.fields.h. See common/protocol/wire.h.
FIELD_HEADERS := $(PROTOS:proto/%.proto=$(GENERATED)/%.fields.h)
GENERATED_HEADERS += $(FIELD_HEADERS)

$(FIELD_HEADERS): $(GENERATED)/%.fields.h: proto/%.proto make/field-numbers.awk
	@mkdir -p $(@D)
	$(QUIET)awk -f make/field-numbers.awk $< >$@
