/* The one table of commands. Each row stands at its number on the wire. commands.h explains the flags. */
#include "game/commands/table.h"
#include "game/combat/combat.h"
#include "game/duels/duels.h"
#include "game/effects/effects.h"
#include "game/items/items.h"
#include "game/movement/movement.h"
#include "game/players/players.h"

enum {
    ANYWHERE = IN_WORLD | IN_FIGHT,
    ALWAYS = IN_WORLD | WHILE_AWAY | WHILE_DEAD,
};

const command_row COMMANDS[COMMAND_KIND_LIMIT] = {
    [COMMAND_MOVE] = {"move", move_check, move_apply, ANYWHERE | STEERS, with_nothing},
    [COMMAND_ATTACK] = {"attack", attack_check, attack_apply, ANYWHERE | STEERS, if_supplied},
    [COMMAND_STOP] = {"stop", NULL, stop_apply, ANYWHERE | STEERS, NULL},
    [COMMAND_EAT] = {"eat", eat_check, eat_apply, ANYWHERE | STEERS | MOVES_ITEMS, with_food},
    [COMMAND_EQUIP] = {"equip", equip_check, equip_apply, ANYWHERE | STEERS | MOVES_ITEMS, with_gear},
    [COMMAND_UNEQUIP] = {"unequip", unequip_check, unequip_apply, ANYWHERE | STEERS | MOVES_ITEMS, with_worn},
    [COMMAND_DROP] = {"drop", drop_check, drop_apply, IN_WORLD | MOVES_ITEMS, with_carried},
    [COMMAND_PICK_UP] = {"pickUp", pick_up_check, pick_up_apply,
                         IN_WORLD | ERRAND | MOVES_ITEMS | NOT_FOR_HOUSE, NULL},
    [COMMAND_LOOT] = {"loot", loot_check, loot_apply, IN_WORLD | ERRAND | MOVES_ITEMS | NOT_FOR_HOUSE, NULL},
    [COMMAND_CHAT] = {"chat", chat_check, chat_apply, ANYWHERE | OUTSIDE_TURNS | WHILE_DEAD | ONCE_A_TURN,
                      NULL},
    [COMMAND_SET_STYLE] = {"setStyle", set_style_check, set_style_apply, ANYWHERE | STEERS, NULL},
    [COMMAND_SET_AUTOCAST] = {"setAutocast", set_autocast_check, set_autocast_apply, ANYWHERE | STEERS, NULL},
    [COMMAND_SET_PRAYER] = {"setPrayer", set_prayer_check, set_prayer_apply, ANYWHERE | STEERS, with_prayers},
    [COMMAND_SET_RUN] = {"setRun", NULL, set_run_apply, ANYWHERE | STEERS | WHILE_DEAD, NULL},
    [COMMAND_SET_AUTO_RETALIATE] = {"setAutoRetaliate", NULL, set_auto_retaliate_apply,
                                    ANYWHERE | STEERS | WHILE_DEAD, NULL},
    [COMMAND_BURY] = {"bury", bury_check, bury_apply, IN_WORLD | MOVES_ITEMS, with_bones},
    [COMMAND_SWAP_SLOTS] = {"swapSlots", swap_slots_check, swap_slots_apply, ANYWHERE | MOVES_ITEMS, NULL},
    [COMMAND_INTERACT] = {"interact", interact_check, interact_apply, IN_WORLD | ERRAND, NULL},
    [COMMAND_CHOOSE] = {"choose", choose_check, choose_apply, IN_WORLD | MOVES_ITEMS, with_responses},
    [COMMAND_CLOSE_SESSION] = {"closeSession", close_window_check, close_window_apply, IN_WORLD,
                               with_nothing},
    [COMMAND_DEPOSIT] = {"deposit", deposit_check, deposit_apply, IN_WORLD | MOVES_ITEMS, with_nothing},
    [COMMAND_WITHDRAW] = {"withdraw", withdraw_check, withdraw_apply, IN_WORLD | MOVES_ITEMS, with_banked},
    [COMMAND_BUY] = {"buy", buy_check, buy_apply, IN_WORLD | MOVES_ITEMS | NOT_FOR_HOUSE, with_wares},
    [COMMAND_SELL] = {"sell", sell_check, sell_apply, IN_WORLD | MOVES_ITEMS, with_carried_at_shop},
    [COMMAND_CLAIM] = {"claim", claim_check, claim_apply, IN_WORLD | MOVES_ITEMS, with_nothing},
    [COMMAND_TRADE] = {"trade", trade_check, trade_apply, IN_WORLD | NOT_FOR_HOUSE, if_ready_to_trade},
    [COMMAND_SET_OFFER] = {"setOffer", set_offer_check, set_offer_apply, IN_WORLD, with_nothing},
    [COMMAND_ACCEPT_TRADE] = {"acceptTrade", accept_trade_check, accept_trade_apply, IN_WORLD | MOVES_ITEMS,
                              with_trade_revision},
    [COMMAND_DECLINE_TRADE] = {"declineTrade", decline_trade_check, decline_trade_apply, IN_WORLD,
                               with_nothing},
    [COMMAND_LOGOUT] = {"logout", logout_check, logout_apply, IN_WORLD, with_nothing},
    [COMMAND_JOIN_QUEUE] = {"joinQueue", join_queue_check, join_queue_apply, ALWAYS, with_nothing},
    [COMMAND_LEAVE_QUEUE] = {"leaveQueue", leave_queue_check, leave_queue_apply, ALWAYS, with_nothing},
    [COMMAND_CHALLENGE] = {"challenge", challenge_check, challenge_apply, ALWAYS, if_free},
    [COMMAND_SET_DUEL_RULES] = {"setDuelRules", set_duel_rules_check, set_duel_rules_apply, ALWAYS,
                                with_nothing},
    [COMMAND_SET_STAKE] = {"setStake", set_stake_check, set_stake_apply, ALWAYS, with_nothing},
    [COMMAND_ACCEPT_DUEL] = {"acceptDuel", accept_duel_check, accept_duel_apply, ALWAYS, if_negotiating},
    [COMMAND_DECLINE_DUEL] = {"declineDuel", decline_duel_check, decline_duel_apply, ALWAYS, with_nothing},
    [COMMAND_SET_NONCE] = {"setNonce", set_nonce_check, set_nonce_apply, ALWAYS, with_text},
    [COMMAND_FORFEIT] = {"forfeit", forfeit_check, forfeit_apply, IN_FIGHT | UNCOUNTED, with_nothing},
    [COMMAND_SET_PLAN] = {"setPlan", set_plan_check, set_plan_apply, ALWAYS, NULL},
    [COMMAND_DRINK] = {"drink", drink_check, drink_apply, ANYWHERE | FROM_ENGINE(2) | STEERS | MOVES_ITEMS,
                       with_potions},
    [COMMAND_CAST] = {"cast", cast_check, cast_apply, ANYWHERE | FROM_ENGINE(2) | STEERS | MOVES_ITEMS,
                      if_can_cast},
    [COMMAND_SET_SPECIAL] = {"setSpecial", set_special_check, set_special_apply,
                             ANYWHERE | FROM_ENGINE(2) | STEERS, with_on},
};

bool command_exists(uint32_t kind)
{
    return kind < COMMAND_KIND_LIMIT && COMMANDS[kind].name;
}

const char *command_name(command_kind kind)
{
    return command_exists(kind) ? COMMANDS[kind].name : "";
}

bool command_has(command_kind kind, uint32_t flag)
{
    return (COMMANDS[kind].flags & flag) != 0;
}
