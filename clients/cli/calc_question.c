#include "clients/cli/calc_question.h"

#include "base/text.h"
#include "base/vector.h"

#include <stddef.h>

/* How a side is given. */
enum {
    BY_NUMBERS = 1 << 0,
    BY_GEAR = 1 << 1,
    BY_NPC = 1 << 2
};

typedef struct {
    int32_t level, strength_level, defense_level, magic_level, hitpoints, speed_ticks;
    int32_t accuracy_prayer_pct, strength_prayer_pct, defense_prayer_pct, magic_defense_prayer_pct;
    int32_t attack_bonus, strength_bonus, defense_bonus;
} figures;

typedef struct {
    const char *name;
    uint32_t forms;
    size_t offset;
    int32_t low, high; /* both 0 for a field that is no number */
} field;

enum {
    LEVEL_LIMIT = 10000,
    BONUS_LIMIT = 10000,
    PRAYER_LIMIT_PCT = 1000,
    HITPOINTS_LIMIT = 100000
};

#define NUMBER(name, forms, member, low, high)            \
    {                                                     \
        name, forms, offsetof(figures, member), low, high \
    }
static const field SIDE_FIELDS[] = {
    {.name = "kind", .forms = BY_NUMBERS | BY_GEAR | BY_NPC},
    {.name = "npc", .forms = BY_NPC},
    {.name = "gear", .forms = BY_GEAR},
    {.name = "prayers", .forms = BY_GEAR},
    {.name = "style", .forms = BY_NUMBERS | BY_GEAR},
    {.name = "spell", .forms = BY_NUMBERS | BY_GEAR},
    {.name = "special", .forms = BY_NUMBERS | BY_GEAR},
    {.name = "meleeBonus", .forms = BY_NUMBERS | BY_GEAR},
    NUMBER("level", BY_NUMBERS | BY_GEAR, level, 0, LEVEL_LIMIT),
    NUMBER("strengthLevel", BY_NUMBERS | BY_GEAR, strength_level, 0, LEVEL_LIMIT),
    NUMBER("defenseLevel", BY_NUMBERS | BY_GEAR, defense_level, 0, LEVEL_LIMIT),
    NUMBER("magicLevel", BY_NUMBERS | BY_GEAR, magic_level, 0, LEVEL_LIMIT),
    NUMBER("hitpoints", BY_NUMBERS | BY_GEAR | BY_NPC, hitpoints, 1, HITPOINTS_LIMIT),
    NUMBER("speedTicks", BY_NUMBERS, speed_ticks, 1, LEVEL_LIMIT),
    NUMBER("accuracyPrayerPct", BY_NUMBERS, accuracy_prayer_pct, 0, PRAYER_LIMIT_PCT),
    NUMBER("strengthPrayerPct", BY_NUMBERS, strength_prayer_pct, 0, PRAYER_LIMIT_PCT),
    NUMBER("defensePrayerPct", BY_NUMBERS, defense_prayer_pct, 0, PRAYER_LIMIT_PCT),
    NUMBER("magicDefensePrayerPct", BY_NUMBERS, magic_defense_prayer_pct, 0, PRAYER_LIMIT_PCT),
    NUMBER("attackBonus", BY_NUMBERS, attack_bonus, -BONUS_LIMIT, BONUS_LIMIT),
    NUMBER("strengthBonus", BY_NUMBERS, strength_bonus, -BONUS_LIMIT, BONUS_LIMIT),
    NUMBER("defenseBonus", BY_NUMBERS, defense_bonus, -BONUS_LIMIT, BONUS_LIMIT),
    {0},
};

static const field QUESTION_FIELDS[] = {
    {.name = "rules"}, {.name = "type"}, {.name = "attacker"}, {.name = "defender"}, {0}};

static const char *const KIND_NAMES[] = {"player", "npc", NULL};
static const char *const MELEE_BONUS_NAMES[] = {"stab", "slash", "crush", NULL};

typedef struct {
    const content *content;
    const roll_rules *set;
    const json_t *object;
    bool attacks;
    int type; /* the question's attack_type, or -1 */
    figures figures;
    bool special;
    int melee_bonus; /* a bonus_type, or -1 */
    problem *why;
} side;

/* NULL for null and "" too, as tables with empty cells give them. */
static const json_t *member(const json_t *object, const char *name)
{
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)object, key, value) {
        bool is_empty = json_is_null(value) || (json_is_string(value) && !json_string_length(value));
        if (!is_empty && term_same(key, name))
            return value;
    }
    return NULL;
}

static bool fail_unknown(problem *why, const char *what, const text_suggestion *near)
{
    char shown[80];
    text_copy(shown, sizeof shown, near->wanted);
    if (near->best)
        return problem_set(why, "unknown %s \"%s\"; did you mean \"%s\"?", what, shown, near->best);
    return problem_set(why, "unknown %s \"%s\"", what, shown);
}

