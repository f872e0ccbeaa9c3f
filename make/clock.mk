# The library by which the system tests hold a program's clock. It has no sanitizer, so any program can load it.
TEST_PREREQUISITES += build/tests/clock.so

build/tests/clock.so: tests/system/support/clock.c
	@mkdir -p $(@D)
	@echo "  CC    $<"
	$(QUIET)$(CC) -std=c17 -D_GNU_SOURCE $(WARNINGS) -O1 -shared -fPIC $< -o $@
