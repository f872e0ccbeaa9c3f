#include "tests/unit/game/cast.h"

#include "base/buffer.h"

range range_new(const char *weapon, int32_t distance)
{
    scene *s = scene_new(NULL);
    range r = {s, scene_player(s, "ada", FIELD(0, 0)), scene_npc(s, "dummy", FIELD(distance, 0))};
    scene_levels(s, r.ada, 50);
    if (weapon)
        scene_wear(s, r.ada, weapon, 1);
    if (r.ada->body.profile.type == ATTACK_RANGED)
        scene_wear(s, r.ada, "bronze_arrow", 100);
    return r;
}

void learn_wind_strike(scene *s, player *p)
{
    scene_give(s, p, "air_rune", 100);
    scene_give(s, p, "mind_rune", 100);
    scene_do(s, p, COMMAND_SET_AUTOCAST, .spell = scene_symbol("wind_strike"));
}

void attack(scene *s, const player *p, const entity *target)
{
    scene_do(s, p, COMMAND_ATTACK, .target = target->id);
}

refusal try_item(scene *s, const player *p, command_kind kind, const char *item, uint32_t quantity)
{
    return scene_try(s, p, kind, .item = item ? scene_symbol(item) : SYMBOL_NONE, .quantity = quantity);
}

refusal try_prayer(scene *s, const player *p, const char *prayer, bool on)
{
    return scene_try(s, p, COMMAND_SET_PRAYER, .prayer = scene_symbol(prayer), .on = on);
}

uint32_t attack_tick(const scene *s, const entity *attacker, uint32_t n)
{
    const scene_entry *entry = scene_nth(s, EVENT_ATTACK, attacker->id, n);
    return entry ? entry->tick : 0;
}

int64_t damage_to(const scene *s, const entity *victim)
{
    int64_t total = 0;
    vector_each (entry, &s->log)
        if (entry->event.kind == EVENT_ENTITY_DAMAGED && entry->event.subject == victim->id)
            total += entry->event.damaged.damage;
    return total;
}

void kill_player(scene *s, const player *p)
{
    ck_assert_refusal(game_damage(s->game, p->body.id, 1000), ACCEPTED);
}

const character_save *save_of(const scene *s, const player *p)
{
    vector_each (save, &s->out->saves)
        if (save->player == p)
            return save;
    return NULL;
}

player *log_out_and_in(scene *s, player *p)
{
    game_disconnect(s->game, p->body.id);
    do
        scene_advance(s, 1);
    while (p->body.present);
    ck_assert(save_of(s, p)->release);
    player_arrival arrival = {.account = p->account, .name = p->name, .character = &p->character};
    return player_find(s->game, game_enter(s->game, &arrival));
}

void assert_pile(const item_pile *pile, const char *wanted)
{
    buffer text = {0};
    for (uint32_t i = 0; i < pile->count; i++)
        buffer_printf(&text, "%s%s %d", i ? ", " : "",
                      symbols_name(scene_content()->symbols, pile->items[i].item), pile->items[i].quantity);
    ck_assert_str_eq(buffer_text(&text), wanted);
    buffer_free(&text);
}