static bool check_keys(const json_t *object, const field *fields, problem *why)
{
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)object, key, value) {
        text_suggestion near = {.wanted = key};
        const field *f = fields;
        for (; f->name && !term_same(key, f->name); f++)
            text_suggest(&near, f->name);
        if (!f->name)
            return fail_unknown(why, "field", &near);
    }
    return true;
}

/* Leaves `*found` as it is if the field is absent. */
static bool read_term(const json_t *object, const char *name, const char *const *terms, int *found,
                      problem *why)
{
    const json_t *value = member(object, name);
    if (!value)
        return true;
    *found = json_is_string(value) ? term_find(terms, json_string_value(value)) : -1;
    if (*found >= 0)
        return true;
    problem_set(why, "%s must be one of: %s", name, terms[0]);
    for (size_t i = 1; terms[i]; i++)
        problem_set(why, "%s, %s", why->text, terms[i]);
    return false;
}

/* Tables give 0 and 1. */
static bool read_flag(const json_t *object, const char *name, bool *flag, problem *why)
{
    const json_t *value = member(object, name);
    bool is_digit = json_is_integer(value) && (uint64_t)json_integer_value(value) <= 1;
    *flag = json_is_true(value) || json_integer_value(value) == 1;
    return !value || json_is_boolean(value) || is_digit || problem_set(why, "%s must be true or false", name);
}

static bool read_figures(side *s, uint32_t form)
{
    s->figures = (figures){.level = 1, .strength_level = 1, .defense_level = 1, .magic_level = 1};
    for (const field *f = SIDE_FIELDS; f->name; f++) {
        const json_t *value = member(s->object, f->name);
        if (value && !(f->forms & form))
            return problem_set(s->why, "%s cannot be given with %s", f->name,
                               form == BY_NPC ? "npc" : "gear or prayers");
        if (!value || f->low == f->high)
            continue;
        double number = json_number_value(value);
        if (!json_is_number(value) || number < f->low || number > f->high || number != (int32_t)number)
            return problem_set(s->why, "%s must be a whole number from %d to %d", f->name, f->low, f->high);
        int32_t whole = (int32_t)number;
        memcpy((char *)&s->figures + f->offset, &whole, sizeof whole);
    }
    return true;
}

static bool names_item(const content *c, symbol id)
{
    return content_has_item(c, id);
}

static bool names_spell(const content *c, symbol id)
{
    return content_spell(c, id) != NULL;
}

static bool names_prayer(const content *c, symbol id)
{
    return content_prayer(c, id) != NULL;
}

static bool names_npc(const content *c, symbol id)
{
    return content_npc(c, id) != NULL;
}

/* An absent value gives SYMBOL_NONE. */
static bool read_id(const side *s, const json_t *value, const char *what,
                    bool (*names)(const content *, symbol), symbol *id)
{
    const symbols *table = s->content->symbols;
    *id = json_is_string(value) ? symbols_find(table, json_string_value(value)) : SYMBOL_NONE;
    if (!value || names(s->content, *id))
        return true;
    if (!json_is_string(value))
        return problem_set(s->why, "each %s must be given by its id, as a string", what);
    text_suggestion near = {.wanted = json_string_value(value)};
    for (uint32_t other = 1; other < symbols_count(table); other++)
        if (names(s->content, (symbol)other))
            text_suggest(&near, symbols_name(table, (symbol)other));
    return fail_unknown(s->why, what, &near);
}

static void fill_levels(const side *s, int32_t levels[SKILL_COUNT])
{
    levels[SKILL_ATTACK] = levels[SKILL_RANGED] = s->figures.level;
    levels[SKILL_MAGIC] = s->attacks ? s->figures.level : s->figures.magic_level;
    levels[SKILL_STRENGTH] = s->figures.strength_level;
    levels[SKILL_DEFENSE] = s->figures.defense_level;
}

static attack_type type_of_style(combat_style style)
{
    if (style == STYLE_RAPID || style == STYLE_LONGRANGE)
        return ATTACK_RANGED;
    return style >= STYLE_AUTOCAST ? ATTACK_MAGIC : ATTACK_MELEE;
}

