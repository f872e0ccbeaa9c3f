/* Chat, which is cleaned before anyone sees it. */
#include "game/commands/table.h"

enum {
    CHAT_BYTES_MAX = 4096
};

static refusal chat_clean(const game *g, const char *text, char out[CHAT_BYTES_MAX + 1])
{
    size_t limit = (size_t)g->rules->items.chat_characters;
    if (text && strnlen(text, CHAT_BYTES_MAX + 1) > CHAT_BYTES_MAX)
        return REFUSAL_CHAT_TOO_LONG;
    size_t count = text ? text_clean(out, CHAT_BYTES_MAX + 1, text, CHAT_BYTES_MAX, "") : 0;
    if (count == 0)
        return REFUSAL_EMPTY_CHAT;
    return count > limit ? REFUSAL_CHAT_TOO_LONG : ACCEPTED;
}

refusal chat_check(const game *g, UNUSED const player *p, const command *c)
{
    char text[CHAT_BYTES_MAX + 1];
    return chat_clean(g, c->text, text);
}

void chat_apply(game *g, player *p, const command *c)
{
    char text[CHAT_BYTES_MAX + 1] = "";
    chat_clean(g, c->text, text);
    event *e = event_public(g, EVENT_CHAT, &p->body, ENTITY_NONE);
    e->chat.name = output_text(g, p->name);
    e->chat.text = output_text(g, text);
}
