/* The simulator's content: everything is a few steps from everything else, and timers run out within a run.
 */
#include "content/load.h"
#include "tests/sim/sim.h"

static const char OVERLAY[] =
    "rules:\n"
    "  items: {droppedLastsTicks: 40}\n"
    "  npcs: {dropOwnedTicks: 8, dropLastsTicks: 40, respawnTicks: 6}\n"
    "  death: {graveTicks: 60, graveSpillTicks: 25, wildernessOwnedTicks: 8, wildernessLastsTicks: 30}\n"
    "  duels: {challengeTicks: 8, negotiationTicks: 15, countdownTicks: 2, limitTicks: 25, disconnectTicks: "
    "8,\n"
    "          announcementTicks: 2, resultTicks: 2}\n"
    "areas:\n"
    "  - {id: sim_town, name: Town, safeZone: true, bounds: [-4, -4, 3, 3],\n"
    "     npcs: [[bank_clerk, [2, -2]], {id: shopkeeper, position: [-2, -2], storeId: general_store}]}\n"
    "  - {id: sim_field, name: Field, bounds: [4, -4, 11, 3], mobSpawns: [[goblin, [8, 0], 2, 2]]}\n"
    "  - {id: sim_wilderness, name: Wilderness, pvpEnabled: true, bounds: [-4, 4, 11, 11]}\n";

/* An overlay can only add areas, so the shipped ones are taken out of its bundle. */
static const content *without_shipped_areas(const content *whole, symbols *table, problem *why)
{
    size_t size;
    const char *text = content_bundle(whole, &size);
    json_t *bundle = json_loadb(text, size, 0, NULL);
    json_t *areas = json_object_get(bundle, "areas");
    for (size_t i = json_array_size(areas); i-- > 0;)
        if (strncmp(json_string_value(json_object_get(json_array_get(areas, i), "id")), "sim_", 4) != 0)
            json_array_remove(areas, i);
    char *smaller = json_dumps(bundle, JSON_COMPACT);
    const content *c = content_from_bundle(table, smaller, strlen(smaller), why);
    free(smaller);
    json_decref(bundle);
    return c;
}

const content *sim_content(symbols *table, problem *why)
{
    content_report report = {0};
    const content *shipped = content_load_shipped(table, NULL, 0, &report);
    const content *whole = shipped ? content_overlay(shipped, OVERLAY, &report) : NULL;
    const content *c = whole ? without_shipped_areas(whole, table, why) : NULL;
    buffer faults = {0};
    content_report_write(&report, false, &faults);
    if (!whole)
        problem_set(why, "%s", buffer_text(&faults));
    buffer_free(&faults);
    content_release(shipped);
    content_release(whole);
    content_report_free(&report);
    return c;
}
