#include "tests/unit/effects/bout.h"

#include "content/load.h"

static const char PROPS[] =
    "rules: {ruleSet: osrs}\n"
    "items:\n"
    "  - {id: gloves_0, name: G, equipSlot: gloves, effects: [{type: roll, alwaysHits: true}]}\n"
    "  - {id: gloves_3, extends: gloves_0, effects: [{type: roll, alwaysHits: true, least: 3, most: 3}]}\n"
    "  - {id: gloves_20, extends: gloves_0, effects: [{type: roll, alwaysHits: true, least: 20, most: 20}]}\n"
    "  - {id: gloves_40, extends: gloves_0, effects: [{type: roll, alwaysHits: true, least: 40, most: 40}]}\n"
    "  - {id: wild_cape, name: C, equipSlot: cape, effects: [{type: roll, accuracy: 0}]}\n"
    "  - {id: poison_fang, name: F, weaponType: dagger, effects: [{type: poison, amount: 6}]}\n"
    "  - {id: venom_fang, name: F, weaponType: dagger, effects: [{type: venom}]}\n";

static const content *content_with(const char *overlay)
{
    static const content *props;
    props = props ? props : scene_content_with(PROPS);
    if (!overlay)
        return content_retain(props);
    content_report report = {0};
    const content *c = content_overlay(props, overlay, &report);
    ck_assert_msg(c, "%s", report.findings.items[0].message);
    content_report_free(&report);
    return c;
}

player *bout_player(scene *s, const char *name, tile at)
{
    static const char *const RUNES[] = {"water_rune", "earth_rune", "chaos_rune", "death_rune",
                                        "blood_rune", "soul_rune",  "astral_rune"};
    player *p = scene_player(s, name, at);
    scene_levels(s, p, LEVEL_MAX);
    for (size_t i = 0; i < COUNT_OF(RUNES); i++)
        scene_give(s, p, RUNES[i], 1000);
    return p;
}

bout bout_new(int32_t distance, const char *overlay)
{
    const content *c = content_with(overlay);
    scene *s = scene_seeded(c, 1);
    content_release(c);
    player *ada = bout_player(s, "ada", WILDS(0, 0));
    return (bout){s, ada, bout_player(s, "bob", WILDS(distance, 0))};
}

void bout_publish(scene *s, const char *overlay)
{
    content_release(s->content);
    s->content = content_with(overlay);
    game_set_content(s->game, s->content);
}

void fix_damage(scene *s, player *p, int32_t damage)
{
    scene_wear(s, p, region_printf(&s->memory, "gloves_%d", damage), 1);
}

refusal try_item(scene *s, const player *p, command_kind kind, const char *item)
{
    return scene_try(s, p, kind, .item = scene_symbol(item));
}

refusal try_prayer(scene *s, const player *p, const char *prayer)
{
    return scene_try(s, p, COMMAND_SET_PRAYER, .prayer = scene_symbol(prayer), .on = true);
}

refusal try_cast(scene *s, const player *p, const char *spell, const entity *target)
{
    return scene_try(s, p, COMMAND_CAST, .spell = scene_symbol(spell),
                     .target = target ? target->id : ENTITY_NONE);
}

void drink(scene *s, player *p, const char *potion)
{
    scene_advance(s, player_ticks_until_drink(p));
    scene_give(s, p, potion, 1);
    ck_assert_refusal(try_item(s, p, COMMAND_DRINK, potion), ACCEPTED);
}

void strike(scene *s, player *p, const entity *target)
{
    scene_advance(s, player_ticks_until_attack(p));
    scene_do(s, p, COMMAND_ATTACK, .target = target->id);
    scene_until(s, EVENT_ATTACK, p->body.id, 1);
    scene_try(s, p, COMMAND_STOP);
}

void strike_specially(scene *s, player *p, const char *weapon, const entity *target)
{
    scene_wear(s, p, weapon, 1);
    scene_do(s, p, COMMAND_SET_SPECIAL, .on = true);
    strike(s, p, target);
}

void cast_at(scene *s, player *p, const char *spell, const entity *target)
{
    scene_advance(s, player_ticks_until_attack(p));
    ck_assert_refusal(try_cast(s, p, spell, target), ACCEPTED);
    scene_until(s, EVENT_ATTACK, p->body.id, 1);
}

void set_health(player *p, int32_t hp)
{
    p->body.hp = hp;
}

bool is_legal(const scene *s, const player *p, command_kind kind)
{
    return game_legal_commands(s->game, p) & COMMAND_BIT(kind);
}

const char *hits_on(scene *s, const entity *victim)
{
    const char *text = "";
    vector_each (entry, &s->log) {
        const event *e = &entry->event;
        if (e->kind == EVENT_ENTITY_DAMAGED && e->subject == victim->id)
            text = region_printf(&s->memory, "%s%s%d%s%s", text, *text ? " " : "", e->damaged.damage,
                                 e->damaged.effect ? ":" : "", e->damaged.effect ? e->damaged.effect : "");
    }
    return text;
}
