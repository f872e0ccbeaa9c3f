/* The table of commands, and the way that each is checked, begun and finished. */
#include "game/combat.h"
#include "game/duel_hooks.h"
#include "game/movement.h"
#include "game/player.h"
#include "grid/sight.h"

enum {
    CHAT_BYTES_MAX = 4096
};

static refusal move_check(const game *g, UNUSED const player *p, UNUSED const command *c)
{
    return g->bans.no_movement ? REFUSAL_DUEL_RULE : ACCEPTED;
}

static void move_apply(game *g, player *p, const command *c)
{
    p->errand.target = ENTITY_NONE;
    attack_disengage(g, &p->body);
    movement_go_to(g, p, tile_clamped(c->to.x, c->to.z));
}

static void stop_apply(game *g, player *p, UNUSED const command *c)
{
    player_halt(g, p);
}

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

static refusal chat_check(const game *g, UNUSED const player *p, const command *c)
{
    char text[CHAT_BYTES_MAX + 1];
    return chat_clean(g, c->text, text);
}

static void chat_apply(game *g, player *p, const command *c)
{
    char text[CHAT_BYTES_MAX + 1] = "";
    chat_clean(g, c->text, text);
    event *e = event_public(g, EVENT_CHAT, &p->body, ENTITY_NONE);
    e->chat.name = output_text(g, p->name);
    e->chat.text = output_text(g, text);
}

static void set_run_apply(game *g, player *p, const command *c)
{
    p->character.running = c->on;
    player_changed(g, p, PART_STANCE);
}

static void set_auto_retaliate_apply(game *g, player *p, const command *c)
{
    p->character.auto_retaliate = c->on;
    player_changed(g, p, PART_STANCE);
}

static refusal logout_check(UNUSED const game *g, const player *p, UNUSED const command *c)
{
    return p->body.in_combat ? REFUSAL_IN_COMBAT : ACCEPTED;
}

static void logout_apply(game *g, player *p, UNUSED const command *c)
{
    player_halt(g, p);
    p->logging_out |= !p->leaving;
    player_begin_leaving(g, p);
}

enum {
    EVEN_DEAD = 1 << 0,
    WORLD_ONLY = 1 << 1,
    OWNERS_ONLY = 1 << 2, /* it could bring items to a house agent, which is never saved */
    ERRAND = 1 << 3,      /* the player walks to the target first */
};

/* A row without `check` has only its flags to pass. Duels answer the rows without `apply`. */
static const struct {
    const char *name;
    refusal (*check)(const game *g, const player *p, const command *c);
    void (*apply)(game *g, player *p, const command *c);
    uint32_t flags;
} commands[COMMAND_KIND_COUNT] = {
    [COMMAND_MOVE] = {"move", move_check, move_apply, 0},
    [COMMAND_ATTACK] = {"attack", attack_check, attack_apply, 0},
    [COMMAND_STOP] = {"stop", NULL, stop_apply, 0},
    [COMMAND_EAT] = {"eat", eat_check, eat_apply, 0},
    [COMMAND_EQUIP] = {"equip", equip_check, equip_apply, 0},
    [COMMAND_UNEQUIP] = {"unequip", unequip_check, unequip_apply, 0},
    [COMMAND_DROP] = {"drop", drop_check, drop_apply, WORLD_ONLY},
    [COMMAND_PICK_UP] = {"pickUp", pick_up_check, pick_up_apply, WORLD_ONLY | OWNERS_ONLY | ERRAND},
    [COMMAND_LOOT] = {"loot", loot_check, loot_apply, WORLD_ONLY | OWNERS_ONLY | ERRAND},
    [COMMAND_CHAT] = {"chat", chat_check, chat_apply, EVEN_DEAD},
    [COMMAND_SET_STYLE] = {"setStyle", set_style_check, set_style_apply, 0},
    [COMMAND_SET_AUTOCAST] = {"setAutocast", set_autocast_check, set_autocast_apply, 0},
    [COMMAND_SET_PRAYER] = {"setPrayer", set_prayer_check, set_prayer_apply, 0},
    [COMMAND_SET_RUN] = {"setRun", NULL, set_run_apply, EVEN_DEAD},
    [COMMAND_SET_AUTO_RETALIATE] = {"setAutoRetaliate", NULL, set_auto_retaliate_apply, EVEN_DEAD},
    [COMMAND_BURY] = {"bury", bury_check, bury_apply, WORLD_ONLY},
    [COMMAND_SWAP_SLOTS] = {"swapSlots", swap_slots_check, swap_slots_apply, 0},
    [COMMAND_INTERACT] = {"interact", interact_check, interact_apply, WORLD_ONLY | ERRAND},
    [COMMAND_CHOOSE] = {"choose", choose_check, choose_apply, WORLD_ONLY},
    [COMMAND_CLOSE_SESSION] = {"closeSession", close_session_check, close_session_apply, WORLD_ONLY},
    [COMMAND_DEPOSIT] = {"deposit", deposit_check, deposit_apply, WORLD_ONLY},
    [COMMAND_WITHDRAW] = {"withdraw", withdraw_check, withdraw_apply, WORLD_ONLY},
    [COMMAND_BUY] = {"buy", buy_check, buy_apply, WORLD_ONLY | OWNERS_ONLY},
    [COMMAND_SELL] = {"sell", sell_check, sell_apply, WORLD_ONLY},
    [COMMAND_CLAIM] = {"claim", claim_check, claim_apply, WORLD_ONLY},
    [COMMAND_LOGOUT] = {"logout", logout_check, logout_apply, WORLD_ONLY},
    [COMMAND_JOIN_QUEUE] = {"joinQueue", NULL, NULL, WORLD_ONLY},
    [COMMAND_LEAVE_QUEUE] = {"leaveQueue", NULL, NULL, WORLD_ONLY},
    [COMMAND_CHALLENGE] = {"challenge", NULL, NULL, WORLD_ONLY},
    [COMMAND_SET_DUEL_RULES] = {"setDuelRules", NULL, NULL, WORLD_ONLY},
    [COMMAND_SET_STAKE] = {"setStake", NULL, NULL, WORLD_ONLY},
    [COMMAND_ACCEPT_DUEL] = {"acceptDuel", NULL, NULL, WORLD_ONLY},
    [COMMAND_DECLINE_DUEL] = {"declineDuel", NULL, NULL, WORLD_ONLY},
    [COMMAND_SET_NONCE] = {"setNonce", NULL, NULL, WORLD_ONLY},
    [COMMAND_FORFEIT] = {"forfeit", NULL, NULL, WORLD_ONLY},
    [COMMAND_SET_PLAN] = {"setPlan", NULL, NULL, WORLD_ONLY},
};

