#include "content/vocabulary.h"

#include <ctype.h>
#include <string.h>

const char *const skill_names[] = {"attack", "strength", "defense", "constitution",
                                   "ranged", "magic",    "prayer",  NULL};
const char *const worn_slot_names[] = {"weapon", "shield", "helmet", "body", "legs",   "boots",
                                       "gloves", "cape",   "amulet", "ring", "arrows", NULL};
const char *const attack_type_names[] = {"melee", "ranged", "magic", NULL};
const char *const bonus_type_names[] = {"stab", "slash", "crush", "ranged", "magic", NULL};
const char *const combat_style_names[] = {"accurate", "aggressive", "defensive", "controlled",
                                          "rapid",    "longrange",  "autocast",  "defensive_autocast",
                                          NULL};
const char *const weapon_type_names[] = {"unarmed", "dagger",   "sword",          "longsword", "scimitar",
                                         "mace",    "axe",      "two_hand_sword", "spear",     "halberd",
                                         "bow",     "crossbow", "staff",          "wand",      NULL};
const char *const rule_set_names[] = {"hyperscape", "osrs", NULL};

static const struct {
    const char *other, *usual;
} SYNONYMS[] = {
    {"hitpoints", "constitution"},
    {"health", "constitution"},
    {"head", "helmet"},
    {"feet", "boots"},
    {"hands", "gloves"},
    {"neck", "amulet"},
    {"ammo", "arrows"},
    {"2h", "weapon"},
    {"2h_sword", "two_hand_sword"},
    {"two_handed_sword", "two_hand_sword"},
    {"battleaxe", "axe"},
    {"shortsword", "sword"},
    {"shortbow", "bow"},
    {"longbow", "bow"},
    {"none", "unarmed"},
    {"shop", "store"},
    {"open_shop", "open_store"},
    {"armour", "armor"},
};

/* Steps past the next letter that counts and gives it; 0 at the end. `recent` holds the letters before it. */
static int next_letter(const char **text, uint64_t *recent)
{
    const uint64_t defen = 0x646566656eULL;
    *text += strspn(*text, "_- ");
    if (!**text)
        return 0;
    int letter = tolower((unsigned char)*(*text)++);
    if (letter == 'c' && (*recent & 0xffffffffffULL) == defen)
        letter = 's';
    *recent = *recent << 8 | (uint64_t)letter;
    return letter;
}

bool term_same(const char *a, const char *b)
{
    uint64_t recent_a = 0;
    uint64_t recent_b = 0;
    for (;;) {
        int letter = next_letter(&a, &recent_a);
        if (letter != next_letter(&b, &recent_b))
            return false;
        if (!letter)
            return true;
    }
}

static int place_of(const char *const *names, const char *name)
{
    for (int i = 0; names[i]; i++)
        if (term_same(names[i], name))
            return i;
    return -1;
}

int term_find(const char *const *names, const char *name)
{
    int place = place_of(names, name);
    for (size_t i = 0; place < 0 && i < COUNT_OF(SYNONYMS); i++)
        if (term_same(SYNONYMS[i].other, name))
            place = place_of(names, SYNONYMS[i].usual);
    return place;
}

const char *term_synonym(size_t index)
{
    return index < COUNT_OF(SYNONYMS) ? SYNONYMS[index].other : NULL;
}
