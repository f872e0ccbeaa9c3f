/* One turn: what became of the last answer, what has happened, how both fighters stand, and what is legal. */
#include "base/text.h"
#include "content/pile.h"
#include "text_view/private.h"

enum {
    REFUSAL_CHARACTERS_MAX = 160
};

static const char *name_of(const sight *s, symbol id)
{
    return symbols_name(s->content->symbols, id);
}

static void write_sent(buffer *out, const content *c, const Pb__TurnRequest *sent)
{
    listing commands = {out, "You sent: ", ", ", 0};
    for (size_t i = 0; i < sent->n_commands; i++) {
        listing_add(&commands, "%s", "");
        verbs_write_command(out, c, sent->commands[i]);
    }
    if (sent->ticks > 1)
        listing_add(&commands, "wait %u", sent->ticks);
    listing_end(&commands, ".\n");
}

static void write_refusals(buffer *out, const content *c, const Pb__Update *update,
                           const Pb__TurnRequest *sent)
{
    bool are_paired = sent && sent->n_commands == update->n_results;
    for (size_t i = 0; i < update->n_results; i++) {
        const Pb__Error *error = update->results[i]->error;
        if (!error)
            continue;
        /* It may quote what the model sent. */
        char reason[REFUSAL_CHARACTERS_MAX * 4 + 1];
        text_clean(reason, sizeof(reason), error->message, REFUSAL_CHARACTERS_MAX, "");
        buffer_append_text(out, "Refused ");
        if (are_paired)
            verbs_write_command(out, c, sent->commands[i]);
        else
            buffer_printf(out, "command %zu", i + 1);
        buffer_printf(out, ": %s\n", reason);
    }
}

static void write_terms(buffer *out, const duel_terms *terms)
{
    listing bans = {out, "This duel bans ", ", ", 0};
    for (attack_type type = 0; type < ATTACK_TYPE_COUNT; type++)
        if (terms->no_attack[type])
            listing_add(&bans, "%s", attack_type_names[type]);
    if (terms->no_prayer)
        listing_add(&bans, "prayer");
    if (terms->no_food)
        listing_add(&bans, "food, potions");
    if (terms->no_movement)
        listing_add(&bans, "movement");
    for (worn_slot slot = 0; slot < SLOT_COUNT; slot++)
        if (terms->banned_slots >> slot & 1U)
            listing_add(&bans, "the %s slot", worn_slot_names[slot]);
    listing_end(&bans, ".\n");
}

/* Skills that have changed by the same amount, as they do after a potion, share one figure. */
static void add_boosts(listing *l, const int32_t boosts[SKILL_COUNT])
{
    uint32_t told = 1U << SKILL_CONSTITUTION | 1U << SKILL_PRAYER;
    for (skill_type first = 0; first < SKILL_COUNT; first++) {
        if (told >> first & 1U || !boosts[first])
            continue;
        listing_add(l, "%+d", boosts[first]);
        for (skill_type skill = first; skill < SKILL_COUNT; skill++) {
            if (told >> skill & 1U || boosts[skill] != boosts[first])
                continue;
            told |= 1U << skill;
            buffer_printf(l->out, " %s", skill_names[skill]);
        }
    }
}

static void add_statuses(listing *l, Pb__ActiveEffect *const *effects, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const Pb__ActiveEffect *e = effects[i];
        if (e->damage)
            listing_add(l, "%s for %u in %u ticks", e->type, e->damage, e->ticks_left);
        else if (e->ticks_left)
            listing_add(l, "%s for %u ticks", e->type, e->ticks_left);
        else
            listing_add(l, "%s ready", e->type);
    }
}

