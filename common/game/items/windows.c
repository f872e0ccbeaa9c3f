/* Using NPCs, objects and graves, and the window that this opens: a bank, a shop or a dialogue. A trade is
 * a window too, so that whatever closes the others ends it. */
#include "game/effects/effects.h"
#include "game/items/items.h"

typedef enum {
    USE_NONE,
    USE_TALK,
    USE_BANK,
    USE_SHOP,
    USE_ALTAR,
    USE_GRAVE,
    USE_PORTAL
} use;

void window_close(game *g, player *p, close_reason why)
{
    if (p->window.kind == WINDOW_NONE)
        return;
    if (p->window.kind == WINDOW_TRADE) {
        trade_close(g, p, why);
        return;
    }
    event_private(g, EVENT_SESSION_CLOSED, p, p->window.target)->closed = why;
    p->window = (player_window){0};
    entity_changed(g, &p->body, PART_WINDOW);
}

void window_open(game *g, player *p, player_window window)
{
    window_close(g, p, CLOSE_NEW_SESSION);
    p->window = window;
    entity_changed(g, &p->body, PART_WINDOW);
}

const dialogue_node *player_dialogue(const player *p)
{
    const entity *speaker = p->window.kind == WINDOW_DIALOGUE ? entity_find(p->game, p->window.target) : NULL;
    const npc_definition *definition = speaker ? content_npc(p->game->content, speaker->content_id) : NULL;
    if (!definition || p->window.node >= definition->dialogue.count)
        return NULL;
    return &definition->dialogue.items[p->window.node];
}

/* Whether such a response is refused depends on so much that it is worked out again in each tick. */
static bool has_actions(const dialogue_node *node)
{
    for (uint32_t i = 0; node && i < node->responses.count; i++)
        if (response_has_actions(&node->responses.items[i]))
            return true;
    return false;
}

void window_review(game *g, player *p)
{
    window_kind kind = p->window.kind;
    if (kind == WINDOW_NONE)
        return;
    if (kind == WINDOW_TRADE) {
        trade_review(g, p);
        return;
    }
    const entity *target = entity_find(g, p->window.target);
    if (!target || target->dead || (kind == WINDOW_SHOP && !player_shop(p)) ||
        (kind == WINDOW_DIALOGUE && !player_dialogue(p)))
        window_close(g, p, CLOSE_TARGET_GONE);
    else if (entity_distance(&p->body, target) > g->rules->items.session_distance)
        window_close(g, p, CLOSE_DISTANCE);
    else if (kind == WINDOW_SHOP ? shop_has_changed(g, p->window.shop) : has_actions(player_dialogue(p)))
        entity_changed(g, &p->body, PART_WINDOW);
}

/* 1 << use, for each that the target has. */
static uint32_t uses_of(const game *g, const entity *target)
{
    static const uint32_t object_uses[OBJECT_RESOURCE + 1] = {
        [OBJECT_BANK] = 1U << USE_BANK, [OBJECT_ALTAR] = 1U << USE_ALTAR};
    const content_meaning *meaning = content_meaning_of(g->content, target->content_id);
    if (target->kind == KIND_GRAVE)
        return 1U << USE_GRAVE;
    if (entity_portal(g, target))
        return 1U << USE_PORTAL;
    if (target->kind == KIND_OBJECT && meaning->object)
        return object_uses[meaning->object->use];
    if (target->kind != KIND_NPC || !meaning->npc || target->dead)
        return 0;
    return (meaning->npc->dialogue.count > 0 ? 1U << USE_TALK : 0) |
           (meaning->npc->services & SERVICE_BANK ? 1U << USE_BANK : 0) |
           (content_shop(g->content, target->shop) ? 1U << USE_SHOP : 0);
}

void window_reload(game *g, player *p)
{
    const entity *target = entity_find(g, p->window.target);
    window_kind kind = p->window.kind;
    if (kind == WINDOW_TRADE) {
        trade_reload(p);
        return;
    }
    /* A new dialogue may have other nodes in these places. */
    bool stays = target && (kind == WINDOW_BANK ? uses_of(g, target) & 1U << USE_BANK
                                                : kind == WINDOW_SHOP && target->shop == p->window.shop);
    if (!stays)
        window_close(g, p, CLOSE_TARGET_GONE);
}

static use chosen_use(uint32_t uses, interact_option option)
{
    static const uint32_t meant[OPTION_COUNT] = {[OPTION_ANY] = UINT32_MAX,
                                                 [OPTION_TALK] = 1U << USE_TALK,
                                                 [OPTION_BANK] = 1U << USE_BANK,
                                                 [OPTION_SHOP] = 1U << USE_SHOP};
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
    const portal_definition *portal = entity_portal(g, target);
    if (portal)
        return travel_check(g, p, portal->to);
    const grave *tomb = as_grave(target);
    return tomb && tomb->record.account != p->account ? REFUSAL_NOT_YOURS : ACCEPTED;
}

static void use_target(game *g, player *p, const entity *target, use how)
{
    switch (how) {
    case USE_TALK: {
        uint32_t entry = (uint32_t)content_npc(g->content, target->content_id)->dialogue_entry;
        window_open(g, p, (player_window){.kind = WINDOW_DIALOGUE, .target = target->id, .node = entry});
        break;
    }
    case USE_BANK:
        window_open(g, p, (player_window){.kind = WINDOW_BANK, .target = target->id});
        break;
    case USE_SHOP:
        window_open(g, p, (player_window){.kind = WINDOW_SHOP, .target = target->id, .shop = target->shop});
        break;
    case USE_ALTAR:
        prayer_refill(g, p);
        break;
    case USE_GRAVE:
        grave_show(g, as_grave(target), p);
        break;
    case USE_PORTAL:
        travel(g, p, entity_portal(g, target)->to, true);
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

refusal choose_check(const game *g, const player *p, const command *c)
{
    const dialogue_node *node = player_dialogue(p);
    if (!node)
        return REFUSAL_NO_DIALOGUE;
    if (c->response >= node->responses.count)
        return REFUSAL_NO_SUCH_OPTION;
    return response_check(g, p, &node->responses.items[c->response]);
}

void choose_apply(game *g, player *p, const command *c)
{
    const dialogue_node *node = player_dialogue(p);
    assert(node);
    const dialogue_response *response = &node->responses.items[c->response];
    response_apply(g, p, response);
    if (response->effect != DIALOGUE_EFFECT_NONE) {
        use how = response->effect == DIALOGUE_EFFECT_OPEN_BANK ? USE_BANK : USE_SHOP;
        use_target(g, p, entity_find(g, p->window.target), how);
    } else if (response->next < 0) {
        window_close(g, p, CLOSE_USER_ACTION);
    } else {
        p->window.node = (uint32_t)response->next;
        entity_changed(g, &p->body, PART_WINDOW);
    }
}

refusal close_window_check(UNUSED const game *g, const player *p, UNUSED const command *c)
{
    return p->window.kind == WINDOW_NONE ? REFUSAL_NO_SESSION : ACCEPTED;
}

void close_window_apply(game *g, player *p, UNUSED const command *c)
{
    window_close(g, p, CLOSE_USER_ACTION);
}
