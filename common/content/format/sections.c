/* The sections of a bundle, the files that fill them, and the fields that many share. */
#include "content/format/field.h"

#include <string.h>

const field position_fields[] = {
    {"x", COORDINATE, AT(tile, x), REQUIRED, .help = "East."},
    {"z", COORDINATE, AT(tile, z), REQUIRED, .help = "North."},
    {0},
};

const field bounds_fields[] = {
    {"minX", COORDINATE, AT(rect, min_x), REQUIRED},
    {"minZ", COORDINATE, AT(rect, min_z), REQUIRED},
    {"maxX", COORDINATE, AT(rect, max_x), REQUIRED, .help = "Inclusive."},
    {"maxZ", COORDINATE, AT(rect, max_z), REQUIRED, .help = "Inclusive."},
    {0},
};

const field amount_fields[] = {
    {"item", .aliases = "itemId runeId", ID_IN(SECTION_ITEMS), AT(item_amount, item), REQUIRED},
    {"quantity", WHOLE(1, INT32_MAX), AT(item_amount, quantity), .fallback = 1},
    {0},
};

/* After the first two, each is a kind of file. */
const char *const shipped_part_names[] = {
    "all",         "none",    "agents",   "combat-spells", "duel-arenas",
    "gathering",   "items",   "kits",     "npcs",          "prayers",
    "rules",       "starter", "stations", "stores",        "tier-requirements",
    "world-areas", NULL};

const field game_fields[] = {
    {"name", NAME, .help = "What the pages call the game."},
    {"shippedContent", CHOICES(shipped_part_names), BRIEF,
     .help = "The kinds of shipped file that lie under the folders; all if absent. The rules and their "
             "currency always do."},
    {0},
};

const section sections[SECTION_COUNT] = {
    [SECTION_RULES] = {"rules", .entry = {HERE, GROUP(rules_fields)}},
    [SECTION_TIERS] = {"tiers", .folded = true, .entry = {GROUP(tier_fields)}},
    [SECTION_MODELS] = {"models", .noun = "model", .limit = 20000, .folded = true,
                        .entry = {GROUP(model_fields), .unused = "id bounds footprint"}},
    [SECTION_ARROWS] = {"arrows", .noun = "arrow", .limit = 1000, .folded = true,
                        .entry = {GROUP(arrow_fields), .unused = "name"}},
    [SECTION_STAVES] = {"elementalStaves", .noun = "staff", .limit = 1000, .folded = true,
                        .entry = {GROUP(staff_fields)}},
    [SECTION_ABILITIES] = {"abilities", .noun = "ability", .limit = 1000, .sparse = true,
                           .entry = {HERE, GROUP(ability_fields)}},
    [SECTION_ITEMS] = {"items", .noun = "item", .limit = 20500,
                       .entry = {HERE, GROUP(item_fields),
                                 .unused = "maxStackSize weight rarity inventoryActions tool equipable"}},
    [SECTION_SPELLS] = {"spells", .noun = "spell", .limit = 1100, .entry = {HERE, GROUP(spell_fields)}},
    [SECTION_PRAYERS] = {"prayers", .noun = "prayer", .limit = PRAYERS_MAX,
                         .entry = {HERE, GROUP(prayer_fields), .unused = "icon category"}},
    [SECTION_STORES] = {"stores", .noun = "store", .limit = 1010, .separable = "items",
                        .entry = {HERE, GROUP(store_fields), .unused = "location"}},
    [SECTION_NPCS] = {"npcs", .noun = "NPC", .limit = 10100,
                      .separable = "table always common uncommon rare veryRare",
                      .entry = {HERE, GROUP(npc_fields), .respelled = "aggression plugin_id",
                                .unused = "faction spawnBiomes behavior"}},
    [SECTION_STATIONS] = {"stations", .noun = "station", .limit = 2010,
                          .entry = {HERE, GROUP(station_fields),
                                    .unused =
                                        "modelYOffset flattenGround flattenPadding flattenBlendRadius"}},
    [SECTION_RESOURCES] =
        {"resources", "trees rocks spots", "resource", 2000,
         .entry = {HERE, GROUP(resource_fields),
                   .unused = "depletedModelPath depletedScale harvestSkill toolRequired secondaryRequired "
                             "levelRequired baseCycleTicks depleteChance harvestYield"}},
    [SECTION_KIT_SETS] = {"kitSets", .noun = "kit set", .limit = 110, .entry = {HERE, GROUP(kit_set_fields)}},
    [SECTION_TAUNTS] = {"taunts", .entry = {HERE, TAUNTS, REQUIRED}},
    [SECTION_AGENTS] = {"agents", .noun = "agent", .limit = 256,
                        .entry = {HERE, GROUP(agent_fields), .respelled = "bio style"}},
    [SECTION_WORLD] = {"world", .entry = {GROUP(world_fields), .unused = "version seed towns roads pois"}},
    [SECTION_MAPS] = {"maps", .noun = "map", .limit = 1000, .entry = {HERE, GROUP(map_fields)}},
    [SECTION_AREAS] = {"areas", .noun = "area", .limit = 1010,
                       .separable = "stations resources npcs mobSpawns portals itemSpawns",
                       .entry = {HERE, GROUP(area_fields), .unused = "difficultyLevel fishing"}},
    [SECTION_ARENAS] = {"arenas", .noun = "arena", .limit = 64,
                        .entry = {HERE, GROUP(arena_fields), .respelled = "bounds",
                                  .unused = "trapdoorPositions forfeitPillarPositions"}},
    [SECTION_LOBBY] = {"lobby", .entry = {HERE, GROUP(hall_fields)}},
    [SECTION_HOSPITAL] = {"hospital", .entry = {HERE, GROUP(hall_fields)}},
    [SECTION_STARTER] = {"starter", .entry = {HERE, GROUP(starter_fields)},
                         .separable = "worn carried banked"},
    [SECTION_GAME] = {"game", .entry = {GROUP(game_fields)}},
};