/* What anyone can see of a fighter. */
static void add_look(listing *l, const sight *s, const fighter_look *look, bool shows_energy)
{
    const content *c = s->content;
    int32_t bonuses[BONUS_COUNT] = {0}, defense[ATTACK_TYPE_COUNT];
    for (worn_slot slot = 0; slot < SLOT_COUNT; slot++)
        for (bonus_type bonus = 0; bonus < BONUS_COUNT; bonus++)
            bonuses[bonus] += content_item(c, look->gear[slot])->bonuses.defense[bonus];
    bonuses_by_type(bonuses, defense);
    listing_add(l, "%d/%d hp, at %d %d", look->hp, look->max_hp, look->at.x, look->at.z);
    listing_add(l, "%s with %s", attack_type_names[look->attack],
                look->gear[SLOT_WEAPON] ? name_of(s, look->gear[SLOT_WEAPON]) : "bare hands");
    if (defense[ATTACK_MELEE] || defense[ATTACK_RANGED] || defense[ATTACK_MAGIC])
        listing_add(l, "defense %d/%d/%d", defense[ATTACK_MELEE], defense[ATTACK_RANGED],
                    defense[ATTACK_MAGIC]);
    if (shows_energy || look->special_energy < c->rules.effects.special_energy)
        listing_add(l, "energy %d", look->special_energy);
    for (prayer_set rest = look->prayers; rest; rest &= rest - 1) {
        const char *prayer = name_of(s, prayers_first(c, rest)->id);
        if (rest == look->prayers)
            listing_add(l, "praying %s", prayer);
        else
            buffer_printf(l->out, " %s", prayer);
    }
    add_boosts(l, look->boosts);
}

static bool holds_special(const sight *s)
{
    bool found = content_weapon(s->content, s->view.self.gear[SLOT_WEAPON])->special.energy > 0;
    for (size_t slot = 0; slot < INVENTORY_SLOTS_MAX; slot++)
        found |= content_weapon(s->content, s->view.inventory[slot].item)->special.energy > 0;
    return found;
}

static void write_fighters(buffer *out, const sight *s)
{
    const Pb__Update *update = s->update;
    bool shows_energy = holds_special(s);
    listing theirs = {out, "Opponent: ", ", ", 0};
    for (size_t i = 0; i < update->n_entities; i++) {
        const Pb__Entity *e = update->entities[i];
        if (e->id != s->view.opponent.id || theirs.count)
            continue;
        add_look(&theirs, s, &s->view.opponent, shows_energy);
        add_statuses(&theirs, e->effects, e->n_effects);
    }
    listing_end(&theirs, ".\n");
    listing ours = {out, "You: ", ", ", 0};
    add_look(&ours, s, &s->view.self, shows_energy);
    add_statuses(&ours, update->self->effects, update->self->n_effects);
    listing_add(&ours, "%d prayer points", s->view.prayer_points);
    listing_end(&ours, ".\n");
}

static void write_attack(buffer *out, const sight *s)
{
    const fight_view *view = &s->view;
    const Pb__Stance *stance = s->update->self->stance;
    listing facts = {out, "You are ", ", ", 0};
    listing_add(&facts, "%s", view->self.attacking ? "attacking" : view->moving ? "moving" : "not attacking");
    listing_add(&facts, "%d away and %s reach", view->distance, view->in_reach ? "in" : "out of");
    if (view->autocast)
        listing_add(&facts, "autocast %s", name_of(s, view->autocast));
    else if (view->style < STYLE_AUTOCAST)
        listing_add(&facts, "style %s", combat_style_names[view->style]);
    if (stance && *stance->casting)
        listing_add(&facts, "about to cast %s", stance->casting);
    if (view->special_armed)
        listing_add(&facts, "special on");
    /* The rules tell of both as on, but a fighter with its own gear brings its own settings. */
    if (!view->running)
        listing_add(&facts, "only walking until \"run on\"");
    if (!view->auto_retaliate)
        listing_add(&facts, "not striking back until \"retaliate on\"");
    listing_add(&facts, "max hit %d", view->max_hit);
    if (view->ticks_until_attack)
        listing_add(&facts, "attack ready in %d", view->ticks_until_attack);
    else
        listing_add(&facts, "attack ready");
    listing_end(&facts, ".\n");
}

