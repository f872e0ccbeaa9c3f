#include "match/terms.h"

bool duel_terms_can_end(const duel_terms *terms)
{
    bool has_bow = !(terms->banned_slots & (1U << SLOT_WEAPON | 1U << SLOT_ARROWS));
    return !terms->no_attack[ATTACK_MELEE] || !terms->no_attack[ATTACK_MAGIC] ||
           (!terms->no_attack[ATTACK_RANGED] && has_bow);
}

bool duel_text_is_plain(const char *text, size_t most)
{
    for (size_t i = 0; text && text[i]; i++)
        if (i == most || text[i] < ' ' || text[i] > '~')
            return false;
    return true;
}

const char *duel_reason_name(duel_reason reason)
{
    static const char *const names[DUEL_REASON_COUNT] = {
        "", "kill", "forfeit", "disconnect", "time_limit", "double_kill", "cancelled", "timeout"};
    return names[reason];
}
