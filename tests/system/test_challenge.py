"""Staked challenges through the real services, and the commands that work on duels without a stack."""

import hashlib
import json
import struct

import pytest
from google.protobuf import json_format
from support import Refused, cli, message, quantity_of, wait_until

QUIET = {"house_agents": 0, "lease_ms": 1000}
SKILLS = ["ATTACK", "STRENGTH", "DEFENSE", "CONSTITUTION", "RANGED", "MAGIC", "PRAYER"]
SLOTS = ["WEAPON", "SHIELD", "HELMET", "BODY", "LEGS", "BOOTS", "GLOVES", "CAPE", "AMULET", "RING", "ARROWS"]
RULES = ["noMelee", "noRanged", "noMagic", "noPrayer", "noFood", "noMovement", "noForfeit"]


def commitment_of(replay):
    """The commitment, worked out from docs/duels.md alone."""

    def number(value):
        return struct.pack("<I", value & 0xFFFFFFFF)

    def block(value):
        value = value.encode() if isinstance(value, str) else value
        return number(len(value)) + value

    duel = replay["duel"]
    banned = sum(1 << SLOTS.index(slot.removeprefix("WORN_SLOT_")) for slot in duel["rules"]["bannedSlots"])
    parts = [block("tickstone duel commitment 2"), number(duel["id"])]
    parts += [*(number(duel["rules"][rule]) for rule in RULES), number(banned)]
    parts += [block(replay["ruleSet"]), number(replay["hiddenRolls"])]
    for start in replay["starts"]:
        levels = {skill["skill"]: skill["level"] for skill in start["skills"]}
        held = {each["slot"]: each for each in start["inventory"] + start["equipment"]}
        parts += [
            number(start["id"]),
            block(start["name"]),
            *(number(start["position"][axis]) for axis in "xz"),
        ]
        parts += [number(levels[f"SKILL_{skill}"]) for skill in SKILLS]
        for slot in [*range(28), *(f"WORN_SLOT_{slot}" for slot in SLOTS)]:
            each = held.get(slot, {"item": "", "quantity": 0})
            parts += [block(each["item"]), number(each["quantity"])]
        parts += [block(start["style"].removeprefix("STYLE_").lower()), block(start["autocast"])]
        parts += [number(start[flag]) for flag in ("defensiveAutocast", "running", "autoRetaliate")]
    parts += [block(replay["content"]), block(bytes.fromhex(duel["secret"]))]
    return hashlib.sha256(b"".join(parts)).hexdigest()


def duel_of(player):
    return player.observe().get("duel", {})


def accept(*players):
    revision = duel_of(players[0])["revision"]
    for player in players:
        player.do(acceptDuel={"revision": revision})


def agree(ada, bob, rules):
    """Ada stakes 10 coins, and Bob 20 coins and his sword."""
    ada.do(challenge={"name": bob.name})
    assert [each["name"] for each in bob.me["challenges"]] == [ada.name]
    bob.do(challenge={"target": ada.me["id"]})
    ada.do(setDuelRules={"rules": rules})
    accept(ada, bob)
    ada.do(setStake={"items": [{"item": "coins", "quantity": 10}]})
    seen = duel_of(ada)["revision"]
    bob.do(setStake={"items": [{"item": "coins", "quantity": 20}, {"item": "bronze_sword", "quantity": 1}]})
    with pytest.raises(Refused, match="stale_revision"):
        ada.do(acceptDuel={"revision": seen})
    accept(ada, bob)
    accept(ada, bob)


def owned(player, item):
    me = player.me
    return quantity_of(me["inventory"] + me["equipment"] + me["claims"], item)