const file_kind file_kinds[] = {
    {"abilities", LAYOUT_GROUPED, .sections = {SECTION_ABILITIES}, .later = true},
    {"agents", .sections = {SECTION_AGENTS, SECTION_TAUNTS}},
    {"ammunition", .sections = {SECTION_ARROWS}},
    {"combat-spells", LAYOUT_GROUPED, {SECTION_SPELLS}, .group_key = "tier"},
    {"duel-arenas", .sections = {SECTION_ARENAS, SECTION_LOBBY, SECTION_HOSPITAL},
     .unused = "constants schemaVersion runtimeSource layout"},
    {"game", LAYOUT_SINGLE, .sections = {SECTION_GAME}, .later = true},
    {"gathering", .sections = {SECTION_RESOURCES}},
    {"items", .sections = {SECTION_ITEMS}},
    {"kits", .sections = {SECTION_KIT_SETS}},
    {"maps", LAYOUT_SINGLE, .sections = {SECTION_MAPS}},
    {"model-bounds", .sections = {SECTION_MODELS}, .unused = "generatedAt tileSize"},
    {"npcs", .sections = {SECTION_NPCS}},
    {"prayers", .sections = {SECTION_PRAYERS}},
    {"rules", LAYOUT_SINGLE, .sections = {SECTION_RULES}},
    {"runes", .sections = {SECTION_STAVES}, .unused = "runes"},
    {"starter", LAYOUT_SINGLE, .sections = {SECTION_STARTER}},
    {"stations", .sections = {SECTION_STATIONS}},
    {"stores", .sections = {SECTION_STORES}},
    {"tier-requirements", LAYOUT_SINGLE, .sections = {SECTION_TIERS}},
    {"world-areas", LAYOUT_GROUPED, .sections = {SECTION_AREAS}},
    {"world-config", LAYOUT_SINGLE, .sections = {SECTION_WORLD}},
    {0},
};

const file_kind *file_kind_of(const char *path)
{
    char name[SYMBOL_NAME_MAX] = "";
    memcpy(name, path, LESSER(strcspn(path, "./"), sizeof name - 1));
    for (const file_kind *kind = file_kinds; kind->name; kind++)
        if (term_same(kind->name, name))
            return kind;
    return NULL;
}

bool file_is_in_maps(const char *path)
{
    const file_kind *kind = file_kind_of(path);
    return kind && kind->sections[0] == SECTION_MAPS;
}

const char *file_name_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool words_next(const char **words, char out[SYMBOL_NAME_MAX])
{
    if (!*words || !**words)
        return false;
    size_t length = strcspn(*words, " ");
    memcpy(out, *words, length);
    out[length] = '\0';
    *words += length + ((*words)[length] == ' ');
    return true;
}

bool words_have(const char *words, const char *name)
{
    char word[SYMBOL_NAME_MAX];
    while (words_next(&words, word))
        if (term_same(word, name))
            return true;
    return false;
}
