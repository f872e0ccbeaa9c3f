/* The commitment that is published before a fight, and the key of its random stream. */
#include "content/load.h"
#include "game/fight/fight.h"

#include <sodium.h>
#include <stdio.h>

/* Under the osrs rules, the strength of a spell that a fighter may choose rests on the others of its tier. */
static bool bears_on_fight(const content *c, const kit_set_definition *set, const spell_definition *spell)
{
    if (kit_set_has_spell(set, spell))
        return true;
    vector_each (other, &c->spells)
        if (other->tier == spell->tier && kit_set_has_spell(set, other))
            return true;
    return false;
}

void fight_write_content(const content *c, const arena_definition *arena, const fight_start *start,
                         buffer *out)
{
    VECTOR(symbol) ids = {0};
    for (int side = 0; side < DUEL_SIDES; side++) {
        for (size_t slot = 0; slot < INVENTORY_SLOTS_MAX; slot++)
            *vector_push(&ids) = start->fighters[side].inventory[slot].item;
        for (size_t slot = 0; slot < SLOT_COUNT; slot++)
            *vector_push(&ids) = start->fighters[side].equipment[slot].item;
    }
    const kit_set_definition *set = content_kit_set(c, start->fighters[0].kit_set);
    vector_each (spell, &c->spells)
        if (bears_on_fight(c, set, spell))
            *vector_push(&ids) = spell->id;
    vector_each (prayer, &c->prayers)
        if (kit_set_has_prayer(set, prayer))
            *vector_push(&ids) = prayer->id;
    content_write_excerpt(c, arena->id, ids.items, ids.count, out);
    vector_free(&ids);
}

static void hash_number(crypto_hash_sha256_state *hash, uint32_t number)
{
    uint8_t bytes[] = {(uint8_t)number, (uint8_t)(number >> 8), (uint8_t)(number >> 16),
                       (uint8_t)(number >> 24)};
    crypto_hash_sha256_update(hash, bytes, sizeof(bytes));
}

/* The length goes first, so that no two lists of values give the same bytes. */
static void hash_bytes(crypto_hash_sha256_state *hash, const void *bytes, size_t size)
{
    hash_number(hash, (uint32_t)size);
    crypto_hash_sha256_update(hash, bytes, size);
}

static void hash_text(crypto_hash_sha256_state *hash, const char *text)
{
    hash_bytes(hash, text, strlen(text));
}

static void hash_slots(crypto_hash_sha256_state *hash, const symbols *names, const item_amount *slots,
                       size_t count)
{
    for (size_t slot = 0; slot < count; slot++) {
        hash_text(hash, symbols_name(names, slots[slot].item));
        hash_number(hash, (uint32_t)slots[slot].quantity);
    }
}

static void hash_terms(crypto_hash_sha256_state *hash, const duel_terms *terms)
{
    for (attack_type type = 0; type < ATTACK_TYPE_COUNT; type++)
        hash_number(hash, terms->no_attack[type]);
    hash_number(hash, terms->no_prayer);
    hash_number(hash, terms->no_food);
    hash_number(hash, terms->no_movement);
    hash_number(hash, terms->no_forfeit);
    hash_number(hash, terms->banned_slots);
}

static void hash_fighter(crypto_hash_sha256_state *hash, const symbols *names, const fighter_start *start)
{
    hash_number(hash, start->id);
    hash_text(hash, start->name);
    hash_number(hash, (uint32_t)start->at.x);
    hash_number(hash, (uint32_t)start->at.z);
    for (skill_type which = 0; which < SKILL_COUNT; which++)
        hash_number(hash, (uint32_t)start->levels[which]);
    hash_slots(hash, names, start->inventory, INVENTORY_SLOTS_MAX);
    hash_slots(hash, names, start->equipment, SLOT_COUNT);
    hash_text(hash, combat_style_names[start->style]);
    hash_text(hash, symbols_name(names, start->autocast));
    hash_number(hash, start->defensive_autocast);
    hash_number(hash, start->running);
    hash_number(hash, start->auto_retaliate);
}

void fight_commitment(const fight_committed *to, uint8_t out[DUEL_COMMITMENT_BYTES])
{
    crypto_hash_sha256_state hash;
    crypto_hash_sha256_init(&hash);
    char label[48];
    snprintf(label, sizeof label, "tickstone duel commitment %u", to->start->engine);
    hash_text(&hash, label);
    hash_number(&hash, to->duel_id);
    hash_terms(&hash, &to->start->terms);
    if (to->start->engine >= 2) {
        hash_text(&hash, to->start->has_rule_set ? rule_set_names[to->start->rule_set] : "");
        hash_number(&hash, to->start->hidden_rolls);
    }
    for (int side = 0; side < DUEL_SIDES; side++)
        hash_fighter(&hash, to->symbols, &to->start->fighters[side]);
    hash_bytes(&hash, to->excerpt, to->excerpt_size);
    hash_bytes(&hash, to->secret, DUEL_SECRET_BYTES);
    crypto_hash_sha256_final(&hash, out);
}

void fight_key(const uint8_t secret[DUEL_SECRET_BYTES], const char *first_nonce, const char *second_nonce,
               uint8_t out[RANDOM_KEY_BYTES])
{
    crypto_hash_sha256_state hash;
    crypto_hash_sha256_init(&hash);
    hash_text(&hash, "tickstone duel key 1");
    hash_bytes(&hash, secret, DUEL_SECRET_BYTES);
    hash_text(&hash, first_nonce);
    hash_text(&hash, second_nonce);
    crypto_hash_sha256_final(&hash, out);
}
