"""Effects on the real stack: the designer's guide as it is written, saving, a whole switch, and hidden rolls."""

import json
import re
from collections import Counter

import pytest
from support import ROOT, events_of, quantity_of, unique_name, wait_until
from support.programs import cli
from support.stack import write_content

GUIDE = (ROOT / "docs/effects.md").read_text()
FILES = dict(re.findall(r"`marsh/(\S+)`:\n\n```yaml\n(.*?)```", GUIDE, re.DOTALL))
QUIET = {"house_agents": 0}
SHARED = {
    "items.json": [
        {"id": "sure_bow", "extends": "shortbow", "effects": [{"type": "roll", "least": 3, "most": 3}]}
    ],
    "kits.json": [
        {
            "id": "blind",
            "name": "Blind",
            "weight": 0,
            "hiddenRolls": True,
            "levels": 99,
            "roles": [{"id": "archer", "worn": ["sure_bow", ["bronze_arrow", 500]]}],
        }
    ],
    "rules.json": {
        "duels": {"announcementTicks": 2, "countdownTicks": 1, "resultTicks": 2},
        "effects": {"levelDriftTicks": 30000},
    },
    "world-areas.json": [
        {"id": "wilds", "name": "Wilds", "pvpEnabled": True, "bounds": [590, 590, 630, 630]}
    ],
}


@pytest.fixture(scope="module")
def stack(new_module_stack):
    return new_module_stack(content=SHARED, tick_ms=30, env=QUIET)


def boosts_of(me):
    return {each["skill"]: each["boost"] for each in me["skills"] if each["boost"]}


def statuses_of(me):
    return {each["type"]: each for each in me["effects"]}


def master(stack, player):
    for skill in ("attack", "strength", "defense", "constitution", "ranged", "magic", "prayer"):
        stack.admin("level", name=player.name, skill=skill, level=99)


def test_a_designer_adds_a_special_a_potion_and_a_poisonous_npc_by_the_guide(new_stack, tmp_path):
    assert len(FILES) == 3
    marsh = write_content(tmp_path / "marsh", FILES)
    cli("content", "check", marsh)
    stack = new_stack(content=marsh, tick_ms=20, env=QUIET)
    ada = stack.socket()
    for skill in ("attack", "strength", "constitution"):
        stack.admin("level", name=ada.name, skill=skill, level=60)
    for item in ("leech_fang", "marsh_tonic_2"):
        stack.admin("give", name=ada.name, item=item, quantity=1)
    stack.admin("teleport", name=ada.name, x=506, z=508)
    adder = wait_until(
        lambda: next((e["id"] for e in ada.entities.values() if e["contentId"] == "marsh_adder"), None),
        "the adder",
    )
    script = re.search(r"```json\n(.*?)```", GUIDE, re.DOTALL)[1].replace("44", str(adder))
    equip, arm, attack, drink = map(json.loads, script.splitlines())

    for command in (equip, arm, attack):
        ada.do(**command)
    launched = ada.until(lambda update: any(each["special"] for each in events_of([update], "attack")))
    assert [each["hits"] for each in events_of([launched], "attack") if each["special"]] == [3]
    assert launched["self"]["specialEnergy"] == 60
    landed = sum(
        each["didHit"] for each in events_of([launched], "entityDamaged") if each["entityId"] == adder
    )
    assert sum(each["type"] == "drain" for each in events_of([launched], "effectApplied")) == min(landed, 2)

    poisoned = ada.until(lambda update: "poison" in statuses_of(update["self"]), "the adder's poison")
    assert statuses_of(poisoned["self"])["poison"]["contentId"] == "marsh_adder"
    hurt = ada.until(lambda update: any(each["effect"] for each in events_of([update], "entityDamaged")))
    assert [each["damage"] for each in events_of([hurt], "entityDamaged") if each["effect"] == "poison"] == [
        3
    ]

    ada.do(**drink)
    me = ada.until(lambda _: True)["self"]
    assert set(statuses_of(me)) == {"poison_immunity"}
    assert boosts_of(me) == {"SKILL_ATTACK": 8, "SKILL_STRENGTH": 8}
    assert quantity_of(me["inventory"], "marsh_tonic_1") == 1
    stack.cli("audit")