const char *command_name(command_kind kind)
{
    return kind < COMMAND_KIND_COUNT ? commands[kind].name : "";
}

static refusal check_flags(const game *g, uint32_t flags, bool dead, bool house)
{
    if (g->fight && (flags & WORLD_ONLY))
        return REFUSAL_IN_DUEL;
    if (dead && !(flags & EVEN_DEAD))
        return REFUSAL_DEAD;
    return house && (flags & OWNERS_ONLY) ? REFUSAL_HOUSE_AGENT : ACCEPTED;
}

void commands_open(game *g)
{
    for (command_kind kind = 0; kind < COMMAND_KIND_COUNT; kind++)
        for (int dead = 0; dead <= 1; dead++)
            for (int house = 0; house <= 1; house++)
                if (check_flags(g, commands[kind].flags, dead, house) == ACCEPTED)
                    g->open_commands[dead][house] |= COMMAND_BIT(kind);
}

refusal command_check(const game *g, const player *p, const command *c)
{
    refusal why = check_flags(g, commands[c->kind].flags, p->body.dead, p->house);
    return why == ACCEPTED && commands[c->kind].check ? commands[c->kind].check(g, p, c) : why;
}

static bool has_arrived(const game *g, const player *p, entity_id target)
{
    const entity *e = entity_find(g, target);
    return e && reach_object(g->grid, p->body.at, entity_body(e));
}

static void begin_errand(game *g, player *p, const command *c)
{
    /* The route is kept for a target that is asked for again. */
    if (p->errand.target != c->target)
        player_halt(g, p);
    p->errand.kind = c->kind;
    p->errand.target = c->target;
    p->errand.item = c->item;
    p->errand.quantity = c->kind == COMMAND_LOOT ? c->quantity : 0;
    p->errand.option = c->kind == COMMAND_INTERACT ? c->option : OPTION_ANY;
}

static void command_apply(game *g, player *p, const command *c)
{
    if (commands[c->kind].flags & ERRAND) {
        if (!has_arrived(g, p, c->target)) {
            begin_errand(g, p, c);
            return;
        }
        player_halt(g, p);
    }
    commands[c->kind].apply(g, p, c);
}

static bool is_for_duels(const game *g, const player *p, const command *c)
{
    return !g->fight && duels_own_command(p, c);
}

static refusal check(const game *g, const player *p, const command *c)
{
    if (!p)
        return REFUSAL_NOT_IN_WORLD;
    if (c->kind >= COMMAND_KIND_COUNT)
        return REFUSAL_BAD_COMMAND;
    return is_for_duels(g, p, c) ? duels_check(g, p, c) : command_check(g, p, c);
}

refusal game_check(const game *g, const command *c)
{
    return check(g, player_find(g, c->player), c);
}

refusal game_command(game *g, const command *c)
{
    player *p = player_find(g, c->player);
    refusal why = check(g, p, c);
    if (why != ACCEPTED)
        return why;
    if (is_for_duels(g, p, c))
        duels_apply(g, p, c);
    else
        command_apply(g, p, c);
    return ACCEPTED;
}

void errand_abandon(game *g, player *p, refusal why)
{
    player_halt(g, p);
    player_notify(g, p, why);
}

static void finish_errand(game *g, player *p)
{
    if (entity_find(g, p->errand.target) && !has_arrived(g, p, p->errand.target))
        return;
    command c = {
        .kind = p->errand.kind, .player = p->body.id, .target = p->errand.target, .item = p->errand.item};
    if (c.kind == COMMAND_INTERACT)
        c.option = p->errand.option;
    else
        c.quantity = p->errand.quantity;
    /* Much can have changed on the way. */
    refusal why = command_check(g, p, &c);
    if (why == ACCEPTED)
        command_apply(g, p, &c);
    else
        errand_abandon(g, p, why);
}

void errands_finish(game *g)
{
    vector_each (p, &g->players)
        if ((*p)->errand.target != ENTITY_NONE)
            finish_errand(g, *p);
}