def test_a_staked_challenge_is_paid_stored_and_replayed(new_stack, tmp_path):
    content = {"rules.yaml": "duels: {countdownTicks: 100}"}
    stack = new_stack(gateways=2, tick_ms=25, env=QUIET, content=content)
    ada, bob = stack.player("ada"), stack.player("bob", gateway=1)
    for skill in ("ranged", "constitution"):
        stack.admin("level", name="ada", skill=skill, level=70)
    ada.do(setPlan={"plan": {}})
    agree(ada, bob, {"noMagic": True, "bannedSlots": ["WORN_SLOT_SHIELD"]})
    bob.do(setNonce={"nonce": "pepper"})
    announced = duel_of(bob)
    assert announced["secret"] == ""
    stack.cli("audit")

    result = wait_until(lambda: (duel := duel_of(bob))["reason"] and duel, "the result")
    assert (result["winner"], result["reason"]) == ("ada", "kill")
    assert stack.get(f"/v1/duels/{result['id']}")["winner"] == "ada"
    wait_until(lambda: not duel_of(bob), "the duel to close")

    replay = stack.get(f"/v1/duels/{result['id']}/replay")
    shots = sum("projectileLaunched" in event for frame in replay["frames"] for event in frame["events"])
    assert shots > 0
    stack.restart()
    assert [owned(ada, item) for item in ("coins", "bronze_sword", "bronze_arrow")] == [45, 2, 50 - shots]
    assert [owned(bob, item) for item in ("coins", "bronze_sword", "shortbow", "air_rune")] == [5, 0, 1, 25]
    stack.cli("audit")

    assert commitment_of(replay) == announced["commitment"]
    assert replay["duel"]["fighters"][1]["nonce"] == "pepper"
    (tmp_path / "replay").write_bytes(json_format.ParseDict(replay, message("Replay")()).SerializeToString())
    assert (
        "ada won"
        in cli("replay", "verify", tmp_path / "replay", "--commitment", announced["commitment"]).stdout
    )
    assert (
        "not the one given"
        in cli("replay", "verify", tmp_path / "replay", "--commitment", "0" * 64, status=1).stderr
    )
    (tmp_path / "replay").write_text(json.dumps(replay, indent=2), encoding="utf-16")
    assert "bob gave pepper" in cli("replay", "verify", tmp_path / "replay").stdout
    other = cli("replay", "verify", "-", "--json", input=json.dumps(replay | {"engineVersion": 0}), status=1)
    assert json.loads(other.stdout)["verdict"] == "other_engine"


@pytest.mark.parametrize("ending", ["crash", "stop"])
def test_stakes_come_back_when_the_world_goes_down_in_a_fight(new_stack, ending):
    stack = new_stack(env=QUIET)
    ada, bob = stack.player("ada"), stack.player("bob")
    agree(ada, bob, {})
    wait_until(lambda: len(stack.sql("SELECT 1 FROM escrows")) == 2, "the escrow")
    if ending == "crash":
        stack.kill("tick")
    else:
        stack.restart()
    for player in (ada, bob):
        assert [owned(player, item) for item in ("coins", "bronze_sword")] == [25, 1]
        assert (player.me["x"], player.me["z"], duel_of(player)) == (0, 0, {})
    assert stack.sql("SELECT 1 FROM escrows") == []
    assert stack.get("/v1/duels")["duels"] == []
    stack.cli("audit")


def test_the_arena_gives_the_same_duels_for_the_same_seed():
    def run(seed):
        return json.loads(
            cli("arena", "--duels", 100, "--seed", seed, "--roles", "melee,mage", "--json").stdout
        )

    first = run(5)
    assert first == run(5)
    assert first["ticks"] != run(6)["ticks"]
    assert sum(first["wins"]) + first["draws"] == first["duels"] == 100
    low, high = first["firstSide"]["interval"]
    assert low < first["wins"][0] / 100 < high
    assert high - low == pytest.approx(0.19, abs=0.01)


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["arena", "--roles", "melee"], 2, "two roles"),
        (["arena", "--roles", "melee,bard"], 2, "melee, ranged, mage"),
        (["arena", "--kit-set", "elite"], 2, "novice, pvp, veteran"),
        (["arena", "--duels", "0"], 2, "--duels"),
        (["replay", "verify", "absent.json"], 1, "absent.json"),
        (["replay", "verify", __file__], 1, "not a replay"),
        (["replay", "verify", __file__, "--commitment", "abc"], 2, "64 hexadecimal digits"),
    ],
)
def test_bad_input_is_named(arguments, status, words):
    assert words in cli(*arguments, status=status).stderr
