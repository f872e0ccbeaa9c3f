"""`tickstone calc` against the OSRS Wiki calculator's figures, and as people use it."""

import csv
import json
import subprocess

import pytest
from support import BIN
from support.programs import assert_no_crash, environment


def calc(*questions, status=0, flags=()):
    """Bytes are sent as they are, and anything else as JSON."""
    lines = [q if isinstance(q, bytes) else json.dumps(q).encode() for q in questions]
    command = [BIN / "tickstone", "calc", *flags]
    done = subprocess.run(
        command, input=b"\n".join(lines), capture_output=True, env=environment(), check=False
    )
    assert_no_crash(done.stderr.decode())
    assert done.returncode == status, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def answered(path, count, attacker, defender):
    """Pairs each row with its answer. A side maps its fields to columns; anything else is a constant."""
    with path.open(newline="") as file:
        rows = [
            {key: int(cell) if cell.lstrip("-").isdigit() else cell for key, cell in row.items()}
            for row in csv.DictReader(file)
        ]
    assert len(rows) == count

    def fill(side, row):
        return {field: row.get(column, column) for field, column in side.items()}

    questions = [
        {
            "rules": "osrs",
            "type": row["type"],
            "attacker": fill(attacker, row),
            "defender": fill(defender, row),
        }
        for row in rows
    ]
    return zip(rows, calc(*questions), strict=True)


OFFENSE = {
    "level": "level",
    "strengthLevel": "strength_level",
    "attackBonus": "attack_bonus",
    "strengthBonus": "strength_bonus",
}


def test_players_attack_as_the_wiki_calculator_says(data):
    attacker = {
        **OFFENSE,
        "kind": "player",
        "style": "style",
        "accuracyPrayerPct": "accuracy_prayer_pct",
        "strengthPrayerPct": "strength_prayer_pct",
        "spell": "spell",
    }
    defender = {
        "kind": "npc",
        "defenseLevel": "npc_defense_level",
        "magicLevel": "npc_magic_level",
        "defenseBonus": "npc_defense_bonus",
    }
    for row, answer in answered(data / "osrs-player-attack.csv", 1500, attacker, defender):
        got = (answer["attackRoll"], answer["defenseRoll"], answer["maxHit"])
        assert got == (row["attack_roll"], row["defense_roll"], row["max_hit"]), row
        assert answer["hitChance"] == pytest.approx(float(row["hit_chance"]), abs=6e-10), row


def test_players_defend_as_the_wiki_calculator_says(data):
    defender = {
        "kind": "player",
        "style": "defender_style",
        "defenseLevel": "defense_level",
        "magicLevel": "magic_level",
        "defensePrayerPct": "defense_prayer_pct",
        "defenseBonus": "defense_bonus",
    }
    for row, answer in answered(data / "osrs-player-defense.csv", 400, {"kind": "npc"}, defender):
        assert answer["defenseRoll"] == row["defense_roll"], row


def test_npcs_attack_as_the_wiki_calculator_says(data):
    for row, answer in answered(data / "osrs-npc-attack.csv", 200, {**OFFENSE, "kind": "npc"}, {}):
        assert answer["attackRoll"] == row["attack_roll"], row
        assert row["max_hit"] in ("", answer["maxHit"]), row


def pvp_question(row):
    def ids(column):
        return row[column].split("+") if row[column] else []

    level = {"melee": "attack_level", "ranged": "ranged_level", "magic": "magic_level"}[row["type"]]
    return {
        "rules": "osrs",
        "type": row["type"],
        "attacker": {
            "gear": ids("gear"),
            "prayers": ids("prayer"),
            "style": row["style"],
            "meleeBonus": row["melee_bonus"],
            "spell": row["spell"],
            "special": row["special"] == "1",
            "level": int(row[level]),
            "strengthLevel": int(row["strength_level"]),
        },
        "defender": {
            "gear": ids("defender_gear"),
            "prayers": ids("defender_prayer"),
            "style": row["defender_style"],
            "defenseLevel": int(row["defender_defense_level"]),
            "magicLevel": int(row["defender_magic_level"]),
        },
    }


