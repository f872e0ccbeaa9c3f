/* The simulator's content: everything is a few steps from everything else, and timers run out within a run.
 * Its editions differ in the rules that a publish can change under a player's feet. */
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
    "starter: {worn: [bronze_sword, bronze_kiteshield, cape],\n"
    "          carried: [shortbow, [bronze_arrow, 50], [air_rune, 25], [mind_rune, 25], [shrimp, 3], bones,\n"
    "                    [coins, 25], brew_2]}\n"
    "items:\n"
    "  - {id: brew_1, name: Brew, effects: [{type: boost, stats: [constitution], amount: 4}]}\n"
    "  - {id: brew_2, extends: brew_1, leaves: brew_1}\n"
    "  - {id: bronze_sword, extends: bronze_sword, special: {energy: 10, effects: [{type: freeze, ticks: "
    "3}]}}\n"
    "spells: [{id: spite, name: Spite, onSelf: true, runes: [mind_rune], effects: [{type: reflect, amount: "
    "1}]}]\n"
    "npcs:\n"
    "  - {id: hermit, name: Hermit, movement: {type: stationary}, dialogue: {nodes: [{id: hi, text: Hi,\n"
    "     responses: [{text: Gift, nextNodeId: hi, give: [" GIFT "]},\n"
    "                 {text: Swap, nextNodeId: hi, take: [bones], give: [[coins, 2], trout]},\n"
    "                 {text: Ferry, take: [coins], teleport: [33, 3]}]}]}}\n"
    "areas:\n"
    "  - {id: sim_cave, name: Cave, bounds: [30, 0, 34, 4], itemSpawns: [[bones, [31, 3], 1, 30]],\n"
    "     portals: [[ladder, [32, 2], [-3, 3], true], [portal, [6, 10], [31, 1]]]}\n"
    "  - {id: sim_town, name: Town, safeZone: true, bounds: [-4, -4, 3, 3],\n"
    "     itemSpawns: [[coins, [1, 1], 5, 30]],\n"
    "     npcs: [[bank_clerk, [2, -2]], {id: shopkeeper, position: [-2, -2], storeId: general_store},\n"
    "            [hermit, [0, 2]]]}\n"
    "  - {id: sim_field, name: Field, bounds: [4, -4, 11, 3], mobSpawns: [[goblin, [8, 0], 2, 2]]}\n"
    "  - {id: sim_wilderness, name: Wilderness, pvpEnabled: true, bounds: [-4, 4, 11, 11]}\n";

/* Each later edition is the first with one of these over it. */
static const char *const CHANGES[EDITIONS - 1] = {
    "starter: {worn: [bronze_sword, cape]}\n"
    "items: [{id: bronze_sword, extends: bronze_sword, twoHanded: true},\n"
    "        {id: cape, extends: cape, equipSlot: amulet}]\n",

    "items: [{id: bronze_arrow, extends: bronze_arrow, tradeable: false},\n"
    "        {id: shortbow, extends: shortbow, tradeable: false},\n"
    "        {id: shrimp, extends: shrimp, tradeable: false, stackable: true},\n"
    "        {id: lobster, extends: lobster, stackable: true}]\n",

    "rules: {ruleSet: osrs, items: {inventorySlots: 20, bankSlots: 2}}\n"
    "kitSets: [{id: pvp, remove: true}]\n",

    /* Water where players stand, no shopkeeper, no way to the cave, and the wilderness in the field's place.
     */
    "areas:\n"
    "  - {id: sim_town, extends: sim_town, terrain: [[water, [-4, -4, 3, -2]]], npcs: [[bank_clerk, [2, "
    "2]]]}\n"
    "  - {id: sim_cave, extends: sim_cave, portals: []}\n"
    "  - {id: sim_field, extends: sim_field, pvpEnabled: true, terrain: [[rock, [6, -1, 6, 3]]],\n"
    "     mobSpawns: [[giant_rat, [9, -2]], [goblin, [9, 2]]]}\n"
    "  - {id: sim_wilderness, extends: sim_wilderness, bounds: [-4, 4, 11, 8]}\n",

    /* One arena is left, and it has moved. */
    "arenas: [{arenaId: 1, center: [-20, -70], size: [12, 12]}, {arenaId: 2, remove: true},\n"
    "         {arenaId: 3, remove: true}, {arenaId: 4, remove: true}, {arenaId: 5, remove: true},\n"
    "         {arenaId: 6, remove: true}]\n"
    "items: [{id: bones, extends: bones, stackable: true}]\n",
};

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

bool editions_load(editions *all, problem *why)
{
    all->symbols = symbols_new();
    content_report report = {0};
    const content *shipped = content_load_shipped(all->symbols, NULL, 0, &report);
    const content *whole = shipped ? content_overlay(shipped, OVERLAY, &report) : NULL;
    bool loaded = whole && (all->each[0] = without_shipped_areas(whole, all->symbols, why));
    for (size_t i = 1; loaded && i < EDITIONS; i++)
        loaded = (all->each[i] = content_overlay(all->each[0], CHANGES[i - 1], &report));
    buffer faults = {0};
    content_report_write(&report, false, &faults);
    if (!loaded && faults.size)
        problem_set(why, "%s", buffer_text(&faults));
    buffer_free(&faults);
    content_release(shipped);
    content_release(whole);
    content_report_free(&report);
    return loaded;
}

void editions_free(editions *all)
{
    for (size_t i = 0; i < EDITIONS; i++)
        content_release(all->each[i]);
    if (all->symbols)
        symbols_free(all->symbols);
}