static void profile_by_numbers(const side *s, bool is_player, int style, symbol spell, armament *out)
{
    static const bonus_type bonus_of_type[] = {BONUS_SLASH, BONUS_RANGED, BONUS_MAGIC};
    const figures *f = &s->figures;
    combatant who = {.is_player = is_player, .spell = content_spell(s->content, spell)};
    who.style = style >= 0 ? (combat_style)style : STYLE_ACCURATE;
    who.type = who.spell ? ATTACK_MAGIC : type_of_style(who.style);
    if (s->attacks && s->type >= 0)
        who.type = (attack_type)s->type;
    if (who.type == ATTACK_MAGIC && style < 0)
        who.style = STYLE_AUTOCAST;
    who.bonus = s->melee_bonus >= 0 ? (bonus_type)s->melee_bonus : bonus_of_type[who.type];
    fill_levels(s, who.levels);
    int32_t *boosts = who.boosts_pct;
    boosts[BOOST_ATTACK] = boosts[BOOST_RANGED_ATTACK] = boosts[BOOST_MAGIC_ATTACK] = f->accuracy_prayer_pct;
    boosts[BOOST_STRENGTH] = boosts[BOOST_RANGED_STRENGTH] = f->strength_prayer_pct;
    boosts[BOOST_DEFENSE] = f->defense_prayer_pct;
    boosts[BOOST_MAGIC_DEFENSE] = f->magic_defense_prayer_pct;
    who.bonuses.attack[who.bonus] = f->attack_bonus;
    who.bonuses.strength = who.arrow_strength = f->strength_bonus;
    for (bonus_type i = 0; i < BONUS_COUNT; i++)
        who.bonuses.defense[i] = f->defense_bonus;
    combat_profile profile = profile_of_combatant(s->content, s->set, &who);
    profile.speed_ticks = f->speed_ticks == 0 && who.type == ATTACK_MAGIC && who.spell
                              ? who.spell->speed_ticks
                              : f->speed_ticks;
    armament_plain(out, is_player, &profile);
    memcpy(out->levels, who.levels, sizeof out->levels);
    if (who.spell)
        armament_add(out, (effect_source){who.spell->effects, spell, .fires = true});
}

static bool read_list(const side *s, const char *name, const json_t **list)
{
    *list = member(s->object, name);
    return !*list || json_is_array(*list) || problem_set(s->why, "%s must be a list of ids", name);
}

static bool read_gear(const side *s, item_amount equipment[SLOT_COUNT])
{
    const json_t *list;
    if (!read_list(s, "gear", &list))
        return false;
    for (size_t i = 0; i < json_array_size(list); i++) {
        symbol id;
        if (!read_id(s, json_array_get(list, i), "item", names_item, &id))
            return false;
        worn_slot slot = content_item(s->content, id)->slot;
        if (slot == SLOT_NONE)
            return problem_set(s->why, "%s cannot be worn", symbols_name(s->content->symbols, id));
        if (equipment[slot].item != SYMBOL_NONE)
            return problem_set(s->why, "gear has two items for the %s slot", worn_slot_names[slot]);
        equipment[slot] = (item_amount){id, 1};
    }
    if (content_weapon(s->content, equipment[SLOT_WEAPON].item)->two_handed && equipment[SLOT_SHIELD].item)
        return problem_set(s->why, "a two-handed weapon excludes a shield");
    return true;
}

static bool read_prayers(const side *s, prayer_set *prayers)
{
    const json_t *list;
    if (!read_list(s, "prayers", &list))
        return false;
    for (size_t i = 0; i < json_array_size(list); i++) {
        symbol id;
        if (!read_id(s, json_array_get(list, i), "prayer", names_prayer, &id))
            return false;
        const prayer_definition *prayer = content_prayer(s->content, id);
        if (prayer->conflicts & *prayers)
            return problem_set(s->why, "%s conflicts with another of the prayers",
                               symbols_name(s->content->symbols, id));
        *prayers |= PRAYER_BIT(prayer->index);
    }
    return true;
}

static bool check_ammunition(const side *s, const weapon_definition *bow, symbol worn)
{
    const item_definition *arrows = content_item(s->content, worn);
    if (worn == SYMBOL_NONE)
        return problem_set(s->why, "gear has a bow but no arrows");
    if (arrows->weapon.ammo_type != bow->ammo_type)
        return problem_set(s->why, "that weapon does not shoot %s", symbols_name(s->content->symbols, worn));
    return weapon_shoots(bow, arrows) || problem_set(s->why, "that bow is too weak for those arrows");
}

/* Which spell a defender has chosen makes no difference to its defense. */
static symbol any_attack_spell(const content *c)
{
    vector_each (spell, &c->spells)
        if (spell_is_attack(spell))
            return spell->id;
    return SYMBOL_NONE;
}