def test_the_guides_other_examples_load(tmp_path):
    examples = re.search(r"More examples:\n\n```yaml\n(.*?)```", GUIDE, re.DOTALL)[1]
    names = {"items": "items", "spells": "combat-spells", "prayers": "prayers", "kitSets": "kits"}
    parts = re.findall(r"^(\w+):\n((?: .*\n)+)", examples, re.MULTILINE)
    assert len(parts) == len(names)
    cli("content", "check", write_content(tmp_path, {f"{names[key]}.yaml": text for key, text in parts}))


def doses_counted(stack):
    counts = Counter()
    for item, created, destroyed in stack.sql(
        "SELECT item, created, destroyed FROM ledger WHERE reason = 'drunk'"
    ):
        counts.update({(item, "created"): int(created), (item, "destroyed"): int(destroyed)})
    return counts


def test_a_brew_survives_a_logout_and_a_crash_and_its_doses_are_in_the_ledger(stack):
    before = doses_counted(stack)
    ada = stack.socket()
    master(stack, ada)
    for item, quantity in {
        "saradomin_brew_4": 1,
        "earth_rune": 10,
        "death_rune": 2,
        "astral_rune": 4,
    }.items():
        stack.admin("give", name=ada.name, item=item, quantity=quantity)
    ada.do(cast={"spell": "vengeance"})
    ada.do(drink={"item": "saradomin_brew_4"})
    ada.send({"logout": {}})
    ada.wait_closed()

    ada = stack.player(ada.name)
    me = ada.me
    assert (me["hp"], boosts_of(me)["SKILL_DEFENSE"], boosts_of(me)["SKILL_MAGIC"]) == (115, 21, -11)
    assert statuses_of(me)["reflect"]["contentId"] == "vengeance"
    drunk = ada.do(drink={"item": "saradomin_brew_3"})
    ada.until(lambda update: update["durableTick"] >= drunk["tick"])
    stack.kill("tick")
    me = ada.me
    assert (me["hp"], boosts_of(me)["SKILL_MAGIC"], set(statuses_of(me))) == (115, -22, {"reflect"})
    assert doses_counted(stack) - before == Counter(
        [
            ("saradomin_brew_4", "destroyed"),
            ("saradomin_brew_3", "created"),
            ("saradomin_brew_3", "destroyed"),
            ("saradomin_brew_2", "created"),
        ]
    )
    stack.cli("audit")


GEAR = "dragon_dagger dragon_defender helm_of_neitiznot fighter_torso rune_platelegs dragon_boots fire_cape amulet_of_fury"
SWITCH = [
    *({"equip": {"item": item}} for item in GEAR.split()),
    {"setPrayer": {"prayer": "piety", "on": True}},
    {"setPrayer": {"prayer": "protect_from_melee", "on": True}},
    {"setSpecial": {"on": True}},
    {"eat": {"item": "shark"}},
    {"drink": {"item": "saradomin_brew_4"}},
    {"eat": {"item": "karambwan"}},
]


def outfitted(stack, connect):
    player = connect()
    master(stack, player)
    for item in (*GEAR.split(), "shark", "saradomin_brew_4", "karambwan"):
        stack.admin("give", name=player.name, item=item, quantity=1)
    rival = stack.player()
    for each in (player, rival):
        stack.admin("teleport", name=each.name, x=600, z=600 + 20 * (each is rival))
    return player, [*SWITCH, {"attack": {"target": rival.me["id"]}}]


def test_a_whole_switch_fits_one_tick_on_every_transport(stack):
    ada, commands = outfitted(stack, stack.player)
    results = stack.http("POST", "/v1/me/turn", {"commands": commands}, token=ada.token).ok()["results"]
    assert [each["ok"] for each in results] == [True] * 15
    assert len({each["tick"] for each in results}) == 1

    bob, commands = outfitted(stack, stack.player)
    arguments = {"command": commands[0], "then": [*commands[1:], {"claim": {}}]}
    call = {
        "jsonrpc": "2.0",
        "id": 1,
        "method": "tools/call",
        "params": {"name": "act", "arguments": arguments},
    }
    seen = json.loads(stack.http("POST", "/mcp", call, token=bob.token).ok()["result"]["content"][0]["text"])
    assert [(each["place"], each["code"]) for each in seen["refused"]] == [(15, "no_claims")]
    assert set(GEAR.split()) <= set(seen["self"]["equipment"])
    assert (seen["self"]["skills"]["DEFENSE"], seen["self"]["stance"]["specialArmed"]) == (120, True)

    cy, commands = outfitted(stack, stack.socket)
    with stack.frozen("tick"):
        for number, command in enumerate(commands[:-1], 1):
            cy.send({"id": number, **command})
    cy.do(**commands[-1])
    assert [each["ok"] for update in cy.updates for each in update["results"]] == [True] * 15


