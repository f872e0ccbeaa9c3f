/* Every reason for which the game refuses a command or gives up on something under way. */
#pragma once

/* The constant, the code that programs see, and the message that people see. */
#define REFUSALS(X)                                                                                        \
    X(NOT_IN_WORLD, "not_in_world", "That player is not in the world.")                                    \
    X(BAD_COMMAND, "bad_command", "The game has no such command, or one of its values is out of range.")   \
    X(BAD_QUANTITY, "bad_quantity", "The amount must be at least 1, and no more than a stack holds.")      \
    X(BAD_LEVEL, "bad_level",                                                                              \
      "A level must be from 1 to the highest, which is 99 unless content changes it.")                     \
    X(DEAD, "dead", "You cannot do that while you are dead.")                                              \
    X(IN_COMBAT, "in_combat", "You cannot do that during combat.")                                         \
    X(IN_DUEL, "in_duel", "That cannot be done during a duel.")                                            \
    X(DUEL_RULE, "duel_rule", "The rules of this duel forbid that.")                                       \
    X(HOUSE_AGENT, "house_agent", "House agents cannot own items.")                                        \
    X(UNKNOWN_TARGET, "unknown_target", "There is nothing with that id.")                                  \
    X(WRONG_TARGET, "wrong_target", "You cannot do that to that target.")                                  \
    X(NOT_ATTACKABLE, "not_attackable", "You cannot attack that.")                                         \
    X(TARGET_DEAD, "target_dead", "Your target is already dead.")                                          \
    X(NO_PVP, "no_pvp", "Players can fight only in a duel, or when both are in the wilderness.")           \
    X(OUT_OF_REACH, "out_of_reach", "You cannot reach that.")                                              \
    X(BLOCKED_TILE, "blocked_tile", "Nobody can stand on that tile.")                                      \
    X(UNKNOWN_OBJECT, "unknown_object", "There is no object with that id.")                                \
    X(NO_ROOM, "no_room", "Someone stands there, or it is outside the world or in an arena.")              \
    X(NO_ARROWS, "no_arrows", "You do not have enough arrows equipped.")                                   \
    X(WRONG_ARROWS, "wrong_arrows", "Your weapon cannot shoot that ammunition.")                           \
    X(NO_RUNES, "no_runes", "You do not have the runes for that spell.")                                   \
    X(LEVEL_TOO_LOW, "level_too_low", "Your level is too low for that.")                                   \
    X(UNKNOWN_ITEM, "unknown_item", "There is no item with that id.")                                      \
    X(UNKNOWN_SPELL, "unknown_spell", "There is no spell with that id.")                                   \
    X(UNKNOWN_PRAYER, "unknown_prayer", "There is no prayer with that id.")                                \
    X(NO_SUCH_STYLE, "no_such_style", "Your weapon does not have that style.")                             \
    X(NO_SPELL, "no_spell", "Choose a spell to autocast first.")                                           \
    X(NO_PRAYER_POINTS, "no_prayer_points", "You have no prayer points left. An altar restores them.")     \
    X(NO_ITEM, "no_item", "You are not carrying that item.")                                               \
    X(NOT_ENOUGH, "not_enough", "There are not that many.")                                                \
    X(NOT_FOOD, "not_food", "You cannot eat that.")                                                        \
    X(ALREADY_EATING, "already_eating", "You are already eating.")                                         \
    X(NOT_POTION, "not_potion", "You cannot drink that.")                                                  \
    X(ALREADY_DRINKING, "already_drinking", "You cannot drink again yet.")                                 \
    X(FROZEN, "frozen", "You are frozen, and cannot move.")                                                \
    X(NO_SPECIAL, "no_special", "Your weapon has no special attack.")                                      \
    X(NO_ENERGY, "no_energy", "You do not have enough special energy.")                                    \
    X(SPELL_NOT_READY, "spell_not_ready", "You cannot cast a spell on yourself again yet.")                \
    X(NOT_AN_ATTACK, "not_an_attack", "That spell is no attack. Use cast.")                                \
    X(PROTECTION_BARRED, "protection_barred", "You cannot use a protection prayer just now.")              \
    X(NOT_IN_KIT_SET, "not_in_kit_set", "This duel's kit set does not have that prayer or spell.")         \
    X(NOT_BONES, "not_bones", "You cannot bury that.")                                                     \
    X(ALREADY_BURYING, "already_burying", "You are still burying the last bones.")                         \
    X(NOT_WEARABLE, "not_wearable", "You cannot wear or wield that.")                                      \
    X(NOT_WORN, "not_worn", "You are not wearing that.")                                                   \
    X(INVENTORY_FULL, "inventory_full", "There is no room for that in your inventory.")                    \
    X(STACK_FULL, "stack_full", "That stack cannot hold any more.")                                        \
    X(GROUND_FULL, "ground_full", "Too much lies on the ground here already.")                             \
    X(NOT_YOURS, "not_yours", "That belongs to someone else.")                                             \
    X(NOT_IN_GRAVE, "not_in_grave", "The grave does not hold that item.")                                  \
    X(NO_CLAIMS, "no_claims", "Nothing is waiting for you to claim it.")                                   \
    X(NO_SUCH_OPTION, "no_such_option", "That is not one of the choices.")                                 \
    X(NO_SESSION, "no_session", "You have no bank, store or dialogue open.")                               \
    X(NO_DIALOGUE, "no_dialogue", "You are not talking to anyone.")                                        \
    X(NO_BANK, "no_bank", "Open a bank first.")                                                            \
    X(BANK_FULL, "bank_full", "There is no room for that in your bank.")                                   \
    X(NOT_IN_BANK, "not_in_bank", "Your bank does not hold that item.")                                    \
    X(NO_STORE, "no_store", "Open a store first.")                                                         \
    X(NOT_SOLD, "not_sold", "This store does not sell that.")                                              \
    X(NOT_BOUGHT, "not_bought", "This store does not buy that.")                                           \
    X(OUT_OF_STOCK, "out_of_stock", "The store does not have that many.")                                  \
    X(NOT_ENOUGH_COINS, "not_enough_coins", "You do not have enough coins.")                               \
    X(NOT_TRADEABLE, "not_tradeable", "That item cannot change hands.")                                    \
    X(ALREADY_CHOSEN, "already_chosen", "You have already had that, and can have it only once.")           \
    X(JUST_ARRIVED, "just_arrived", "You have only just arrived.")                                         \
    X(LAND_CHANGED, "land_changed", "The land has changed where you stood, so you were moved to safety.")  \
    X(ITEMS_MOVED, "items_moved",                                                                          \
      "The land has changed under your grave or items. They now lie close by, or where characters begin.") \
    X(NO_TRADE, "no_trade", "You are not trading with anyone.")                                            \
    X(TRADING, "trading", "You are already trading.")                                                      \
    X(TRADER_TOO_FAR, "trader_too_far", "Come within 15 tiles, and both into or out of the wilderness.")   \
    X(OTHER_FULL, "other_full", "The other player has no room for what you offer.")                        \
    X(TRADE_DECLINED, "trade_declined", "Your request to trade was declined.")                             \
    X(EMPTY_CHAT, "empty_chat", "The message has no visible text.")                                        \
    X(CHAT_TOO_LONG, "chat_too_long", "The message is too long.")                                          \
    X(NOT_IN_DUEL, "not_in_duel", "You are not in a duel.")                                                \
    X(NOT_FIGHTING, "not_fighting", "The fight has not begun, or is over.")                                \
    X(WRONG_PHASE, "wrong_phase", "That cannot be done at this step of the duel.")                         \
    X(STALE_REVISION, "stale_revision", "The terms have changed. Read them, and accept the new revision.") \
    X(ENDLESS_RULES, "endless_rules", "Those rules leave no way to do damage.")                            \
    X(STAKE_TOO_LONG, "stake_too_long", "An offer has more entries than an inventory has slots.")          \
    X(PLAYER_BUSY, "player_busy", "That player is dead, away, or in combat, a duel or a trade.")           \
    X(SCHEDULED_ONLY, "scheduled_only", "House agents fight only scheduled duels. Join the queue.")        \
    X(NO_CHALLENGE, "no_challenge", "There is no challenge to decline.")                                   \
    X(CHALLENGE_EXPIRED, "challenge_expired", "Your challenge was not taken up in time.")                  \
    X(CHALLENGE_DECLINED, "challenge_declined", "Your challenge was declined.")                            \
    X(NOT_QUEUED, "not_queued", "That player is not in the queue.")                                        \
    X(UNKNOWN_KIT_SET, "unknown_kit_set", "There is no kit set with that id.")                             \
    X(UNKNOWN_ROLE, "unknown_role", "The kit set has no role with that id.")                               \
    X(UNKNOWN_DUEL, "unknown_duel", "No running duel has that id.")                                        \
    X(BAD_MODEL, "bad_model", "A model's name is at most 64 printable ASCII characters.")                  \
    X(BAD_NONCE, "bad_nonce", "A nonce is 1 to 64 printable ASCII characters.")                            \
    X(NONCE_SET, "nonce_set", "You have already given a nonce for this duel.")                             \
    X(STAKE_TOO_FAR, "stake_too_far", "Items in the wilderness can be staked only against someone near.")  \
    X(ARENAS_BUSY, "arenas_busy", "This world runs as many fights as it can.")                             \
    X(NO_DUELS, "no_duels", "This game has no arena or no kit set for such a duel.")                       \
    X(DUELS_CLOSED, "duels_closed", "No duel can begin just now. Try again shortly.")                      \
    X(TURN_FULL, "turn_full", "A fighter has 24 commands a tick, of which one may be chat.")

#define REFUSAL_CONSTANT(constant, code, message) REFUSAL_##constant,
typedef enum {
    ACCEPTED,
    REFUSALS(REFUSAL_CONSTANT) REFUSAL_COUNT
} refusal;

/* Both are "" for ACCEPTED. */
const char *refusal_code(refusal why);
const char *refusal_message(refusal why);
