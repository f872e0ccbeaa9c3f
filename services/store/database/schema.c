#include "services/store/database/database.h"

#define EMBED(symbol, file)                                                                  \
    __asm__(".pushsection .rodata\n.global " #symbol "\n.hidden " #symbol "\n" #symbol ":\n" \
            ".incbin \"services/store/migrations/" file "\"\n.byte 0\n.popsection");         \
    extern const char symbol[] /* NOLINT(bugprone-macro-parentheses): it is a declarator */

EMBED(migration_first, "001_first.sql");
EMBED(migration_operator_views, "002_operator_views.sql");
EMBED(migration_timelines_and_names, "003_timelines_and_names.sql");
EMBED(migration_assets, "004_assets.sql");
EMBED(migration_item_history, "005_item_history.sql");
EMBED(migration_records, "006_records.sql");
EMBED(migration_matches, "007_matches.sql");
EMBED(migration_gifts_and_spawns, "008_gifts_and_spawns.sql");
EMBED(migration_account_care, "009_account_care.sql");
EMBED(migration_effects, "010_effects.sql");

static const char *const MIGRATIONS[] = {
    migration_first,   migration_operator_views,   migration_timelines_and_names,
    migration_assets,  migration_item_history,     migration_records,
    migration_matches, migration_gifts_and_spawns, migration_account_care,
    migration_effects,
};

uint32_t schema_version(void)
{
    return COUNT_OF(MIGRATIONS);
}

void schema_read_version(pipeline *s)
{
    pipeline_add(s, "SELECT max(version) FROM schema_migrations");
}

void schema_migrate(pipeline *s)
{
    pipeline_add(s, "SELECT " LOCK_MIGRATIONS);
    pipeline_add(s, "CREATE TABLE IF NOT EXISTS schema_migrations"
                    " (version integer PRIMARY KEY, applied_at timestamptz NOT NULL DEFAULT now())");
    for (size_t i = 0; i < COUNT_OF(MIGRATIONS); i++) {
        /* A pipeline takes one command at a time, and DO takes no parameters: settings carry them in. */
        pipeline_add(s, "SELECT length(set_config('tickstone.migration', $1, true)),"
                        " set_config('tickstone.version', $2, true)");
        pipeline_text(s, MIGRATIONS[i]);
        pipeline_integer(s, (int64_t)i + 1);
        pipeline_add(s, "DO $$ DECLARE wanted integer := current_setting('tickstone.version'); BEGIN"
                        " IF NOT EXISTS (SELECT FROM schema_migrations WHERE version >= wanted) THEN"
                        "  EXECUTE current_setting('tickstone.migration');"
                        "  INSERT INTO schema_migrations VALUES (wanted);"
                        " END IF; END $$");
    }
    schema_read_version(s);
}

uint32_t schema_found(const PGresult *version)
{
    return (uint32_t)cell_integer(version, 0, 0);
}