def test_players_attack_each_other_as_the_wiki_calculator_says(data):
    with (data / "osrs-pvp-attacks.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 1800
    for row, answer in zip(rows, calc(*map(pvp_question, rows)), strict=True):
        got = [answer[key] for key in ("attackRoll", "defenseRoll", "maxTotal")]
        assert got == [int(row[key]) for key in ("attack_roll", "defense_roll", "max_total")], row
        got = [answer[key] for key in ("hitChance", "damagePerAttack", "zeroChance")]
        wanted = [float(row[key]) for key in ("hit_chance", "mean_total", "zero_chance")]
        assert got == pytest.approx(wanted, rel=1e-9, abs=1e-9), row


def test_the_pvp_weapons_have_the_real_games_speeds(data):
    ammunition = {
        "magic_shortbow": "rune_arrow",
        "dark_bow": "dragon_arrow",
        "rune_bolt_crossbow": "runite_bolts",
        "heavy_ballista": "dragon_javelin",
    }
    with (data / "osrs-pvp-equipment.csv").open(newline="") as file:
        weapons = [row for row in csv.DictReader(file) if row["slot"] == "weapon"]
    gear = [[row["id"], ammunition.get(row["id"], "rune_arrow")] for row in weapons]
    answers = calc(*({"attacker": {"gear": ids}} for ids in gear))
    assert [answer["speedTicks"] for answer in answers] == [int(row["speed"]) for row in weapons]
    with_shields = calc(*({"attacker": {"gear": [*ids, "spirit_shield"]}} for ids in gear), status=1)
    assert ["error" in answer for answer in with_shields] == [row["two_handed"] == "1" for row in weapons]


def test_a_special_attack_counts_all_its_hits_and_an_overhead_takes_its_share():
    attacker = {"gear": ["dragon_dagger"], "level": 99, "strengthLevel": 99}
    plain, special, prayed = calc(
        {"attacker": attacker, "defender": {"gear": []}},
        {"attacker": attacker | {"special": True}, "defender": {"gear": []}},
        {"attacker": attacker | {"special": True}, "defender": {"prayers": ["protect_from_melee"]}},
    )
    assert (plain["maxTotal"], special["maxHit"], special["maxTotal"], prayed["maxTotal"]) == (17, 19, 38, 22)
    one_is_zero = 1 - special["hitChance"] * 19 / 20
    assert special["zeroChance"] == pytest.approx(one_is_zero**2)
    assert special["damagePerAttack"] == pytest.approx(special["hitChance"] * 19)


def test_absent_numbers_are_0_and_absent_levels_1():
    (answer,) = calc({})
    assert (answer["attackRoll"], answer["defenseRoll"], answer["maxHit"]) == (12 * 64, 10 * 64, 1)
    assert "damagePerSecond" not in answer


def test_gear_against_an_npc_is_the_same_as_its_numbers(tmp_path):
    (tmp_path / "npcs.yaml").write_text(
        "- {id: post, name: Post, stats: {level: 1, health: 1, defense: 20}, bonuses: {defenseSlash: 10}}"
    )
    levels = {"level": 60, "strengthLevel": 60, "style": "aggressive"}
    bonuses = {"attackBonus": 45, "strengthBonus": 44, "strengthPrayerPct": 10, "speedTicks": 3}
    by_ids, by_numbers = calc(
        {
            "attacker": {**levels, "gear": ["rune_scimitar"], "prayers": ["superhuman_strength"]},
            "defender": {"npc": "post"},
        },
        {
            "attacker": {**levels, **bonuses},
            "defender": {"defenceLevel": 20, "defenseBonus": 10, "hitpoints": 1},
        },
        flags=["--content", tmp_path],
    )
    assert by_ids == by_numbers
    assert (by_ids["attackRoll"], by_ids["defenseRoll"], by_ids["maxHit"]) == (68 * 109, 29 * 74, 13)
    chance = 1 - (29 * 74 + 2) / (2 * (68 * 109 + 1))
    assert by_ids["damagePerSecond"] == pytest.approx(chance * 6.5 / 1.8)
    assert by_ids["secondsToKill"] == pytest.approx(1.8 / (chance * 13 / 14))


def test_time_to_kill_counts_every_way_there():
    (answer,) = calc({"attacker": {"spell": "wind_strike"}, "defender": {"hitpoints": 2}})
    each = answer["hitChance"] / 3
    from_one = 1 / (2 * each)
    assert answer["attacksToKill"] == pytest.approx((1 + each * from_one) / (2 * each))


def test_an_attack_that_cannot_hurt_never_kills():
    (answer,) = calc({"attacker": {"attackBonus": -64, "speedTicks": 4}, "defender": {"npc": "goblin"}})
    assert (answer["damagePerSecond"], answer["secondsToKill"]) == (0, None)


def test_a_bad_line_is_answered_with_its_cause_and_the_rest_go_on():
    causes = [
        (b"{", "not JSON"),
        (b'{"a\xff', "not JSON"),
        (b"[" * 5000, "not JSON"),
        ([], "one JSON object"),
        ({"rules": "rs3"}, "hyperscape, osrs"),
        ({"attacker": {"levle": 3}}, 'did you mean "level"'),
        ({"attacker": {"level": 1.5}}, "whole number"),
        ({"attacker": {"level": 10001}}, "0 to 10000"),
        ({"attacker": {"gear": ["rune_scimtar"]}}, 'did you mean "rune_scimitar"'),
        ({"attacker": {"gear": ["shortbow"]}}, "no arrows"),
        ({"attacker": {"gear": ["shortbow", "rune_arrow"]}}, "too weak"),
        ({"attacker": {"gear": ["bronze_2h_sword", "bronze_kiteshield"]}}, "two-handed"),
        ({"attacker": {"gear": ["staff"], "style": "rapid"}}, "no rapid style"),
        ({"attacker": {"gear": [], "attackBonus": 1}}, "cannot be given with gear"),
        ({"attacker": {"prayers": ["thick_skin", "rock_skin"]}}, "conflicts"),
        ({"type": "magic", "attacker": {"npc": "goblin"}}, "uses melee"),
        ({"attacker": {"gear": ["rune_bolt_crossbow", "rune_arrow"]}}, "does not shoot rune_arrow"),
        ({"attacker": {"gear": ["staff"], "special": True}}, "no special attack"),
        ({"attacker": {"special": True}}, "needs a weapon in gear"),
        ({"attacker": {"special": "yes"}}, "true or false"),
        ({"attacker": {"meleeBonus": "magic"}}, "stab, slash, crush"),
        ({"attacker": {"meleeBonus": "stab", "spell": "wind_strike"}}, "uses magic"),
        ({"attacker": {"spell": "vengeance"}}, "no attack"),
        ({"defender": {"npc": "goblim"}}, 'defender: unknown NPC "goblim"'),
        (b"{" + b" " * 65535 + b"}", "at most 65536 bytes"),
    ]
    good = [b"\xef\xbb\xbf{}\r", b"", {"attacker": {"level": 10000}}, b"{" + b" " * 65534 + b"}"]
    answers = calc(*(question for question, _ in causes), *good, status=1)
    for (_, cause), answer in zip(causes, answers, strict=False):
        assert cause in answer["error"]["message"]
    assert ["maxHit" in answer for answer in answers[len(causes) :]] == [True] * 3


def test_each_number_stops_at_its_limits():
    ranges = {
        **dict.fromkeys(["level", "strengthLevel", "defenseLevel", "magicLevel"], (0, 10000)),
        **dict.fromkeys(["attackBonus", "strengthBonus", "defenseBonus"], (-10000, 10000)),
        **{f"{kind}PrayerPct": (0, 1000) for kind in ("accuracy", "strength", "defense", "magicDefense")},
        "speedTicks": (1, 10000),
        "hitpoints": (1, 100000),
    }
    for end, step in [(0, -1), (1, 1)]:
        extreme = {name: ends[end] for name, ends in ranges.items()}
        beyond = [{"attacker": {name: value + step}} for name, value in extreme.items()]
        # With every hitpoint as well, the exact time to kill would take too long to work out.
        at_once = {"attacker": extreme, "defender": extreme | {"hitpoints": 1}}
        *refused, both, healthiest = calc(*beyond, at_once, {"defender": extreme}, status=1)
        for (low, high), answer in zip(ranges.values(), refused, strict=True):
            assert f"{low} to {high}" in answer["error"]["message"]
        assert both["attackRoll"] * step >= 0
        assert "attacksToKill" in healthiest
