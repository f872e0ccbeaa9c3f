#include "clients/python/native/text.h"

#include "base/vector.h"
#include "clients/python/native/loaded.h"
#include "service/message.h"
#include "text_view/text_view.h"

/* What was written is never empty, so no bytes mean a failure. */
static void *hand_over(const buffer *out, region *memory, size_t *size)
{
    region_free(memory);
    *size = out->size;
    return out->data;
}

void *env_text_rules(const env_content *loaded, const void *update, size_t update_size, const char *kit_set,
                     size_t *size, problem *why)
{
    const content *c = loaded->content;
    region memory = {0};
    buffer out = {0};
    const Pb__Update *seen = message_unpack(&pb__update__descriptor, update, update_size, &memory, why);
    bool has_duel = seen && seen->duel;
    const char *wanted = has_duel ? seen->duel->kit_set : kit_set;
    const kit_set_definition *set = content_kit_set(c, symbols_find(c->symbols, wanted));
    if (set || (has_duel && !*wanted))
        text_view_rules(&out, c, set, seen);
    else if (seen && update_size > 0 && !has_duel)
        problem_set(why, "the update shows no duel");
    else if (seen)
        refuse_kit_set(c, wanted, why);
    return hand_over(&out, &memory, size);
}

void *env_text_turn(const env_content *loaded, const void *update, size_t update_size, const void *sent,
                    size_t sent_size, size_t *size, problem *why)
{
    region memory = {0};
    buffer out = {0};
    const Pb__Update *seen = message_unpack(&pb__update__descriptor, update, update_size, &memory, why);
    const Pb__TurnRequest *turn =
        message_unpack(&pb__turn_request__descriptor, sent, sent_size, &memory, why);
    if (seen && turn)
        text_view_turn(&out, loaded->content, seen, turn);
    return hand_over(&out, &memory, size);
}

void *env_text_read(const env_content *loaded, const void *update, size_t update_size, const char *answer,
                    size_t answer_size, size_t *size, problem *why)
{
    region memory = {0};
    buffer out = {0};
    const Pb__Update *seen = message_unpack(&pb__update__descriptor, update, update_size, &memory, why);
    const Pb__TurnRequest *turn =
        seen ? text_view_read(loaded->content, seen, answer, answer_size, &memory, why) : NULL;
    if (turn)
        message_pack(&turn->base, &out);
    return hand_over(&out, &memory, size);
}

void env_text_free(void *bytes)
{
    free(bytes);
}
