# The fixtures that hold later versions to earlier ones. See docs/compatibility.md.
.PHONY: record-compatibility
record-compatibility: ## Record this version's fixtures in tests/compatibility
	$(QUIET)$(MAKE) system FILES=record_compatibility.py

# FILE is buf's strictest set of rules. It also keeps the names that generated code has.
lint-breaking:
	$(QUIET)for image in tests/compatibility/*/protocol.binpb; do \
		$(CONDA_TOOL) buf breaking proto --against $$image \
			--config '{"version":"v2","modules":[{"path":"proto"}],"breaking":{"use":["FILE"]}}' || exit; \
	done
