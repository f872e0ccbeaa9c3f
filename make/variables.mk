# The name of every TICKSTONE_* variable that anything reads, for the warning of common/service/variables.c.
VARIABLE_NAMES := $(GENERATED)/variable_names.h
GENERATED_HEADERS += $(VARIABLE_NAMES)

SETTINGS_SOURCES := $(shell grep -rlE 'SETTING_[A-Z]+[^A-Z_]' --include='*.c' common services clients/cli)
# These name their variables in full: in a string, or for compose and the shell after a dollar sign.
OTHER_READERS := $(shell grep -rlE '("|[$$][{]?)TICKSTONE_[A-Z]' --include='*.c' --include='*.py' --include='*.sh' \
	--include='*.yml' --include='*.yaml' --include='*.service' common services clients deploy \
	$(wildcard docker-compose.yml examples))

# After the preprocessor, every row of settings has the same form, whatever macro wrote it.
$(GENERATED)/variables/%.txt: %.c common/service/settings.h | $$(filter-out $(VARIABLE_NAMES),$$(GENERATED_HEADERS))
	@mkdir -p $(@D)
	$(QUIET)$(CC) $(PREPROCESS) -E -P $< -o $@.i
	$(QUIET)tr '\n' ' ' <$@.i | grep -oE '"[a-z0-9%-]+"[^"{}]*, SETTING_KIND_[A-Z]+' \
		| sed -E 's/%s/*/; s/^"([^"]+)".*_SECRET$$/\1\n\1-file/; s/^"([^"]+)".*/\1/' | tr 'a-z-' 'A-Z_' >$@
	$(QUIET)rm $@.i

$(GENERATED)/variables/all.txt: $(SETTINGS_SOURCES:%.c=$(GENERATED)/variables/%.txt) $(OTHER_READERS)
	$(QUIET){ cat $(filter %.txt,$^); \
		grep -ohE '("|[$$][{]?)TICKSTONE_[A-Z0-9_]*[A-Z0-9]\b' $(OTHER_READERS) | sed 's/.*TICKSTONE_//'; } \
		| LC_ALL=C sort -u | sed 's/.*/"&",/' >$@
	$(QUIET)install -C -m 644 $@ $(VARIABLE_NAMES)
$(VARIABLE_NAMES): $(GENERATED)/variables/all.txt ;
