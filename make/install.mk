# How Tickstone is started from this tree, and installed elsewhere.
.PHONY: run
run: ## Install what is missing, build, and start everything (ARGS="--port 8000" goes to `tickstone up`)
	$(QUIET)deploy/setup.sh run
	$(QUIET)$(MAKE) all
	$(QUIET)exec $(BUILD)/bin/tickstone up $(ARGS)

PREFIX ?= /usr/local
# share.c finds this folder from the programs' own, so an installed tree can be moved.
SHARE = $(DESTDIR)$(PREFIX)/share/tickstone
SHARED_FILES = VERSION $(shell find $(wildcard content templates clients/web schemas proto) -type f)

.PHONY: install uninstall
install: $(PROGRAMS) ## Install under PREFIX (default /usr/local) and DESTDIR
	$(QUIET)install -D -t "$(DESTDIR)$(PREFIX)/bin" $(PROGRAMS)
	$(QUIET)rm -rf "$(SHARE)"
	$(QUIET)for file in $(SHARED_FILES); do install -D -m 644 $$file "$(SHARE)/$$file" || exit; done
	@echo "Installed in $(DESTDIR)$(PREFIX). Start with: $(PREFIX)/bin/tickstone up"

uninstall: ## Remove what `make install` put under PREFIX and DESTDIR
	rm -f $(foreach program,$(notdir $(PROGRAMS)),"$(DESTDIR)$(PREFIX)/bin/$(program)")
	rm -rf "$(SHARE)"
