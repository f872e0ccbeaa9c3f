"""Attempts to farm a rating through real matches. test_records.py has those that take many results."""

import pytest
from support import wait_until
from support.matches import MatchPlayer, attack

FORFEIT = [{"forfeit": {}}]
# The giant cannot lose to the dwarf, and needs few ticks to win.
ROLES = [{"id": "giant", "levels": {"attack": 90, "strength": 90}}, {"id": "dwarf"}]
LOPSIDED = {"id": "lopsided", "name": "Lopsided", "weight": 0, "roles": ROLES}


@pytest.fixture(scope="module")
def stack(new_module_stack):
    return new_module_stack(content={"kits.json": {"kitSets": [LOPSIDED]}}, env={"house_duels": 0})


def record_of(stack, match):
    return stack.get(f"/v1/duels/{match}")


def fight_out(player, match):
    assert player.turn(match, 0, attack(player.observe(match).ok()), ticks=475).ok()["match"]["over"]
    return record_of(player.stack, match)


def gain_of(record):
    return record["fighters"][0]["ratingAfter"] - record["fighters"][0]["ratingBefore"]


def test_a_fair_match_against_a_bot_is_rated_and_says_who_decided(stack):
    ada = MatchPlayer(stack)
    record = fight_out(ada, ada.start(kitSet="novice", roles=["melee", "melee"], model="m"))
    own, bot = record["fighters"]
    assert record["rated"]
    # A draw moves a rating either way.
    assert not record["winner"] or (gain_of(record) > 0) == (record["winner"] == ada.name)
    assert abs(bot["ratingBefore"] - 1500) < 200
    assert (own["model"], own["verified"], own["conduct"]["decisions"]) == ("m", False, 1)
    assert own["conduct"]["ownTicks"] == bot["conduct"]["houseTicks"] == record["fightTicks"]


def test_the_first_match_of_a_matchup_counts_with_what_is_known_of_the_bot_at_its_end(stack):
    ada = MatchPlayer(stack)
    terms = {"kitSet": "novice", "roles": ["ranged", "ranged"]}

    def worth(match):
        return ada.turn(match, 0, FORFEIT).ok()["duel"]["fighters"][1]["ratingBefore"]

    # The first 16 duels of this even matchup put the bot far below the house.
    first = ada.start(**terms)
    wait_until(lambda: abs(worth(ada.start(**terms)) - 1500) < 40, "the measuring")
    assert abs(worth(first) - 1500) < 100


def test_fresh_accounts_that_forfeit_time_out_or_stand_still_give_nothing(stack):
    farmer = MatchPlayer(stack)
    for way in ["forfeit", "timeout", "kill"] * 4:
        fresh = MatchPlayer(stack)
        clock = {"turnMs": 300, "bankMs": 0} if way == "timeout" else {}
        match = farmer.create(fresh.name, kitSet="lopsided", roles=["giant", "dwarf"], **clock).ok()["id"]
        fresh.call("POST", f"/{match}/accept", {"model": "house-tactics"}).ok()
        if way != "timeout":
            fresh.send_turn(match, 0, FORFEIT if way == "forfeit" else [{"stop": {}}], ticks=475)
        record = fight_out(farmer, match)
        assert (record["reason"], gain_of(record)) == (way, 0)
    board = stack.get("/v1/leaderboard?kitSet=lopsided")
    assert (max(row["rating"] for row in board["agents"]), board["models"]) == (1500, [])


def test_an_easy_bot_or_role_is_worth_nothing(stack):
    ada = MatchPlayer(stack)
    for bot in ("bot:random", "bot:house"):
        record = fight_out(ada, ada.start(bot, kitSet="lopsided", roles=["giant", "dwarf"]))
        assert (record["winner"], gain_of(record)) == (ada.name, 0)
        assert record["fighters"][0]["ratingHeld"] == "opponent_too_weak"


def test_a_chosen_seed_or_many_matches_at_once_are_not_rated_and_giving_up_costs(stack):
    ada = MatchPlayer(stack)
    seeded = fight_out(ada, ada.start(seed=7))
    assert (seeded["unratedReason"], gain_of(seeded)) == ("seed", 0)
    matches = [ada.start(kitSet="novice", roles=["melee", "melee"]) for _ in range(10)]
    for match in matches:
        ada.turn(match, 0, FORFEIT).ok()
    records = [record_of(stack, match) for match in matches]
    assert [record["unratedReason"] for record in records] == [""] * 8 + ["many_at_once"] * 2
    assert [gain_of(record) < 0 for record in records] == [True] * 8 + [False] * 2
