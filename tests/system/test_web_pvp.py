"""Effects on the pages: a pvp duel played from the browser, and its replay."""

import pytest
from support import wait_until

pytest_plugins = ["browser"]


@pytest.fixture(scope="module")
def world(new_module_stack):
    rules = {"duels": {"limitTicks": 5000}}
    return new_module_stack(content={"rules.json": rules}, env={"house_agents": 0}, tick_ms=100)


def worn(player):
    return {stack["item"] for stack in player.me["equipment"]}


def test_a_pvp_duel_is_played_with_the_quick_bar_and_analysed_afterwards(visit, world):
    ada = visit(world, size=(1280, 720)).register()
    rival = world.socket()
    rival.do(joinQueue={"kitSet": "pvp", "role": "mage"})
    ada.tab("Combat")
    ada.press("Queue for PvP")
    fight = rival.until(lambda u: u.get("duel", {}).get("phase") == "DUEL_PHASE_FIGHTING", "the fight")[
        "duel"
    ]
    rival.do(setAutoRetaliate={"on": False})
    ada.press("Auto retaliate")
    keys = ada.page.keyboard

    keys.press("c")
    keys.press("v")
    ada.page.locator("#scoreboard [title='Protect from Magic']").wait_for()
    ada.page.locator("#scoreboard [title='Returns damage']").wait_for()
    ada.tab("Inventory")
    ada.press("Drink Super combat")
    ada.page.locator("#scoreboard [title='Strength +19']").wait_for()

    ada.tab("Prayers")
    assert ada.button("Thick Skin", "#panel").count() == 0, "the kit set has no such prayer"
    ada.press("Piety", "#panel")
    ada.page.locator("#panel [data-key=piety][aria-pressed=true]").wait_for()
    keys.press("3")
    ada.page.locator("#panel [data-key=augury][aria-pressed=true]").wait_for()
    wait_until(lambda: ada.me["stance"]["autocast"] == "ice_barrage", "the switch to magic")
    assert "mystic_robe_bottom" in worn(ada)
    assert {"mystic_robe_top", "ahrims_robetop"} & worn(ada)

    keys.press("x")
    ada.tab("Spells")
    ada.press("Once", "#panel")
    ada.press("Ice Barrage", "#panel")
    rival.until(lambda _: any(each["spellId"] for each in rival.events("projectileLaunched")), "the cast")
    ada.tap_key("KeyS")  # a step breaks off the attack, which would kill the rival too soon

    ada.page.locator("#quickbar [data-key=Digit2]").click()
    ada.page.locator("#quickbar [data-key=Digit2][aria-pressed=true]").wait_for()
    assert "rune_bolt_crossbow" in worn(ada)
    assert {"black_dhide_body", "karils_leathertop"} & worn(ada)
    keys.press("4")
    ada.page.locator("#quickbar [data-key=Digit4][aria-pressed=true]").wait_for()
    ada.page.locator("#stage").press(" ")
    rival.until(lambda _: any(each["special"] for each in rival.events("attack")), "the special attack")
    ada.tap_key("KeyS")
    ada.until(
        "() => [...document.querySelectorAll('#scoreboard .status .health')].some((e) => e.textContent != 'Special 100 / 100')"
    )

    rival.do(forfeit={})
    path = f"/v1/duels/{fight['id']}"
    wait_until(
        lambda: any(duel["id"] == fight["id"] for duel in world.get("/v1/duels")["duels"]), "the record"
    )
    own = next(each for each in world.get(f"{path}/analysis")["fighters"] if each["name"] == ada.name)
    assert own["specialAttacks"] >= 1
    ada.open(f"/replay?duel={fight['id']}")
    ada.sees(f"{own['damageExpected']:.1f}", "#analysis")
    ada.sees(f"{own['attacksOffPrayer']} of {own['attacks']}", "#analysis")


def test_a_switch_takes_only_what_can_be_worn_and_sets_its_spell_again(visit, world):
    ada = visit(world).register()
    for item in ("master_wand", "staff_of_air"):
        world.admin("give", name=ada.name, item=item, quantity=1)
    ada.page.locator("#quickbar [data-key=Digit3]").wait_for()
    ada.tab("Spells")
    ada.press("Wind Strike", "#panel")
    ada.page.locator("#quickbar [data-key=Digit3][aria-pressed=true]").wait_for()
    ada.page.keyboard.press("3")
    wait_until(lambda: "staff_of_air" in worn(ada), "the staff, since the wand needs magic 60")
    wait_until(lambda: ada.me["stance"].get("autocast") == "wind_strike", "the spell")
