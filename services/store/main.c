/* tickstone-store: the one service that talks to PostgreSQL. */
#include "services/store/store.h"

#include <libpq-fe.h>

static const setting SETTINGS[] = {
    SETTING_SECRET(store_options, database_url, "database-url", "URL",
                   "PostgreSQL 14 or later, as postgresql://USER:PASSWORD@HOST/DATABASE"),
    SETTING_INTEGER(store_options, accounts.token_days, "token-days", "30", 1, 3650,
                    "Days that a token lasts"),
    /* Over what one address gets through three gateways, so that a stranger cannot lock an owner out. */
    SETTING_INTEGER(store_options, accounts.login_attempts, "login-attempts", "200", 1, 1000000,
                    "Failed logins to one account, from all addresses, before it must wait"),
    SETTING_INTEGER(store_options, accounts.login_window_s, "login-window-s", "300", 1, 86400,
                    "Seconds over which failed logins count"),
    SETTING_INTEGER(store_options, accounts.password_memory_kib, "password-memory-kib", "19456", 8, 1 << 20,
                    "Memory for each new Argon2id hash"),
    SETTING_INTEGER(store_options, house_replay_days, "house-replay-days", "0", 0, 36500,
                    "Days to keep replays of duels between house agents; 0 for ever"),
    SETTING_INTEGER(store_options, item_history_days, "item-history-days", "90", 0, 36500,
                    "Days to keep item history; 0 for ever"),
    SETTING_INTEGER(store_options, matches.account_at_once, "max-matches-per-account", "500", 0, 100000,
                    "Matches at once for one account, its open invitations included"),
    SETTING_INTEGER(store_options, matches.account_hourly, "max-matches-per-account-hour", "50000", 0,
                    100000000, "Matches that one account may begin in an hour"),
    SETTING_INTEGER(store_options, matches.all_at_once, "max-matches", "10000", 0, 1000000,
                    "Matches and invitations at once, on all hosts"),
    SETTING_INTEGER(store_options, matches.all_hourly, "max-matches-per-hour", "500000", 0, 100000000,
                    "Matches that all accounts may make in an hour"),
    SETTING_INTEGER(store_options, matches.lease_ms, "match-lease-ms", "8000", 2000, 600000,
                    "Silence after which a host's matches are cancelled"),
    SETTING_INTEGER(store_options, unrated_replay_hours, "unrated-replay-hours", "72", 0, 876000,
                    "Hours to keep replays of unrated matches; 0 for ever"),
    SETTING_SWITCH(store_options, spare_idle_sessions, "spare-idle-sessions",
                   "Do not end a PostgreSQL session that sits idle with a lock that a commit needs"),
};

static const service_spec SPEC = {
    .role = "store",
    .summary = "Keeps accounts, characters, items, duels and ratings in PostgreSQL.",
    .settings = SETTINGS,
    .setting_count = COUNT_OF(SETTINGS),
    .listens = true,
};

/* libpq's own message would quote the URL, password and all. */
static bool is_database_url(const char *url)
{
    PQconninfoOption *parsed = PQconninfoParse(url, NULL);
    PQconninfoFree(parsed);
    return parsed != NULL;
}

int main(int argc, char **argv)
{
    store_options options = {0};
    service *s = service_new(&SPEC, &options, argc, argv);
    if (!options.database_url || !is_database_url(options.database_url)) {
        service_fail(
            s, "set --database-url or TICKSTONE_DATABASE_URL to postgresql://USER:PASSWORD@HOST/DATABASE");
        service_finish(s);
        return EXIT_USAGE;
    }
    store *st = store_new(s, &options);
    service_hooks hooks = store_hooks(st);
    service_run(s, &hooks);
    store_free(st);
    return service_finish(s);
}
