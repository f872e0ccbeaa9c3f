#include "game/npc/threat.h"

enum {
    USUAL_FOES = 4
};

void threat_open(threat_table *table)
{
    *table = (threat_table){memory_new(USUAL_FOES, sizeof(threat_entry)), 0, USUAL_FOES};
}

threat_entry *threat_find(const threat_table *table, entity_id who)
{
    vector_each (entry, table)
        if (entry->player == who)
            return entry;
    return NULL;
}

threat_entry *threat_find_or_add(threat_table *table, entity_id who)
{
    threat_entry *entry = threat_find(table, who);
    if (!entry) {
        entry = vector_push(table);
        entry->player = who;
    }
    return entry;
}

void threat_prune(const game *g, const entity *owner, threat_table *table)
{
    uint32_t kept = 0;
    vector_each (entry, table) {
        const entity *foe = entity_find_from(g, owner, entry->player);
        if (foe && !foe->dead)
            table->items[kept++] = *entry;
    }
    table->count = kept;
}

const player *threat_top_damager(const game *g, const threat_table *table)
{
    const player *best = NULL;
    int64_t most = 0;
    vector_each (entry, table) {
        const player *p = entry->damage > most ? player_find(g, entry->player) : NULL;
        if (p) {
            best = p;
            most = entry->damage;
        }
    }
    return best;
}
