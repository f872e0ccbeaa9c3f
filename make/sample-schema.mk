# A schema with every kind of field, for the tests of the JSON mapping.
SAMPLE_SCHEMA := $(GENERATED)/tests/unit/service/sample.pb-c
$(SAMPLE_SCHEMA).c $(SAMPLE_SCHEMA).h &: tests/unit/service/sample.proto | $(PROTO_STAMP)
	$(QUIET)protoc --c_out=$(GENERATED) $<
$(call objects,tests/unit/service): $(SAMPLE_SCHEMA).h
$(BUILD)/tests/unit-service: $(BUILD)/obj/generated/tests/unit/service/sample.o
$(BUILD)/obj/tests/fuzz/message.o $(BUILD)/obj/tests/fuzz/message_json.o: $(SAMPLE_SCHEMA).h
$(BUILD)/bin/fuzz-message $(BUILD)/bin/fuzz-message_json: $(BUILD)/obj/generated/tests/unit/service/sample.o
