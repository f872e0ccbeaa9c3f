"""The web pages, in real Chromium against the real stack, without WebGL. test_web_3d.py has that."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import ROOT, quantity_of, unique_name, wait_until
from support.gateways import extra_gateway

pytest_plugins = ["browser"]

CHAT = "<img src=x onerror=f()>"
TAUNT = "<u>taunt</u>"
NPC_NAME = "<u>Troll</u>"
ITEM_NAME = "<u>Relic</u>"
LONG_TICKS = 2000
DEN = (1060, 1060)
OUTAGE = "WebSocket connection|net::ERR_|status of 503"

CONTENT = {
    # The browser may be slow, so nothing that a test needs may run out.
    "rules.json": {
        "duels": {"challengeTicks": LONG_TICKS, "negotiationTicks": LONG_TICKS},
        "death": {"graveTicks": LONG_TICKS},
        "npcs": {"dropLastsTicks": LONG_TICKS},
    },
    "npcs.json": [
        {
            "id": "goblin",
            "extends": "goblin",
            "movement": {"type": "stationary"},
            "combat": {"aggression": "passive", "retaliates": False, "respawnTicks": LONG_TICKS},
            "drops": [["bones", 1]],
        },
        {"id": "post", "extends": "goblin", "name": "Post", "stats": {"health": 30000}},
        {"id": "troll", "extends": "guide", "name": NPC_NAME},
        {
            "id": "wolf",
            "extends": "wolf",
            "movement": {"wanderRadius": 0},
            "stats": {"attack": 1, "strength": 1},
        },
    ],
    "items.json": [{"id": "relic", "name": ITEM_NAME, "value": 1}],
    "world-areas.json": {
        "areas": [
            {
                "id": "yard",
                "name": "Yard",
                "bounds": [1000, 1000, 1099, 1099],
                "npcs": [["troll", [1010, 1082]]],
                "mobSpawns": [
                    ["goblin", [1013, 1010], 1, 0],
                    *(["post", [x, 1010], 1, 0] for x in (1056, 1064, 1068)),
                    ["wolf", list(DEN), 1, 0],
                ],
            }
        ]
    },
}


@pytest.fixture(scope="module")
def world(new_module_stack):
    return new_module_stack(content=CONTENT, env={"house_agents": 0})


@pytest.fixture(scope="module")
def arena(new_module_stack):
    """Two house agents who duel again and again, and taunt in markup."""
    taunts = {mood: [TAUNT] for mood in ("ambient", "ownLow", "opponentLow")}
    agents = [{"id": name, "extends": name, "taunts": taunts} for name in ("ash", "brassjaw")]
    rules = {"duels": {"limitTicks": 60, "freeHouseAgents": 0}}
    return new_module_stack(
        content={"agents.json": {"agents": agents}, "rules.json": rules}, env={"house_agents": 2}
    )


def carried(player, item):
    return quantity_of(player.me["inventory"], item)


def place_of(player):
    me = player.me
    return me["x"], me["z"]


def test_a_duel_is_watched_to_its_end(visit, arena):
    viewer = visit(arena).open("/")
    whole_duel = r"countdown in[^|]*\|(?:\d+\|)+FIGHT!\|((?:\w+ wins|A draw))"
    verdict = wait_until(
        lambda: re.search(whole_duel, viewer.page.evaluate("heralded.join('|')")), "a whole duel"
    )[1]
    duels = arena.get("/v1/duels")["duels"]
    assert verdict in [f"{duel['winner']} wins" if duel["winner"] else "A draw" for duel in duels]
    viewer.sees("Brassjaw", "#leaderboard")
    viewer.sees("Brassjaw", "#results")
    viewer.until("taunt => document.getElementById('commentary').textContent.includes(taunt)", TAUNT)
    viewer.sees_drawn(TAUNT)
    viewer.until("[...drawn].some((text) => /^[0-9]+$/.test(text))")


def test_the_stream_view_fills_the_picture_and_has_no_controls(visit, arena):
    viewer = visit(arena)
    viewer.page.set_viewport_size({"width": 1920, "height": 1080})
    viewer.open("/stream").sees("Brassjaw", "#scoreboard")
    assert viewer.page.locator("#stage").bounding_box() == {"x": 0, "y": 0, "width": 1920, "height": 1080}
    assert viewer.page.locator("a:visible, button:visible").count() == 0


def test_a_gateway_with_a_delay_shows_the_pages_its_stream(visit, arena):
    gateway = extra_gateway(arena, stream_delay_ticks=5)
    viewer = visit(arena, gateway.url)
    with viewer.page.expect_request(re.compile("/v1/stream/events")):
        viewer.open("/stream")
    viewer.sees("Brassjaw", "#scoreboard")
    viewer.sees_drawn("Brassjaw")
    viewer.until("document.getElementById('commentary').textContent.includes('hits for')")


def test_effects_follow_the_events(visit, world):
    script = """async () => {
      const { Content } = await import("/src/net/content.js");
      const { Scene } = await import("/src/scene/scene.js");
      const scene = new Scene(await Content.load(() => {}));
      const body = (id, x) => ({ id, x, z: 0, kind: "KIND_PLAYER", name: "a", gear: [] });
      const after = (events, ms = 0, entities = []) => {
        scene.apply({ entities, events, removed: entities.map(({ id }) => id) });
        scene.advance(ms);
        const missiles = scene.missiles.map(({ kind, colour }) => `${kind} ${colour}`);
        return [...missiles, ...scene.effects.map(({ kind, on }) => `${kind} at ${on.place.x.toFixed(1)}`)];
      };
      const launch = (what) => ({ projectileLaunched: { attackerId: 1, targetId: 2, delayMs: 600, landsInTicks: 2, ...what } });
      const hit = (attackType) => ({ entityDamaged: { sourceId: 1, entityId: 2, damage: 3, attackType } });
      const teleport = (quiet) => ({ teleported: { entityId: 1, position: { x: 0, z: 0 }, quiet } });
      return [
        after([teleport(true)], 0, [body(1, 0), body(2, 6)]),
        after([teleport(false)]),
        after([launch({ projectileType: "fire", spellId: "fire_bolt" })], 1200),
        after([hit("ATTACK_TYPE_MAGIC")], 324, [body(2, 8)]),
        after([launch({ projectileType: "arrow", arrowId: "bronze_arrow" })], 1200),
        after([hit("ATTACK_TYPE_RANGED")], 300),
      ];
    }"""
    assert visit(world).open("/console").page.evaluate(script) == [
        [],
        ["column at 0.0"],
        ["bolt #ff6a1f"],
        ["burst at 7.0", "splat at 7.0"],
        ["arrow #cd7f32"],
        ["splat at 8.0"],
    ]


def test_a_crowd_shows_the_labels_that_matter_and_those_that_fit(visit, world):
    script = """async () => {
      const { Content } = await import("/src/net/content.js");
      const { Stage } = await import("/src/scene/stage.js");
      const stage = new Stage(document.createElement("canvas"), await Content.load(() => {}));
      stage.view.draw = () => {};
      Object.assign(stage.camera, { width: 800, height: 600, scale: 40 });
      const entities = ["hero", "target", "hovered", "covered", "first", "second"].map((name, i) =>
        ({ id: i + 1, x: i < 4 ? 0 : 5, z: 0, kind: "KIND_PLAYER", name, gear: [], effects: [] }));
      const events = [5, 6].map((entityId) => ({ chat: { entityId, text: `from ${entityId}` } }));
      stage.scene.apply({ entities, events });
      const frame = (marks) => {
        drawn.clear();
        Object.assign(stage, marks).draw();
        return [...drawn].sort();
      };
      return [
        frame({ hero: 1, rings: new Map([[2, "red"]]), hovered: 3 }),
        frame({ hovered: 6 }),
        frame({ hovered: 0 }),
      ];
    }"""
    assert visit(world).open("/console").page.evaluate(script) == [
        ["first", "from 5", "hero", "hovered", "target"],
        ["from 6", "hero", "second", "target"],
        ["from 6", "hero", "second", "target"],
    ]


def test_a_replay_is_scrubbed(visit, arena):
    duel = wait_until(lambda: arena.get("/v1/duels")["duels"], "a finished duel")[0]
    frames = arena.get(f"/v1/duels/{duel['id']}/replay")["frames"]
    viewer = visit(arena).open("/replay")
    viewer.page.locator(f"a[href='/replay?duel={duel['id']}']").press("Enter")
    viewer.sees(duel["commitment"])
    viewer.sees(duel["secret"])
    last = len(frames) - 1
    for tick in (last, 1, last // 2):
        viewer.page.get_by_label("Tick", exact=True).fill(str(tick))
        viewer.sees(f"Tick {tick} of {last}")
        health = {
            entity["name"]: entity["hp"] for frame in frames[: tick + 1] for entity in frame["entities"]
        }
        for name, hp in health.items():
            assert viewer.page.get_by_label(f"{name}'s health").get_attribute("aria-valuenow") == str(hp)
        assert viewer.page.locator("#herald .result").count() == (tick == last)
    viewer.page.keyboard.press("ArrowLeft")
    viewer.sees(f"Tick {last // 2 - 1} of")
    viewer.page.get_by_label("Speed").select_option("8")
    viewer.press("Play")
    viewer.sees(f"Tick {last} of")
    with viewer.page.expect_download() as saved:
        viewer.page.get_by_text("Download the replay").press("Enter")
    *_, commitment_flag, commitment = viewer.page.locator("#fairness code").last.inner_text().split()
    arena.cli("replay", "verify", saved.value.path(), commitment_flag, commitment)


def test_a_newcomer_kills_a_goblin_loots_dies_and_empties_the_grave(visit, world):
    player = visit(world).register()
    player.press("Equip Bronze sword")
    for skill in ("attack", "strength"):
        player.admin("level", skill=skill, level=60)
    player.teleport(1010, 1010)
    player.click_place(1013, 1008)
    wait_until(
        lambda: place_of(player) == (1013, 1008), "a walk, since the click is two tiles from the goblin"
    )
    player.click_place(1014.6, 1010)
    bones = player.entity(contentId="bones")
    player.click_place(bones["x"], bones["z"])
    player.button("Bury Bones").wait_for()

    before = {stack["item"]: carried(player, stack["item"]) for stack in player.me["inventory"]}
    player.admin("damage", amount=99)
    player.sees("You have died")
    wait_until(lambda: place_of(player) == (0, 0), "the respawn")
    assert carried(player, "bones") == 0
    player.page.keyboard.press("Enter")
    player.teleport(1010, 1010)
    grave = player.entity(kind="KIND_GRAVE")
    player.click_place(grave["x"], grave["z"])
    player.press("Take Bones", "#window")
    player.button("Take Bones", "#window").wait_for(state="detached")
    player.press("Take everything")
    player.page.locator("#window").wait_for(state="hidden")
    assert {item: carried(player, item) for item in before} == before
    player.on_stage("return !entities.some((e) => e.kind === 'KIND_GRAVE');")


def test_a_second_grave_with_the_same_items_is_emptied_too(visit, world):
    player = visit(world).register()
    for _ in range(2):
        player.teleport(1030, 1030)
        player.admin("damage", amount=99)
        player.press("Carry on")
        wait_until(lambda: place_of(player) == (0, 0), "the respawn")
        player.teleport(1030, 1030)
        player.tab("Nearby")
        player.press(f"Open {player.name}'s grave")
        player.press("Take everything")
        player.page.locator("#window").wait_for(state="hidden")


def test_a_neighbour_who_empties_a_grave_leaves_ones_own_open_and_marked(visit, world):
    script = """async () => {
      const { Deaths } = await import("/src/play/death.js");
      const place = { x: 5, z: 5 };
      const game = { stage: { scene: { actors: new Map([[10, { place }]]) } } };
      const deaths = Object.assign(new Deaths(game), { place });
      const after = (event) => {
        deaths.update({ id: 1, ...place }, [event]);
        return [Boolean(game.grave), Boolean(deaths.place)];
      };
      after({ corpseLoot: { corpseId: 10, items: [] } });
      const theirs = after({ corpseEmpty: { corpseId: 20, playerId: 2 } });
      game.stage.scene.actors.clear();
      return [theirs, after({ corpseEmpty: { corpseId: 10, playerId: 1 } })];
    }"""
    assert visit(world).open("/console").page.evaluate(script) == [[True, True], [False, False]]


def test_two_targets_are_chosen_and_cycled(visit, world):
    player = visit(world).register()
    player.teleport(1060, 1010)
    first, second, third = (player.entity(x=x, z=1010)["id"] for x in (1056, 1064, 1068))
    player.click_place(1064, 1010, modifiers=["Shift"])
    assert (player.target(1), player.target(2)) == (0, second)
    player.click_place(1056, 1010)
    wait_until(lambda: player.me.get("target", {}).get("id") == first, "the first attack")
    player.page.keyboard.press("Tab")
    wait_until(lambda: player.me.get("target", {}).get("id") == second, "the second attack")
    assert (player.target(1), player.target(2)) == (second, first)
    wait_until(lambda: place_of(player)[0] > 1060, "the walk to it")
    player.on_stage("return entities.find((e) => e.id === stage.hero).x > 1060;")
    player.page.keyboard.press("Shift+Tab")
    assert (player.target(1), player.target(2)) == (second, third)
    player.page.keyboard.press("Escape")
    assert player.page.evaluate("document.activeElement.ariaLabel") == "Inventory"
    player.page.keyboard.press("Escape")
    assert player.page.evaluate("document.activeElement.id") == "stage"


def test_tab_reaches_every_near_foe_and_an_empty_slot_shows_its_hint(visit, world):
    player = visit(world).register()
    player.sees("Tab / click · Shift+click T2", "#targets")
    player.teleport(1060, 1010)
    foes = {player.entity(x=x, z=1010)["id"] for x in (1056, 1064, 1068)}
    player.click_place(1064, 1010, modifiers=["Shift"])
    reached = set()
    for _ in foes:
        player.page.keyboard.press("Tab")
        reached.add(player.target(1))
    assert reached == foes
    assert player.target(2) in foes - {player.target(1)}
    assert not player.page.locator(".target.vacant").count()


def test_wasd_walks_for_as_long_as_a_key_is_held_but_not_in_chat(visit, world):
    player = visit(world).register()
    player.teleport(1040, 1040)
    for key, (x, z) in {"w": (1040, 1042), "a": (1038, 1042), "s": (1038, 1040), "d": (1040, 1040)}.items():
        start = place_of(player)
        player.entity(name=player.name, x=start[0], z=start[1])
        player.tap_key(f"Key{key.upper()}")
        player.entity(name=player.name, x=x, z=z)
    player.page.get_by_label("Say").press_sequentially("wasd")
    player.page.keyboard.press("Enter")
    player.sees(": wasd", "#log")
    assert place_of(player) == (1040, 1040)
    player.page.keyboard.down("w")
    player.page.keyboard.down("d")
    wait_until(lambda: min(place_of(player)) > 1048, "a walk to the north-east")


@pytest.mark.parametrize("size", [(360, 640), (390, 844), (740, 360)])
def test_a_phone_has_every_control_on_the_screen_and_hints_of_touch(visit, world, size):
    player = visit(world, size=size, touch=True).register()
    for control in ("#run", "#logout", "#say", "#tabs"):
        box = player.page.locator(control).bounding_box()
        assert box["x"] + box["width"] <= size[0] and box["y"] + box["height"] <= size[1], control
    player.sees("Tap to walk", "#log")
    player.sees("Tap a foe", "#targets")
    assert "click" not in player.page.locator("main").inner_text().lower()


def test_a_long_press_opens_the_menu_and_does_not_walk(visit, world):
    player = visit(world, size=(390, 844), touch=True).register()
    player.teleport(1040, 1020)
    finger = player.page.context.new_cdp_session(player.page)
    finger.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [{"x": 280, "y": 300}]})
    player.button("Walk here", "#menu").wait_for()
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    world.wait_ticks(5)
    assert place_of(player) == (1040, 1020)
    player.button("Walk here", "#menu").tap(force=True)
    wait_until(lambda: place_of(player) != (1040, 1020), "the walk")


def test_panels_bank_and_store_work_by_keyboard(visit, world):
    player = visit(world).register()
    player.tab("Inventory")
    player.page.keyboard.press("ArrowRight")
    player.page.keyboard.press("ArrowRight")
    player.press("Aggressive")
    player.press("Autocast")
    player.press("Wind Strike")
    player.tab("Prayers")
    player.press("Thick Skin")
    wanted = {"autocast": "wind_strike", "prayers": ["thick_skin"]}
    wait_until(lambda: wanted.items() <= player.me["stance"].items(), "the stance")
    player.page.locator("#panel [aria-pressed=true]").wait_for()
    assert "Thick Skin" in player.page.evaluate("document.activeElement.textContent")

    player.tab("Nearby")
    player.press("Talk Bank clerk")
    player.press("Open my bank.")
    player.press("All", "#window")
    player.press("Deposit Shrimp")
    player.press("Withdraw Shrimp × 3")
    player.sees("Your bank is empty.")
    player.page.keyboard.press("Escape")
    player.page.locator("#window").wait_for(state="hidden")
    player.tab("Nearby")
    player.press("Store Shopkeeper")
    player.button("Buy Shrimp").wait_for()
    player.page.locator("#window").get_by_role("button", name="1", exact=True).press("Enter")
    player.press("Buy Shrimp")
    wait_until(lambda: (carried(player, "shrimp"), carried(player, "coins")) == (4, 20), "the purchase")
    player.press("Buy Shark")
    player.sees("You do not have enough coins.", "#log")


def test_a_phone_shows_refusals_and_takes_a_click_straight_after_a_typed_amount(visit, world):
    player = visit(world)
    player.page.set_viewport_size({"width": 360, "height": 640})
    player.register().tab("Nearby")
    player.press("Store Shopkeeper")
    player.page.get_by_label("Another amount").press_sequentially("2")
    player.button("Buy Shrimp").click(force=True)
    wait_until(lambda: carried(player, "shrimp") == 5, "the purchase")
    player.press("Buy Shark")
    refusal = player.page.locator("#toast .error").bounding_box()
    assert refusal["y"] + refusal["height"] < 640
    assert player.page.evaluate("document.documentElement.scrollWidth") == 360


def test_two_pages_stake_a_duel(visit, world):
    winner, loser = visit(world).register(), visit(world).register()
    for skill in ("attack", "strength", "defense", "constitution"):
        winner.admin("level", skill=skill, level=99)
    winner.tab("Nearby")
    winner.press(f"Challenge {loser.name}")
    loser.press("Set terms")
    winner.page.get_by_label("No food").press("Space")

    def both_accept(step):
        loser.sees(f"{step}: duel with {winner.name}")
        loser.press("Accept")
        winner.sees(f"{loser.name} has accepted.")
        winner.press("Accept")

    loser.page.locator("label:has-text('No food') :checked").wait_for()
    both_accept("Rules")
    winner.press("Stake Shortbow")
    loser.sees("1 × Shortbow", ".stake.other")
    loser.press("10", "#window")
    loser.press("Stake Coins")
    loser.press("Stake Coins")
    for player in (winner, loser):
        player.sees("20 × Coins", "#window")
    both_accept("Stakes")
    loser.sees("No food", "#window")
    both_accept("Confirm")
    winner.until("heralded.includes('FIGHT!')")
    winner.page.locator("#stage").press("Space")
    for player in (winner, loser):
        player.until("name => heralded.some((text) => text.startsWith(`${name} wins`))", winner.name)
    winner.button("Coins × 45").wait_for()
    loser.button("Coins × 5").wait_for()
    assert carried(winner, "shortbow") == 1


def test_a_wolf_obeys_a_leash_from_the_editor_until_it_is_rolled_back(visit, world):
    bait = world.socket()
    world.admin("level", name=bait.name, skill="constitution", level=99)
    bait.do(setAutoRetaliate={"on": False})
    bait.do(setRun={"on": False})

    def wolf():
        found = world.inspect("tick", what="map", key="1025,1025,1099,1099")["entities"]
        return next(entity for entity in found if entity["contentId"] == "wolf")

    def furthest_chase(leash):
        """Walks 14 tiles away from the den with the wolf behind."""
        world.admin("teleport", name=bait.name, x=0, z=0)
        wait_until(lambda: (wolf()["x"], wolf()["z"], wolf()["leash"]) == (*DEN, leash), "the wolf at home")
        world.admin("teleport", name=bait.name, x=DEN[0] + 2, z=DEN[1])
        wait_until(lambda: wolf()["target"] == bait.me["id"], "the wolf to attack")
        start = len(bait.updates)
        bait.do(move={"x": DEN[0] + 14, "z": DEN[1]})
        bait.until(lambda update: update["self"]["x"] == DEN[0] + 14)
        seen = [
            e["x"] for update in bait.updates[start:] for e in update["entities"] if e["contentId"] == "wolf"
        ]
        world.admin("teleport", name=bait.name, x=0, z=0)
        return max(seen) - DEN[0]

    editor = visit(world).open("/editor").unlock()
    editor.press("Wolf", "#entries")
    leash = editor.page.locator("[name='combat.leashRange']")
    leash.fill("-4")
    editor.sees("but found -4", "[data-path='combat.leashRange']")
    assert editor.button("Publish").is_disabled()
    leash.fill("4")
    editor.sees("Ready to publish: npcs: 1 changed")
    editor.page.get_by_label("Note").fill(ITEM_NAME)
    editor.press("Publish")
    editor.sees("Version 2 is live.")
    editor.sees(ITEM_NAME, "#versions")
    assert 2 <= furthest_chase(leash=4) <= 5

    editor.press("Roll back to version 1")
    editor.sees("Version 3 is live.")
    assert leash.input_value() == "28"
    assert furthest_chase(leash=28) > 10


def test_the_editor_checks_weapons_and_spells_and_keeps_drafts(visit, world):
    editor = visit(world).open("/editor").unlock()
    editor.sees(NPC_NAME, "#entries")
    editor.tab("Weapons")
    editor.press("Rune scimitar", "#entries")
    editor.page.locator("[name='bonuses.strength']").fill("50")
    editor.tab("Spells")
    editor.press("Fire Bolt", "#entries")
    editor.press("Make a copy")
    editor.press("Add to Runes")
    rune = editor.page.locator("[name$='].item']").last
    rune.fill("pebble")
    editor.sees("pebble", "#form .fault")
    rune.fill("mind_rune")
    editor.sees("Ready to publish")
    editor.press("Publish")
    editor.sees("is live.")
    content = world.get("/v1/content")
    assert (
        next(item for item in content["items"] if item["id"] == "rune_scimitar")["bonuses"]["strength"] == 50
    )
    copy = next(spell for spell in content["spells"] if spell["id"] == "fire_bolt_copy")
    assert copy["runes"][-1] == {"item": "mind_rune", "quantity": 1}


def test_the_editor_gives_a_weapon_a_special_attack_and_changes_a_prayers_effect(visit, world):
    editor = visit(world).open("/editor").unlock()
    editor.sees(NPC_NAME, "#entries")
    editor.tab("Weapons")
    editor.press("Iron dagger", "#entries")
    for path in ("special", "special.effects"):
        editor.page.locator(f"[data-path='{path}'] > summary").click()
    editor.page.locator("[name='special.energy']").fill("30")
    editor.page.locator("[data-path='special.effects']").get_by_label("Add to Effects").click()
    editor.page.locator("[name='special.effects[0].type']").select_option("freeze")
    editor.sees("a freeze effect needs ticks", "#form .fault")
    assert editor.page.locator("[name='special.effects[0].radius']").is_hidden()
    editor.page.locator("[name='special.effects[0].ticks']").fill("9")
    editor.tab("Prayers")
    editor.press("Smite", "#entries")
    editor.page.locator("[name='effects[0].percent']").fill("50")
    editor.sees("Ready to publish")
    editor.press("Publish")
    editor.sees("is live.")
    content = world.get("/v1/content")
    dagger = next(item for item in content["items"] if item["id"] == "iron_dagger")
    assert dagger["special"] == {"energy": 30, "effects": [{"type": "freeze", "ticks": 9, "chance": 1}]}
    assert next(each for each in content["prayers"] if each["id"] == "smite")["effects"][0]["percent"] == 50


def publish_npc(world, npc):
    files = [{"path": "npcs.json", "text": json.dumps([npc])}]
    answer = world.admin("content", files=files, overCurrent=True)
    assert answer["faults"] == []
    return answer["version"]


def test_the_editor_keeps_both_its_draft_and_another_operators_edit(visit, world):
    def cow():
        return next(npc for npc in world.get("/v1/content")["npcs"] if npc["id"] == "cow")

    editor = visit(world).open("/editor").unlock()
    editor.press("Cow", "#entries")
    editor.page.locator("[name='stats.health']").fill("77")
    editor.page.locator("[name='name']").fill("Our cow")
    editor.page.get_by_label("Note").fill("ours")
    editor.sees("Ready to publish")
    theirs = publish_npc(world, {"id": "cow", "extends": "cow", "name": NPC_NAME, "stats": {"defense": 33}})
    editor.press("Publish")
    editor.sees(f"Nothing was changed, since version {theirs} was published meanwhile.")
    editor.sees(f'cow name is now "{NPC_NAME}".')
    assert editor.page.locator("[name='stats.defense']").input_value() == "33"
    wait_until(lambda: cow()["name"] == NPC_NAME, "their edit to be served")
    editor.sees("Ready to publish")
    editor.press("Publish")
    editor.sees(f"Version {theirs + 1} is live.")
    editor.sees("ours", "#versions")
    assert (cow()["name"], cow()["stats"]["health"], cow()["stats"]["defense"]) == ("Our cow", 77, 33)

    newest = publish_npc(world, {"id": "cow", "extends": "cow", "name": "Their cow"})
    editor.press(f"Roll back to version {theirs}")
    editor.sees(f"Nothing was changed, since version {newest}")
    editor.sees("Their cow", "#subject")
    editor.excuse("status of 409")


def test_the_editor_gives_no_new_entry_a_taken_id_and_forgets_an_undone_edit(visit, world):
    editor = visit(world).open("/editor").unlock()
    editor.press("Post", "#entries")
    identity = editor.page.locator("[name='id']")
    identity.fill("wolf")
    editor.sees("another entry has this id", "[data-path='id']")
    assert editor.button("Publish").is_disabled()
    identity.fill("post")
    editor.sees("Nothing has been edited.")


def test_markup_in_chat_and_names_stays_text(visit, world):
    player = visit(world).register()
    player.teleport(1010, 1080)
    player.admin("give", item="relic", quantity=1)
    player.page.get_by_label("Say").fill(CHAT)
    player.page.keyboard.press("Enter")
    player.sees(f"{player.name}: {CHAT}", "#log")
    player.sees_drawn(CHAT)
    player.sees_drawn(NPC_NAME)
    player.press(f"Examine {ITEM_NAME}")
    player.sees(ITEM_NAME, "#log")
    player.click_place(1010, 1082, button="right")
    player.page.get_by_label("Say").focus()
    player.page.locator("#menu").wait_for(state="hidden")
    player.click_place(1010, 1082, button="right")
    player.press(f"Talk {NPC_NAME}", "#menu")
    player.sees(NPC_NAME, "#window")


def test_the_console_shows_the_world(visit, new_stack):
    # A death is locked only until the respawn.
    slow_respawn = {"rules.json": {"death": {"respawnTicks": LONG_TICKS}}}
    world = new_stack(content=[CONTENT, slow_respawn], env={"house_agents": 0})
    fallen, player = world.socket(), world.socket()
    world.admin("give", name=fallen.name, item="relic", quantity=1)
    world.admin("damage", name=fallen.name, amount=99)
    console = visit(world).open("/console")
    console.page.get_by_label("Operator's token").fill("wrong")
    console.page.keyboard.press("Enter")
    console.page.locator("#gate-error:not(:empty)").wait_for()
    assert "401" in console.errors.pop()
    console.unlock().sees("tick-1", "#services")
    assert console.page.locator("#services .good").count() == len(world.get("/v1/admin/services")["services"])
    console.sees("50 ms", "#timings")
    for panel in ("#players", "#locks", "#audit"):
        console.sees(fallen.name, panel)
    console.sees(ITEM_NAME, "#locks")

    world.admin("level", name=player.name, skill="constitution", level=99)
    world.admin("teleport", name=player.name, x=1057, z=1010)
    player.until(lambda _: any(entity["x"] == 1056 for entity in player.entities.values()))
    player.do(attack={"target": next(e["id"] for e in player.entities.values() if e["x"] == 1056)})
    with console.page.expect_response(lambda answer: "what=map" in answer.url and '"Post"' in answer.text()):
        console.press("1057, 1010", "#players")
    box = console.page.locator("#map").bounding_box()
    post = {"x": box["width"] / 2 - 12, "y": box["height"] / 2}
    with console.page.expect_response(lambda answer: "/v1/sight?fromX=1056&fromZ=1010" in answer.url):
        console.page.locator("#map").click(position=post, force=True)
    console.sees("from 1056, 1010", "#chosen")
    console.sees(player.name, "#chosen")

    with world.held_down("duel"):
        console.sees("Not heard from", "#services .service:has-text('duel')")
    world.wait_ready()
    with world.held_down("store"):
        console.open("/console").sees("Out of date", "#desk")
    console.page.goto("about:blank")
    console.excuse(OUTAGE)


def test_a_player_reconnects_after_the_gateway_dies_but_not_after_being_replaced(visit, world):
    player = visit(world).register()
    with world.held_down("gateway"):
        player.sees("Reconnecting…")
        player.page.get_by_label("Say").fill("still here")
        player.page.keyboard.press("Enter")
        player.sees("You are not connected.", "#log")
        assert player.page.get_by_label("Say").input_value() == "still here"
    player.page.locator("#trouble").wait_for(state="hidden")
    player.press("Equip Shortbow")
    wait_until(lambda: player.me["equipment"], "a command on the new connection")
    player.excuse(OUTAGE)
    world.socket(player.name)
    player.sees("Another connection has taken over this account.")
    player.press("Continue with the same account")
    player.sees(player.name, "#vitals")


def test_a_player_who_cannot_enter_is_told_why_and_can_log_out(visit, world):
    player = visit(world).register().open("/play?world=7")
    player.sees(re.compile(r"^There is no world 7.*\. Reconnecting…$"))
    player.press("Log out")
    player.sees("You have logged out.")
    assert player.page.evaluate("localStorage.length") == 0


def test_a_restart_of_the_world_is_told_and_clears_the_targets(visit, world):
    player = visit(world).register()
    player.teleport(1060, 1010)
    player.click_place(1064, 1010, modifiers=["Shift"])
    assert player.target(2)
    world.kill("tick")
    player.sees("The world has restarted.", "#log")
    assert not player.target(2)


def test_pages_forbid_what_is_not_their_own(world):
    pages = ROOT / "clients/web"
    for page in pages.glob("*.html"):
        policy = world.http("GET", f"/{page.stem}").headers["content-security-policy"]
        assert "default-src 'none'" in policy
        assert "script-src 'self';" in policy
        assert "unsafe" not in policy
    for script in pages.rglob("*.js"):
        assert not re.search(r"innerHTML|outerHTML|insertAdjacentHTML|document\.write", script.read_text()), (
            script
        )


# The limits of docs/limits.md


def test_the_console_lists_100_players_and_50_events(visit, world):
    stem = unique_name("c")
    names = [f"{stem}_{number}" for number in range(101)]
    tokens = world.admin("accounts", names=names)["tokens"]

    def enter(token):
        return world.http("GET", "/v1/me", token=token).ok()

    def give(quantity):
        world.admin("give", name=names[0], item="relic", quantity=quantity)

    def events():
        return world.get(f"/v1/admin/audit-events?player={names[0]}&limit=100")["events"]

    def shown(panel):
        return console.page.locator(f"{panel} tbody tr").all_inner_texts()

    with ThreadPoolExecutor(10) as pool:
        list(pool.map(enter, tokens[:100]))
        list(pool.map(give, range(1, 51 - len(events()))))
    console = visit(world).open("/console").unlock()
    console.page.get_by_label("Find a player").fill(stem)
    console.page.get_by_label("Events of one player").fill(names[0])

    def shows_the_newest_events(stored):
        wanted = [event["details"] for event in events()]
        assert len(wanted) == stored
        wait_until(lambda: console.page.locator("#audit code").all_text_contents() == wanted[:50], "events")

    wait_until(lambda: len(shown("#players")) == 100 and not console.page.locator("#players small").count())
    shows_the_newest_events(stored=50)
    enter(tokens[100])
    give(777)
    console.sees("100 of 101 are shown.")
    assert len(shown("#players")) == 100
    shows_the_newest_events(stored=51)
    console.page.get_by_label("Find a player").fill(names[100].upper())
    console.sees(names[100], "#players")


def test_the_sight_overlay_reaches_8_tiles(visit, world):
    console = visit(world).open("/console").unlock()
    console.page.evaluate(
        """async () => {
          const { OVERLAYS } = await import("/src/console/overlays.js");
          OVERLAYS.Sight = (_, { sight }) => { window.shaded = sight.map(({ x, z }) => [x, z]); };
        }"""
    )
    console.sees("Drag to move.")
    console.page.get_by_label("Sight").press("Space")
    console.page.locator("#map").press("Enter")
    console.page.get_by_label("Sight").press("Space")
    shaded = console.until("window.shaded?.length >= 17 * 17 && shaded")
    assert sorted(shaded) == [[x, z] for x in range(-8, 9) for z in range(-8, 9)]


def test_a_log_keeps_100_lines(visit, world):
    script = """async () => {
      const { appendLine, el } = await import("/src/ui/dom.js");
      const log = el("div");
      return Array.from({ length: 101 }, (_, i) => {
        appendLine(log, el("p", {}, i + 1));
        return [log.childElementCount, log.firstChild.textContent, log.lastChild.textContent];
      }).slice(-2);
    }"""
    assert visit(world).open("/console").page.evaluate(script) == [[100, "1", "100"], [100, "2", "101"]]


@pytest.mark.parametrize(("tick_ms", "silence_ms"), [(600, 15000), (4000, 20000)])
def test_a_silent_websocket_is_replaced(visit, world, tick_ms, silence_ms):
    page = visit(world).open("/console").page
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    page.evaluate(
        """async (tickMs) => {
          const { Connection } = await import("/src/net/connection.js");
          window.sockets = [];
          window.WebSocket = class {
            closed = false;
            constructor() { sockets.push(this); }
            close() { this.closed = true; }
          };
          new Connection("", { update() {}, status() {} });
          window.hear = () => sockets[0].onmessage({ data: JSON.stringify({ tickMs, results: [] }) });
        }""",
        tick_ms,
    )

    def closed_after(ms):
        page.clock.run_for(ms)
        return page.evaluate("sockets.map(({ closed }) => closed)")

    for _ in range(2):
        page.evaluate("hear()")
        assert closed_after(silence_ms - 1) == [False]
    assert closed_after(1) == [True]
    assert closed_after(375) == [True, False]


def test_the_editor_makes_an_ability_and_changes_the_weapons_that_name_it(visit, world):
    def shortbow():
        return next(item for item in world.get("/v1/content")["items"] if item["id"] == "maple_shortbow")

    editor = visit(world).open("/editor").unlock()
    editor.page.locator("#entries [data-key=chicken]").click()
    editor.page.locator("[name='combat.aggression']").select_option("always_aggressive")
    assert editor.page.locator("[name='combat.aggressive']").count() == 0
    editor.tab("Abilities")
    editor.page.locator("[name='id']").fill("bow_shot")
    editor.page.locator("[name='minRange']").fill("2.5")
    editor.sees("has no effect until a weapon or a spell says ability: bow_shot")
    editor.tab("Weapons")
    editor.press("Maple shortbow", "#entries")
    editor.page.locator("[name='ability']").fill("bow_shot")
    editor.sees("Ready to publish")
    editor.press("Publish")
    wait_until(lambda: shortbow().get("minRange") == 3, "the ability's range to be served")
    chicken = next(npc for npc in world.get("/v1/content")["npcs"] if npc["id"] == "chicken")
    assert chicken["combat"]["aggression"] == "always_aggressive"
    editor.sees("is live.")
    editor.tab("Abilities")
    editor.sees("bow_shot", "#entries")
    editor.page.locator("[name='minRange']").fill("4")
    editor.sees("Ready to publish")
    editor.press("Publish")
    wait_until(lambda: shortbow().get("minRange") == 4, "the change to reach the weapon")
