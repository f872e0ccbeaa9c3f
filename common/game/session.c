/* Using NPCs, objects and graves, and the bank, store or dialogue that this opens. */
#include "game/player.h"

typedef enum {
    USE_NONE,
    USE_TALK,
    USE_BANK,
    USE_STORE,
    USE_ALTAR,
    USE_GRAVE
} use;

void session_close(game *g, player *p, close_reason why)
{
    if (p->session.kind == SESSION_NONE)
        return;
    event_private(g, EVENT_SESSION_CLOSED, p, p->session.target)->closed = why;
    p->session = (player_session){0};
    entity_changed(g, &p->body, PART_SESSION);
}

static void session_open(game *g, player *p, player_session session)
{
    session_close(g, p, CLOSE_NEW_SESSION);
    p->session = session;
    entity_changed(g, &p->body, PART_SESSION);
}

const dialogue_node *player_dialogue(const player *p)
{
    const entity *speaker =
        p->session.kind == SESSION_DIALOGUE ? entity_find(p->game, p->session.target) : NULL;
    const npc_definition *definition = speaker ? content_npc(p->game->content, speaker->content_id) : NULL;
    if (!definition || p->session.node >= definition->dialogue.count)
        return NULL;
    return &definition->dialogue.items[p->session.node];
}

void session_review(game *g, player *p)
{
    session_kind kind = p->session.kind;
    if (kind == SESSION_NONE)
        return;
    const entity *target = entity_find(g, p->session.target);
    if (!target || target->dead || (kind == SESSION_STORE && !player_store(p)) ||
        (kind == SESSION_DIALOGUE && !player_dialogue(p)))
        session_close(g, p, CLOSE_TARGET_GONE);
    else if (entity_distance(&p->body, target) > g->rules->items.session_distance)
        session_close(g, p, CLOSE_DISTANCE);
    else if (kind == SESSION_STORE && store_has_changed(g, p->session.store))
        entity_changed(g, &p->body, PART_SESSION);
}

/* 1 << use, for each that the target has. */
static uint32_t uses_of(const game *g, const entity *target)
{
    static const uint32_t object_uses[OBJECT_RESOURCE + 1] = {
        [OBJECT_BANK] = 1U << USE_BANK, [OBJECT_ALTAR] = 1U << USE_ALTAR};
    const content_meaning *meaning = content_meaning_of(g->content, target->content_id);
    if (target->kind == KIND_GRAVE)
        return 1U << USE_GRAVE;
    if (target->kind == KIND_OBJECT && meaning->object)
        return object_uses[meaning->object->use];
    if (target->kind != KIND_NPC || !meaning->npc || target->dead)
        return 0;
    return (meaning->npc->dialogue.count > 0 ? 1U << USE_TALK : 0) |
           (meaning->npc->services & SERVICE_BANK ? 1U << USE_BANK : 0) |
           (content_store(g->content, target->store) ? 1U << USE_STORE : 0);
}

static use chosen_use(uint32_t uses, interact_option option)
{
    static const uint32_t meant[OPTION_COUNT] = {[OPTION_ANY] = UINT32_MAX,
                                                 [OPTION_TALK] = 1U << USE_TALK,
                                                 [OPTION_BANK] = 1U << USE_BANK,
                                                 [OPTION_STORE] = 1U << USE_STORE};
    uses &= option < OPTION_COUNT ? meant[option] : 0;
    return uses ? (use)__builtin_ctz(uses) : USE_NONE;
}

refusal interact_check(const game *g, const player *p, const command *c)
{
    const entity *target = entity_find(g, c->target);
    if (!target)
        return REFUSAL_UNKNOWN_TARGET;
    uint32_t uses = uses_of(g, target);
    if (uses == 0)
        return REFUSAL_WRONG_TARGET;
    if (chosen_use(uses, c->option) == USE_NONE)
        return REFUSAL_NO_SUCH_OPTION;
    const grave *tomb = as_grave(target);
    return tomb && tomb->record.account != p->account ? REFUSAL_NOT_YOURS : ACCEPTED;
}

static void use_target(game *g, player *p, const entity *target, use how)
{
    switch (how) {
    case USE_TALK: {
        uint32_t entry = (uint32_t)content_npc(g->content, target->content_id)->dialogue_entry;
        session_open(g, p, (player_session){.kind = SESSION_DIALOGUE, .target = target->id, .node = entry});
        break;
    }
    case USE_BANK:
        session_open(g, p, (player_session){.kind = SESSION_BANK, .target = target->id});
        break;
    case USE_STORE:
        session_open(g, p,
                     (player_session){.kind = SESSION_STORE, .target = target->id, .store = target->store});
        break;
    case USE_ALTAR:
        prayer_refill(g, p);
        break;
    case USE_GRAVE:
        grave_show(g, as_grave(target), p);
        break;
    case USE_NONE:
        break;
    }
}

void interact_apply(game *g, player *p, const command *c)
{
    const entity *target = entity_find(g, c->target);
    assert(target);
    use_target(g, p, target, chosen_use(uses_of(g, target), c->option));
}

refusal choose_check(UNUSED const game *g, const player *p, const command *c)
{
    const dialogue_node *node = player_dialogue(p);
    if (!node)
        return REFUSAL_NO_DIALOGUE;
    return c->response < node->responses.count ? ACCEPTED : REFUSAL_NO_SUCH_OPTION;
}

void choose_apply(game *g, player *p, const command *c)
{
    const dialogue_node *node = player_dialogue(p);
    assert(node);
    const dialogue_response *response = &node->responses.items[c->response];
    if (response->effect != EFFECT_NONE) {
        use how = response->effect == EFFECT_OPEN_BANK ? USE_BANK : USE_STORE;
        use_target(g, p, entity_find(g, p->session.target), how);
    } else if (response->next < 0) {
        session_close(g, p, CLOSE_USER_ACTION);
    } else {
        p->session.node = (uint32_t)response->next;
        entity_changed(g, &p->body, PART_SESSION);
    }
}

refusal close_session_check(UNUSED const game *g, const player *p, UNUSED const command *c)
{
    return p->session.kind == SESSION_NONE ? REFUSAL_NO_SESSION : ACCEPTED;
}

void close_session_apply(game *g, player *p, UNUSED const command *c)
{
    session_close(g, p, CLOSE_USER_ACTION);
}
