/* What each type of effect does to the fighter that it reaches. */
#include "game/effects/private.h"

/* One effect on its way to one fighter. */
typedef struct {
    game *game;
    entity *recipient;
    const effect_definition *effect;
    const effect_cause *cause;
} effect_application;

static event *announce(const effect_application *d)
{
    event *e = event_public(d->game, EVENT_EFFECT_APPLIED, d->recipient, d->cause->holder);
    e->effect.type = d->effect->type;
    e->effect.source = d->cause->source;
    e->effect.skill = SKILL_COUNT;
    e->effect.ticks = d->effect->ticks;
    return e;
}

static int32_t size_for(const effect_application *d, int32_t current, int32_t base)
{
    effect_basis of = d->effect->of;
    return effect_size(d->effect, of == BASIS_DAMAGE    ? d->cause->damage
                                  : of == BASIS_CURRENT ? current
                                                        : base);
}

static int32_t stat_after(const effect_application *d, int32_t current, int32_t base)
{
    return LESSER(effect_stat_after(d->effect->type, size_for(d, current, base), current, base, LEVEL_MIN),
                  STAT_MAX);
}

/* Each of these three gives the change. */

static int32_t change_health(const effect_application *d)
{
    entity *e = d->recipient;
    int32_t before = e->hp;
    int32_t after = stat_after(d, before, e->max_hp);
    if (after > e->max_hp) {
        effects_touch(d->game, e)->boosts[SKILL_CONSTITUTION] = (int16_t)(after - e->max_hp);
        effects_changed(d->game, e);
    }
    entity_set_health(d->game, e, after);
    return after - before;
}

static int32_t change_prayer(const effect_application *d)
{
    player *p = entity_player(d->recipient);
    if (!p)
        return 0;
    int32_t before = player_prayer_points(p);
    int32_t size = size_for(d, before, p->levels[SKILL_PRAYER]);
    prayer_add_points(d->game, p, d->effect->type == EFFECT_DRAIN ? -size : size);
    return player_prayer_points(p) - before;
}

static int32_t change_level(const effect_application *d, skill_type which)
{
    entity *e = d->recipient;
    int32_t base = entity_base_level(e, which);
    int32_t before = entity_level(e, which);
    int32_t after = stat_after(d, before, base);
    if (after != before) {
        effects_touch(d->game, e)->boosts[which] = (int16_t)(after - base);
        effects_changed(d->game, e);
        entity_refresh(d->game, e);
    }
    return after - before;
}

static void change_stats(const effect_application *d)
{
    uint32_t stats = d->effect->type == EFFECT_HEAL ? 1U << SKILL_CONSTITUTION : d->effect->stats;
    if (d->recipient->hp == 0)
        stats &= 1U << SKILL_PRAYER;
    for (; stats; stats &= stats - 1) {
        skill_type which = (skill_type)__builtin_ctz(stats);
        int32_t change = which == SKILL_CONSTITUTION ? change_health(d)
                         : which == SKILL_PRAYER     ? change_prayer(d)
                                                     : change_level(d, which);
        if (change == 0)
            continue;
        event *e = announce(d);
        e->effect.skill = which;
        e->effect.change = change;
    }
}

static void start(const effect_application *d, status_type type, int32_t ticks, int32_t amount)
{
    const effect_definition *e = d->effect;
    status_start(d->game, d->recipient, type,
                 (status_state){.from = (uint8_t)e->from,
                                .source = d->cause->source,
                                .ticks = (int16_t)ticks,
                                .amount = (int16_t)amount,
                                .percent = (int16_t)e->percent,
                                .npc_percent = (int16_t)e->npc_percent});
}

/* Statuses count down before a tick's attacks, so one that must meet those of `ticks` ticks needs one more.
 */
static int32_t ticks_against_attacks(const effect_application *d)
{
    return d->effect->ticks ? d->effect->ticks + 1 : 0;
}

static void freeze(const effect_application *d)
{
    if (entity_is_frozen(d->recipient) || entity_status(d->recipient, STATUS_FREEZE_IMMUNITY))
        return;
    start(d, STATUS_FREEZE, d->effect->ticks, 0);
    /* The walk is cancelled, since a player with a pending walk would not retaliate. */
    if (d->recipient->kind == KIND_PLAYER)
        player_stop_walking(entity_player(d->recipient));
    announce(d);
}