def test_a_list_of_commands_is_checked_waits_for_a_login_and_is_not_run_twice(stack):
    token = stack.account(unique_name())

    def turn(*commands):
        return stack.http("POST", "/v1/me/turn", {"commands": commands}, token=token)

    first = [{"id": 1, "drop": {"item": "coins", "quantity": 1}}, {"id": 2, "eat": {"item": "shrinp"}}]
    results = turn(*first).ok()["results"]
    assert [(each["id"], each["ok"]) for each in results] == [(1, True), (2, False)]
    assert results[1]["error"]["code"] == "unknown_item"
    assert turn(*first).ok()["results"][0]["repeated"]
    codes = [each.get("error", {}).get("code") for each in turn(*[{"stop": {}}] * 32).ok()["results"]]
    assert codes == [None] * 24 + ["too_many_commands"] * 8
    for wrong in ([], [{"stop": {}}] * 33, [{}], [{"hello": {}}]):
        assert turn(*wrong).error["code"] == "bad_command"


def test_hidden_rolls_reach_neither_the_target_nor_a_spectator(stack):
    archer, target, watcher = stack.socket(), stack.player(), stack.spectator()
    for each in (archer, target):
        each.do(joinQueue={"kitSet": "blind"})
    duel = archer.until(lambda update: update.get("duel", {}).get("phase") == "DUEL_PHASE_FIGHTING")["duel"]
    watcher.do(watch={"duel": duel["id"]})
    bystander = stack.socket()
    floor = duel["bounds"]
    beside = {"x": (floor["minX"] + floor["maxX"]) // 2, "z": floor["minZ"] - 1}
    stack.admin("teleport", name=bystander.name, **beside)
    with_deltas = [stack.socket(target.name, hello={"deltas": True})]
    for wish, crowd in [({"duel": duel["id"]}, 0), ({"place": beside}, 0), ({"place": beside}, 9)]:
        with_deltas.append(stack.spectator(hello={"deltas": True, "crowd": crowd}))
        with_deltas[-1].do(watch=wish)
    target.do(setAutoRetaliate={"on": False})
    archer.do(attack={"target": duel["opponent"]})

    incoming = target.until(lambda update: update["self"]["incoming"])["self"]["incoming"][0]
    assert (incoming["hidden"], incoming["damage"], incoming["didHit"]) == (True, 0, False)
    target.until(lambda _: target.events("attack"))
    for viewer in (archer, target, watcher, bystander):
        shots = wait_until(lambda viewer=viewer: viewer.events("attack"), "an attack")
        seen = {(each["hidden"], each["damage"], each["didHit"]) for each in shots}
        assert seen == {(False, 3, True) if viewer is archer else (True, 0, False)}
        assert len({each["tick"] for each in shots}) == len(shots)
    for viewer in with_deltas:
        update = viewer.until(lambda update: any("attack" in each for each in update.get("events", [])))
        (shot,) = [each for each in update["events"] if "attack" in each]
        # It is short, as a miss would be. A whole event, or one with `didHit`, would tell of the roll.
        assert shot.keys() == {"attack"} and shot["attack"]["hidden"]
        assert not shot["attack"].keys() & {"damage", "didHit"}
        if viewer.name:
            (incoming,) = update["selfChange"]["incoming"]
            assert incoming.keys() == {"attackerId", "attackType", "landsInTicks", "hidden"}
    archer.do(forfeit={})


@pytest.mark.parametrize(("kit_set", "ticks"), [("novice", 24689), ("veteran", 20832)])
def test_the_released_kit_sets_fight_as_they_did(kit_set, ticks):
    """The figures are those that release 0.1.0 prints."""
    played = json.loads(cli("arena", "--kit-set", kit_set, "--duels", 200, "--seed", 7, "--json").stdout)
    assert (played["wins"], played["draws"], played["ticks"]) == ([106, 93], 1, ticks)
