# The reader of calc's questions belongs to the command, so no archive holds it.
$(BUILD)/bin/fuzz-calc: $(BUILD)/obj/tests/fuzz/calc.o $(BUILD)/obj/clients/cli/calc_question.o $(COMMON)
	$(link_program)
