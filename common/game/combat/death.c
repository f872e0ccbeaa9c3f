/* The moment of death. What it costs a player is in game/players, and what an NPC drops in game/npc. */
#include "game/combat/private.h"

void entity_lay_dead(game *g, entity *e)
{
    e->dead = true;
    e->hp = 0;
    entity_changed(g, e, PART_LOOK | PART_STATS);
    entity_occupy(g, e, false);
    entity_set_emote(g, e, EMOTE_DEATH);
    combat_leave(g, e);
    effects_clear(g, e);
}

static const char *killer_name(game *g, const entity *killer)
{
    /* An account's name is plain ASCII already, and cleaning is slow enough to show in headless duels. */
    const char *name = killer ? entity_name(g, killer) : NULL;
    if (name && text_check_account_name(name, NULL))
        return output_text(g, name);
    char clean[KILLER_NAME_BYTES];
    text_clean_killer_name(clean, name);
    return output_text(g, clean);
}

static void resolve(game *g, entity *victim, const hit *blow, death_handler *on_death)
{
    const entity *killer = entity_find(g, blow->attacker);
    /* A projectile can outlive the NPC that launched it. */
    const char *killed_by =
        blow->cause && blow->attacker == ENTITY_NONE
            ? status_names[blow->cause - 1]
            : killer_name(g, killer ? killer : entity_find_even_absent(g, blow->attacker));
    if (killer) {
        event *kill = event_public(g, EVENT_KILL, killer, victim->id);
        kill->kill.damage_dealt = killer->tally.target == victim->id ? killer->tally.damage : blow->damage;
        kill->kill.style = blow->style;
        kill->kill.type = blow->type;
    }
    event *death = event_public(g, EVENT_ENTITY_DEATH, victim, blow->attacker);
    death->death.kind = victim->kind;
    death->death.killed_by = killed_by;

    entity_lay_dead(g, victim);
    if (victim->kind == KIND_PLAYER)
        player_halt(g, (player *)victim);
    if (on_death)
        on_death(g, victim, killed_by);
}

void deaths_resolve(game *g, death_handler *on_death)
{
    vector_each (f, &g->pending_deaths)
        resolve(g, f->victim, &f->blow, on_death);
    vector_clear(&g->pending_deaths);
}
