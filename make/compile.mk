# How C and protobuf sources become libraries and programs. SANITIZE=1 builds a second tree, with
# AddressSanitizer and UBSan, in build/sanitize.
VERSION := $(shell cat VERSION)
ifeq ($(SANITIZE),1)
BUILD ?= build/sanitize
CFLAGS ?= -O1 -g1 -fno-omit-frame-pointer
INSTRUMENT := -fsanitize=address,undefined -fno-sanitize-recover=all
else
BUILD ?= build
# Link-time optimisation makes a link slow, so objects suit either kind, and a target asks for it by
# `LINK_TIME = $(WHOLE_PROGRAM)`.
ifeq ($(origin CFLAGS)$(shell $(CC) -v 2>&1 | grep -c '^gcc'),undefined1)
CFLAGS := -O2 -g1 -flto -ffat-lto-objects
LINK_TIME = -fno-lto
WHOLE_PROGRAM := -flto=auto
HOT_FOLDERS := common/game common/match common/tactics clients/python
$(foreach folder,$(HOT_FOLDERS),$(BUILD)/obj/$(folder)/%.o): CFLAGS += -O3
endif
CFLAGS ?= -O2 -g1
endif
GENERATED := build/generated
# `make V=1` shows each command.
QUIET := $(if $(V),,@)

PACKAGES := libzmq libprotobuf-c libpq libcurl jansson yaml-0.1 libuv libwebsockets libsodium libutf8proc openssl libzstd zlib expat
WARNINGS := -Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes -Wvla -Werror
# Expanded at first use, since the packages may be installed earlier in the same run.
PACKAGE_CFLAGS = $(eval PACKAGE_CFLAGS := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES))))$(PACKAGE_CFLAGS)
PACKAGE_LIBS = $(eval PACKAGE_LIBS := $(shell pkg-config --libs $(PACKAGES)))$(PACKAGE_LIBS)
PREPROCESS = -std=c17 -D_GNU_SOURCE -DTICKSTONE_VERSION='"$(VERSION)"' -Icommon -I. -I$(GENERATED) \
	$(PACKAGE_CFLAGS) $(CPPFLAGS)
COMPILE = $(CC) $(PREPROCESS) $(WARNINGS) $(CFLAGS) $(INSTRUMENT) -fPIC -fno-semantic-interposition \
	-fstack-protector-strong -MMD -MP
LINK = $(CC) $(CFLAGS) $(INSTRUMENT) $(LINK_TIME) $(LDFLAGS) -Wl,--as-needed -Wl,-z,relro,-z,now
# http-parser has no pkg-config file.
LINK_LIBS = $(PACKAGE_LIBS) -lhttp_parser -lm -pthread

# $(call objects,FOLDER): an object for each C file in FOLDER and one level below.
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard $(1)/*.c $(1)/*/*.c))

PROTOS := $(shell find proto -name '*.proto' 2>/dev/null)
PROTO_SOURCES := $(PROTOS:proto/%.proto=$(GENERATED)/%.pb-c.c)
PROTO_OBJECTS := $(PROTOS:proto/%.proto=$(BUILD)/obj/generated/%.o)
PROTO_STAMP := $(GENERATED)/stamp

# The schema stays free of C options, so that any language can use it as it is. They are added to a copy:
# public messages become Pb__*, bus messages Bus__*, and strings const. Only changed files are replaced.
$(PROTO_STAMP): $(PROTOS)
	@echo "  PROTO"
	$(QUIET)rm -rf $(GENERATED)/scratch && mkdir -p $(GENERATED)/scratch/out
	$(QUIET)for file in $(PROTOS:proto/%=%); do \
		case $$file in */bus/*) prefix=Bus;; *) prefix=Pb;; esac; \
		install -D -m 644 proto/$$file $(GENERATED)/scratch/$$file; \
		printf 'import "protobuf-c/protobuf-c.proto";\noption (pb_c_file) = {c_package: "%s" const_strings: true};\n' \
			$$prefix >>$(GENERATED)/scratch/$$file; \
	done
	$(QUIET)$(if $(PROTOS),protoc -I$(GENERATED)/scratch -I/usr/include --c_out=$(GENERATED)/scratch/out $(PROTOS:proto/%=%))
	$(QUIET)cd $(GENERATED)/scratch/out && for file in $$(find . -type f); do \
		sed -i '/protobuf-c.pb-c.h/d' $$file; install -C -D -m 644 $$file ../../$$file; \
	done
	$(QUIET)rm -rf $(GENERATED)/scratch && touch $@
$(GENERATED)/%.pb-c.c $(GENERATED)/%.pb-c.h: $(PROTO_STAMP) ;

$(BUILD)/obj/generated/%.o: $(GENERATED)/%.pb-c.c
	@mkdir -p $(@D)
	$(QUIET)$(COMPILE) -w -fno-sanitize=all -c $< -o $@

# Another makefile adds to GENERATED_HEADERS what must exist before any source is compiled or linted.
GENERATED_HEADERS += $(PROTO_STAMP)
$(BUILD)/obj/%.o: %.c VERSION | $$(GENERATED_HEADERS)
	@mkdir -p $(@D)
	@echo "  CC    $<"
	$(QUIET)$(COMPILE) -c $< -o $@

# The store service has its migrations compiled in.
$(BUILD)/obj/services/store/database/schema.o: $(wildcard services/store/migrations/*.sql)

# All of common/ and the generated code. A program takes from the archive only what it calls.
COMMON := $(BUILD)/lib/libcommon.a
$(COMMON): $(foreach module,$(wildcard common/*),$(call objects,$(module))) $(PROTO_OBJECTS)
	@mkdir -p $(@D)
	$(QUIET)rm -f $@ && $(AR) qcsT $@ $^

# A service without its main(), for the program and for tests that drive its logic.
$(BUILD)/lib/libservice-%.a: $$(filter-out $(BUILD)/obj/services/$$*/main.o,$$(call objects,services/$$*))
	@mkdir -p $(@D)
	$(QUIET)rm -f $@ && $(AR) qcsT $@ $^

define link_program
@mkdir -p $(@D)
@echo "  LINK  $@"
$(QUIET)$(LINK) $(filter %.o %.a,$^) $(LINK_LIBS) -o $@
endef

SERVICES := $(patsubst services/%/main.c,%,$(wildcard services/*/main.c))
PROGRAMS := $(if $(wildcard clients/cli/main.c),$(BUILD)/bin/tickstone) $(SERVICES:%=$(BUILD)/bin/tickstone-%)

$(BUILD)/bin/tickstone-tick $(BUILD)/tests/bench-tick: LINK_TIME = $(WHOLE_PROGRAM)
$(BUILD)/bin/tickstone-%: $(BUILD)/obj/services/%/main.o $(BUILD)/lib/libservice-%.a $(COMMON)
	$(link_program)

$(BUILD)/bin/tickstone: $(call objects,clients/cli) $(COMMON)
	$(link_program)

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
