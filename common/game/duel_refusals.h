/* The rows of game/refusal.h that only duels use. */
#pragma once

#define DUEL_REFUSALS(X)                                                                                   \
    X(NOT_IN_DUEL, "not_in_duel", "You are not in a duel.")                                                \
    X(NOT_FIGHTING, "not_fighting", "The fight has not begun, or is over.")                                \
    X(WRONG_PHASE, "wrong_phase", "That cannot be done at this step of the duel.")                         \
    X(STALE_REVISION, "stale_revision", "The terms have changed. Read them, and accept the new revision.") \
    X(ENDLESS_RULES, "endless_rules", "Those rules leave no way to do damage.")                            \
    X(STAKE_TOO_LONG, "stake_too_long", "A stake has more entries than an inventory has slots.")           \
    X(PLAYER_BUSY, "player_busy", "That player is dead, away, in combat or in another duel.")              \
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
    X(ARENAS_BUSY, "arenas_busy", "Every arena is taken.")                                                 \
    X(DUELS_CLOSED, "duels_closed", "No duel can begin just now. Try again shortly.")                      \
    X(TURN_FULL, "turn_full", "A fighter has 12 commands a tick, of which one may be chat.")