static void write_supplies(buffer *out, const sight *s)
{
    const fight_view *view = &s->view;
    const item_amount *slots = view->inventory;
    listing facts = {out, "You have ", ", ", 0};
    for (size_t slot = 0; slot < INVENTORY_SLOTS_MAX; slot++) {
        const item_definition *food = content_item(s->content, slots[slot].item);
        if (food->heal <= 0 || slots_count(slots, slot, food->id) > 0)
            continue;
        listing_add(&facts, "%lld %s", (long long)slots_count(slots, INVENTORY_SLOTS_MAX, food->id),
                    name_of(s, food->id));
        int32_t ticks = food->combo_food ? view->ticks_until_combo_food : view->ticks_until_eat;
        if (ticks)
            buffer_printf(out, " (ready in %d)", ticks);
    }
    if (facts.count == 0)
        listing_add(&facts, "no food");
    if (view->ticks_until_drink)
        listing_add(&facts, "potions ready in %d", view->ticks_until_drink);
    if (view->ticks_until_self_spell)
        listing_add(&facts, "self spell ready in %d", view->ticks_until_self_spell);
    if (view->self.attack == ATTACK_RANGED && view->arrows)
        listing_add(&facts, "%d %s", view->arrows, name_of(s, view->self.gear[SLOT_ARROWS]));
    listing_end(&facts, ".\n");
}

static void write_incoming(buffer *out, const Pb__Self *self)
{
    listing hits = {out, "Incoming: ", ", ", 0};
    for (size_t i = 0; i < self->n_incoming; i++) {
        const Pb__Incoming *hit = self->incoming[i];
        uint32_t type = (uint32_t)hit->attack_type - 1;
        listing_add(&hits, "%s", type < ATTACK_TYPE_COUNT ? attack_type_names[type] : "a hit");
        if (!hit->hidden)
            buffer_printf(out, " for %u", hit->damage);
        buffer_printf(out, " in %u", hit->lands_in_ticks);
    }
    listing_end(&hits, ".\n");
}

static const char *outcome_of(const Pb__Duel *record)
{
    if (!*record->winner)
        return "nobody won";
    for (size_t i = 0; i < record->n_fighters; i++) {
        if (strcmp(record->fighters[i]->name, record->winner) != 0)
            continue;
        if (!record->opponent)
            return i == 0 ? "the first side won" : "the second side won";
        return record->fighters[i]->id == record->opponent ? "you lost" : "you won";
    }
    return "one side won";
}

/* A finished duel has no floor, so it makes no fight_view: only the ids are filled in, which the history
 * needs. */
static void write_result(buffer *out, sight *s)
{
    const Pb__Duel *record = s->update->duel;
    if (s->update->self && record->opponent) {
        s->view.self.id = s->update->self->id;
        s->view.opponent.id = record->opponent;
        history_write(out, s);
    }
    if (*record->reason)
        buffer_printf(out, "The fight is over after %u ticks: %s (%s).\n", record->fight_ticks,
                      outcome_of(record), record->reason);
    else
        buffer_append_text(out, "The fight is over, and its result is being stored.\n");
}

static void write_heading(buffer *out, const sight *s)
{
    const fight_view *view = &s->view;
    if (view->phase == DUEL_PHASE_FIGHTING)
        buffer_printf(out, "It is tick %d of %d.", view->fight_ticks, s->content->rules.duels.limit_ticks);
    else
        buffer_append_text(out, "The fight has yet to begin.");
    buffer_printf(out, " Floor: %d %d to %d %d.\n", view->floor.min_x, view->floor.min_z, view->floor.max_x,
                  view->floor.max_z);
}

void text_view_turn(buffer *out, const content *c, const Pb__Update *update, const Pb__TurnRequest *sent)
{
    sight s;
    sight_take(&s, c, update);
    if (sent)
        write_sent(out, c, sent);
    write_refusals(out, c, update, sent);
    if (update->duel && (*update->duel->reason || update->duel->phase >= PB__DUEL_PHASE__DUEL_PHASE_RESULT)) {
        write_result(out, &s);
        return;
    }
    if (!s.has_fight) {
        buffer_append_text(out, "You are in no fight yet.\n");
        return;
    }
    history_write(out, &s);
    write_heading(out, &s);
    write_terms(out, &s.view.terms);
    write_fighters(out, &s);
    write_attack(out, &s);
    write_supplies(out, &s);
    write_incoming(out, update->self);
    if (s.view.phase == DUEL_PHASE_FIGHTING)
        verbs_write_legal(out, &s);
}
