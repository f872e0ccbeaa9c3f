# The store service: its compiled-in migrations, and zstd for replays.
PACKAGES += libzstd
$(BUILD)/obj/services/store/schema.o: $(wildcard services/store/migrations/*.sql)
