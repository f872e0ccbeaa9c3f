/* The tick service: one world's live state. */
#include "services/tick/defaults.h"
#include "services/tick/heap.h"
#include "services/tick/host.h"
#include "services/tick/inputs/inputs.h"
#include "services/tick/views/views.h"

enum {
    LEASE_TICKS_MIN = 4,       /* the lease is renewed by each batch, so it has to outlast a few ticks */
    AUTOMATIC_THREADS_MAX = 8, /* the world's step is serial, so more would gain little */
};

typedef struct {
    int64_t tick_ms, lease_ms, max_players, max_spectators, max_fights, uncommitted_ticks, commands_per_tick,
        view_tiles, zone_crowd, link_grace_ms, presence_ms, threads;
} options;

static const setting SETTINGS[] = {
    SETTING_INTEGER(options, tick_ms, "tick-ms", AS_TEXT(DEFAULT_TICK_MS), 1, 60000, "Length of a tick"),
    SETTING_INTEGER(options, lease_ms, "lease-ms", AS_TEXT(DEFAULT_LEASE_MS), 100, 600000,
                    "How long after its last commit another process may take the world; at least four ticks"),
    SETTING_INTEGER(options, max_players, "max-players", AS_TEXT(DEFAULT_MAX_PLAYERS), 1, 1000000,
                    "Most players in the world"),
    SETTING_INTEGER(options, max_spectators, "max-world-spectators", AS_TEXT(DEFAULT_MAX_SPECTATORS), 1,
                    1000000, "Most spectators of the world, over all gateways"),
    SETTING_INTEGER(options, max_fights, "max-fights", AS_TEXT(DEFAULT_MAX_FIGHTS), 1, 100000,
                    "Most duels that run at once; more wait in line"),
    SETTING_INTEGER(options, uncommitted_ticks, "uncommitted-ticks", AS_TEXT(DEFAULT_UNCOMMITTED_TICKS), 1,
                    10000, "The world pauses when this many ticks are not in the database"),
    SETTING_INTEGER(options, commands_per_tick, "commands-per-tick", AS_TEXT(DEFAULT_COMMANDS_PER_TICK), 1,
                    COMMANDS_PER_TICK_MAX, "Most commands of one player in one tick"),
    SETTING_INTEGER(options, view_tiles, "view-tiles", AS_TEXT(DEFAULT_VIEW_TILES), VIEW_TILES_MIN,
                    VIEW_TILES_MAX, "How far a player sees, at least"),
    SETTING_INTEGER(options, zone_crowd, "zone-crowd", AS_TEXT(DEFAULT_ZONE_CROWD), 2, 1000,
                    "Most players that an 8x8 zone shows"),
    SETTING_INTEGER(options, link_grace_ms, "link-grace-ms", AS_TEXT(DEFAULT_LINK_GRACE_MS), 0, 600000,
                    "How long a player whose connection broke still counts as connected"),
    SETTING_INTEGER(options, presence_ms, "presence-ms", AS_TEXT(DEFAULT_PRESENCE_MS), 100, 3600000,
                    "How long an HTTP call keeps its player connected"),
    SETTING_INTEGER(options, threads, "threads", "0", 0, WORKERS_MAX_THREADS,
                    "Threads that share a tick's views, frames and fights; 0 for one a processor, up to 8"),
};

static const service_spec SPEC = {
    .role = "tick",
    .summary = "Runs one world: movement, combat, NPCs, items, deaths and duels.",
    .settings = SETTINGS,
    .setting_count = COUNT_OF(SETTINGS),
    .listens = true,
    .per_world = true,
};

int main(int argc, char **argv)
{
    heap_prefer_huge_pages();
    options o = {0};
    service *s = service_new(&SPEC, &o, argc, argv);
    if (o.threads == 0)
        o.threads = LESSER(workers_processor_count(), AUTOMATIC_THREADS_MAX);
    host *h =
        host_new(s, (core_options){.tick_ms = (uint32_t)o.tick_ms,
                                   .lease_ms = (uint32_t)GREATER(o.lease_ms, LEASE_TICKS_MIN * o.tick_ms),
                                   .max_players = (uint32_t)o.max_players,
                                   .max_spectators = (uint32_t)o.max_spectators,
                                   .max_fights = (uint32_t)o.max_fights,
                                   .uncommitted_ticks = (uint32_t)o.uncommitted_ticks,
                                   .commands_per_tick = (uint32_t)o.commands_per_tick,
                                   .view_tiles = (uint32_t)o.view_tiles,
                                   .zone_crowd = (uint32_t)o.zone_crowd,
                                   .link_grace_ms = (uint32_t)o.link_grace_ms,
                                   .presence_ms = (uint32_t)o.presence_ms,
                                   .threads = (uint32_t)o.threads});
    service_hooks hooks = host_hooks(h);
    service_run(s, &hooks);
    host_free(h);
    return service_finish(s);
}