static bool profile_by_gear(const side *s, int style, symbol spell, armament *out)
{
    int32_t levels[SKILL_COUNT] = {0};
    item_amount equipment[SLOT_COUNT] = {0};
    loadout gear = {.levels = levels, .equipment = equipment, .autocast = spell, .special = s->special};
    gear.style = style >= 0 ? (combat_style)style : STYLE_COUNT;
    gear.defensive_autocast = gear.style == STYLE_DEFENSIVE_AUTOCAST;
    gear.overrides_bonus = s->melee_bonus >= 0;
    gear.bonus = (bonus_type)GREATER(s->melee_bonus, 0);
    if (!s->attacks && !spell && style >= STYLE_AUTOCAST)
        gear.autocast = any_attack_spell(s->content);
    fill_levels(s, levels);
    if (!read_gear(s, equipment) || !read_prayers(s, &gear.prayers))
        return false;
    combat_profile profile = profile_of_loadout(s->content, s->set, &gear);
    armament_of_loadout(out, s->content, &gear, &profile);
    const weapon_definition *weapon = content_weapon(s->content, equipment[SLOT_WEAPON].item);
    if (style >= 0 && profile.style != gear.style)
        return problem_set(s->why, "that %s has no %s style", spell ? "spell" : "weapon",
                           combat_style_names[style]);
    if (s->special && !weapon->special.energy)
        return problem_set(s->why, "that weapon has no special attack");
    return !s->attacks || profile.type != ATTACK_RANGED || check_ammunition(s, weapon, profile.arrow);
}

static bool read_side(side *s, armament *out)
{
    if (s->object && !json_is_object(s->object))
        return problem_set(s->why, "must be an object");
    uint32_t form = member(s->object, "gear") || member(s->object, "prayers") ? BY_GEAR : BY_NUMBERS;
    if (member(s->object, "npc"))
        form = BY_NPC;
    int usual_kind = form == BY_NUMBERS ? !s->attacks : form == BY_NPC;
    int kind = usual_kind;
    int style = -1;
    s->melee_bonus = -1;
    symbol spell, npc;
    if (!check_keys(s->object, SIDE_FIELDS, s->why) || !read_figures(s, form) ||
        !read_term(s->object, "kind", KIND_NAMES, &kind, s->why) ||
        !read_term(s->object, "style", combat_style_names, &style, s->why) ||
        !read_term(s->object, "meleeBonus", MELEE_BONUS_NAMES, &s->melee_bonus, s->why) ||
        !read_flag(s->object, "special", &s->special, s->why) ||
        !read_id(s, member(s->object, "spell"), "spell", names_spell, &spell) ||
        !read_id(s, member(s->object, "npc"), "NPC", names_npc, &npc))
        return false;
    if (form != BY_NUMBERS && kind != usual_kind)
        return problem_set(s->why, "kind must be %s here", KIND_NAMES[usual_kind]);
    if (spell && content_spell(s->content, spell)->on_self)
        return problem_set(s->why, "%s is no attack", symbols_name(s->content->symbols, spell));
    if (s->special && (form != BY_GEAR || spell))
        return problem_set(s->why, "special needs a weapon in gear, and no spell");
    if (form == BY_GEAR)
        return profile_by_gear(s, style, spell, out);
    if (form == BY_NUMBERS) {
        profile_by_numbers(s, kind == 0, style, spell, out);
        return true;
    }
    const npc_definition *definition = content_npc(s->content, npc);
    combat_profile profile = profile_of_npc(s->content, s->set, definition);
    armament_of_npc(out, s->content, definition, &profile);
    if (s->figures.hitpoints == 0)
        s->figures.hitpoints = definition->levels[SKILL_CONSTITUTION];
    return true;
}

bool calc_question_read(const content *c, const json_t *input, calc_question *out, problem *why)
{
    if (!json_is_object(input))
        return problem_set(why, "each line must be one JSON object");
    int set = (int)c->rules.set;
    int type = -1;
    if (!check_keys(input, QUESTION_FIELDS, why) || !read_term(input, "rules", rule_set_names, &set, why) ||
        !read_term(input, "type", attack_type_names, &type, why))
        return false;
    const roll_rules *rolls = &c->rules.sets[set];
    side attacker = {c, rolls, member(input, "attacker"), true, type, .why = why};
    side defender = {c, rolls, member(input, "defender"), false, type, .why = why};
    armament attack = {0};
    armament defense = {0};
    if (!read_side(&attacker, &attack))
        return problem_set(why, "attacker: %s", why->text);
    if (!read_side(&defender, &defense))
        return problem_set(why, "defender: %s", why->text);
    attack_type used = attack.profile.type;
    if (type >= 0 && used != (attack_type)type)
        return problem_set(why, "type is %s, but that attacker uses %s", attack_type_names[type],
                           attack_type_names[used]);
    if (attacker.melee_bonus >= 0 && used != ATTACK_MELEE)
        return problem_set(why, "meleeBonus is given, but that attacker uses %s", attack_type_names[used]);
    attack_plan_make(&out->plan, c, rolls, &attack, &defense.profile,
                     armament_protection_pct(&defense, used, attack.is_player));
    out->speed_ticks = attack.profile.speed_ticks;
    out->defender_hitpoints = defender.figures.hitpoints;
    return true;
}