/* A second dose never puts off the damage that is due. */
static int32_t ticks_until_poison(const effect_application *d)
{
    const status_state *poison = entity_status(d->recipient, STATUS_POISON);
    return poison ? poison->ticks : d->game->rules->effects.poison_ticks;
}

static bool resists_poison(const entity *e)
{
    return entity_status(e, STATUS_POISON_IMMUNITY) || entity_status(e, STATUS_VENOM);
}

static void poison(const effect_application *d)
{
    const status_state *earlier = entity_status(d->recipient, STATUS_POISON);
    if (resists_poison(d->recipient) || d->effect->amount <= (earlier ? earlier->amount : 0))
        return;
    start(d, STATUS_POISON, ticks_until_poison(d), d->effect->amount);
    announce(d);
}

static void envenom(const effect_application *d)
{
    if (resists_poison(d->recipient))
        return;
    start(d, STATUS_VENOM, ticks_until_poison(d), d->game->rules->effects.venom_first_damage);
    status_end(d->game, d->recipient, STATUS_POISON);
    announce(d);
}

static void cure(const effect_application *d)
{
    entity *e = d->recipient;
    const status_state *venom = entity_status(e, STATUS_VENOM);
    const status_state *immunity = entity_status(e, STATUS_POISON_IMMUNITY);
    bool protects_longer = ticks_against_attacks(d) > (immunity ? immunity->ticks : 0);
    if (!venom && !entity_status(e, STATUS_POISON) && !protects_longer)
        return;
    status_end(d->game, e, STATUS_POISON);
    if (venom) {
        status_state weakened = *venom;
        weakened.amount = (int16_t)LESSER(venom->amount * d->game->rules->effects.poison_divisor, STAT_MAX);
        status_end(d->game, e, STATUS_VENOM);
        status_start(d->game, e, STATUS_POISON, weakened);
    }
    if (protects_longer)
        start(d, STATUS_POISON_IMMUNITY, ticks_against_attacks(d), 0);
    announce(d);
}

static void grant(const effect_application *d)
{
    start(d, d->effect->type == EFFECT_REFLECT ? STATUS_REFLECT : STATUS_PROTECT, ticks_against_attacks(d),
          d->effect->amount);
    announce(d);
}

static void unprotect(const effect_application *d)
{
    player *p = entity_player(d->recipient);
    if (!p)
        return;
    start(d, STATUS_UNPROTECT, d->effect->ticks, 0);
    prayers_review(d->game, p);
    announce(d);
}

effect_definition effect_resolve_size(const effect_definition *effect, const entity *holder)
{
    effect_definition settled = *effect;
    if (effect->of >= BASIS_SKILL) {
        settled.amount = effect_size(effect, entity_level(holder, (skill_type)(effect->of - BASIS_SKILL)));
        settled.percent = 0;
    }
    return settled;
}

void effect_apply(game *g, entity *recipient, const effect_definition *effect, const effect_cause *cause)
{
    static void (*const BY_TYPE[EFFECT_TYPE_COUNT])(const effect_application *d) = {
        [EFFECT_BOOST] = change_stats, [EFFECT_DRAIN] = change_stats,  [EFFECT_RESTORE] = change_stats,
        [EFFECT_HEAL] = change_stats,  [EFFECT_FREEZE] = freeze,       [EFFECT_POISON] = poison,
        [EFFECT_VENOM] = envenom,      [EFFECT_CURE] = cure,           [EFFECT_REFLECT] = grant,
        [EFFECT_PROTECT] = grant,      [EFFECT_UNPROTECT] = unprotect,
    };
    /* One whose health has run out dies in this tick, whatever would heal it. It can still lose its prayer,
     * which decides what it keeps. */
    if (recipient && !recipient->dead && (recipient->hp > 0 || effect->type == EFFECT_DRAIN))
        BY_TYPE[effect->type](&(effect_application){g, recipient, effect, cause});
}

bool effect_roll_chance(game *g, const effect_definition *effect)
{
    return effect->chance == CHANCE_CERTAIN ||
           (int32_t)random_below(&g->random, CHANCE_CERTAIN) < effect->chance;
}

void effects_consume(game *g, player *p, effect_list effects, symbol source)
{
    vector_each (effect, &effects) {
        effect_definition settled = effect_resolve_size(effect, &p->body);
        if (effect_roll_chance(g, effect))
            effect_apply(g, &p->body, &settled, &(effect_cause){p->body.id, source, 0});
    }
}
