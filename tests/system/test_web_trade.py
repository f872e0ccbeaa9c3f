"""Trade, portals and gifts on the play page, and spawns and shops in the editor, in real Chromium."""

import pytest
from support import quantity_of, wait_until

pytest_plugins = ["browser"]

RESPONSES = [
    {"text": "A gift?", "nextNodeId": "hi", "give": ["relic"]},
    {"text": "Take me away.", "take": [["coins", 5]], "teleport": [0, 68]},
]
CONTENT = {
    "items.json": [{"id": "relic", "name": "<u>Relic</u>", "value": 900}],
    "npcs.json": [
        {
            "id": "hermit",
            "name": "Hermit",
            "combat": {"attackable": False},
            "movement": {"type": "stationary"},
            "dialogue": {"nodes": [{"id": "hi", "text": "Few come down here.", "responses": RESPONSES}]},
        }
    ],
    "world-areas.json": [
        {
            "id": "cave",
            "name": "Cave",
            "ground": "cave",
            "bounds": [500, 500, 512, 512],
            "portals": [["ladder", [505, 505], [2, 2], True]],
            "itemSpawns": [["cape", [503, 503]]],
            "npcs": [["hermit", [508, 504]]],
        }
    ],
}

# It lasts only a moment, which could fall between two looks.
NOTE_HOLDING_BACK = """() => new MutationObserver(() => {
  if (document.querySelector("#window:has(.stake.changed) [data-key=accept]:disabled")) window.wasHeldBack = true;
}).observe(document.getElementById("window"), { childList: true })"""


@pytest.fixture(scope="module")
def world(new_module_stack):
    return new_module_stack(content=CONTENT, env={"house_agents": 0})


def test_a_late_change_to_an_offer_is_plain_to_see_and_holds_back_accept(visit, world):
    page, cheat = visit(world).register(), world.player()
    world.admin("give", name=cheat.name, item="relic", quantity=2)

    def accept():
        cheat.do(acceptTrade={"revision": cheat.observe()["trade"]["revision"]})

    cheat.do(trade={"name": page.name})
    page.press("Open trade")
    page.sees(f"Trade with {cheat.name}")
    cheat.do(setOffer={"items": [{"item": "relic", "quantity": 2}]})
    page.press("10", "#window")
    page.press("Offer Coins")
    page.sees("10 × Coins", ".stake.own")
    page.sees("Value 1,800 gp", ".stake.other")
    page.button("Accept").click()
    page.sees(f"Waiting for {cheat.name}")
    accept()
    page.sees("Confirm the trade")

    page.page.evaluate(NOTE_HOLDING_BACK)
    cheat.do(setOffer={"items": [{"item": "relic", "quantity": 1}]})
    page.until("window.wasHeldBack")
    page.sees("has taken back 1 × <u>Relic</u>", "#window")
    accept()
    page.button("Accept").click()
    page.sees("Confirm the trade")
    page.sees("has taken back", "#window")
    accept()
    page.button("Confirm").click()
    page.sees(f"You gave {cheat.name} 10 × Coins, and received 1 × <u>Relic</u>.", "#log")
    assert quantity_of(page.me["inventory"], "relic") == 1


def test_a_player_climbs_down_takes_an_item_and_a_gift_and_pays_for_a_teleport(visit, world):
    page = visit(world).register()
    page.tab("Nearby")
    page.press("Use Ladder to Cave")
    page.sees("Cave", "#place")
    page.press("Take Cape")
    wait_until(lambda: quantity_of(page.me["inventory"], "cape"), "the cape")
    page.press("Talk Hermit")
    page.sees("You get 1 × <u>Relic</u>. Only once.")
    page.press("A gift?")
    page.sees("You have already had that", "#window")
    assert page.button("A gift?").is_disabled()
    page.sees("You give 5 × Coins. Takes you to The Scar, in the wilderness.")
    page.press("Take me away.")
    page.sees("The Scar", "#place")


def test_the_editor_makes_a_shop_and_places_its_keeper_and_an_item_on_the_map(visit, world):
    editor = visit(world, size=(1280, 800)).open("/editor").unlock()

    def field(name):
        return editor.page.locator(f"[name='{name}']")

    editor.tab("Shops")
    editor.press("Make a copy")
    field("id").fill("cave_shop")
    field("items[0].itemId").fill("relik")
    editor.sees('did you mean "relic"?', "[data-path='items[0].itemId']")
    field("items[0].itemId").fill("relic")
    field("items[0].price").fill("1234")

    editor.tab("Spawns")
    editor.press("Cave", "#entries")
    editor.page.get_by_label("A click places").select_option("NPCs shopkeeper")
    editor.page.locator("#map").click()
    field("mobSpawns[0].storeId").fill("cave_shop")
    editor.page.get_by_label("A click places").select_option("Items bones")
    for key in ("ArrowUp", "Enter"):
        editor.page.locator("#map").press(key)
    editor.sees("Ready to publish")
    editor.press("Publish")
    editor.sees("is live.")

    player = world.player()
    world.admin("teleport", name=player.name, x=507, z=506)
    seen = player.until(lambda update: any(each["contentId"] == "bones" for each in update["entities"]))
    near = {entity["contentId"]: entity for entity in seen["entities"]}
    assert [(near[each]["x"], near[each]["z"]) for each in ("shopkeeper", "bones")] == [
        (506, 506),
        (506, 508),
    ]
    player.do(interact={"target": near["shopkeeper"]["id"], "option": "store"})
    offer = player.me["session"]["store"]["offers"][0]
    assert (offer["item"], offer["price"]) == ("relic", 1234)
