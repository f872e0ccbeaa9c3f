"""The account page, the gate's second steps, and the console's actions, in real Chromium."""

import json
import re

import pytest
from support import quantity_of, unique_name, wait_until

pytest_plugins = ["browser"]

PASSWORD = "a long password"
REFUSAL = "status of 40[0-9]"


@pytest.fixture(scope="module")
def world(new_module_stack):
    return new_module_stack(env={"house_agents": 2, "house_duels": 0, "password_memory_kib": 8})


def fill(visitor, fields, within="body"):
    for label, text in fields.items():
        visitor.page.locator(within).get_by_label(label, exact=True).fill(text)


def log_in(world, name, password):
    return world.http("POST", "/v1/tokens", {"name": name, "password": password}).status


def test_a_player_registers_changes_the_password_exports_and_erases(visit, world):
    player, name = visit(world).open("/play"), unique_name()
    fill(player, {"Name": name, "Password": PASSWORD})
    player.press("Register")
    fill(player, {"Repeat password": "a long passwodr"})
    player.page.keyboard.press("Enter")
    player.sees("The two passwords differ.")
    assert log_in(world, name, PASSWORD) == 401
    fill(player, {"Repeat password": PASSWORD})
    player.press("Register")
    player.sees(name, "#vitals")

    player.page.get_by_role("link", name="Account").press("Enter")
    player.sees(name, "#owner")
    fill(
        player,
        {"Current password": "wrong", "New password": "a better one", "Repeat password": "a better one"},
    )
    player.press("Change password")
    player.sees("The password is wrong.")
    fill(player, {"Current password": PASSWORD})
    player.press("Change password")
    player.sees("Your password is changed")
    assert [log_in(world, name, each) for each in (PASSWORD, "a better one")] == [401, 200]

    with player.page.expect_download() as saving:
        player.press("Download my data")
    assert json.loads(saving.value.path().read_text())["tables"]["characters"][0]["name"] == name

    fill(player, {"Your password": "a better one"})
    player.page.get_by_label("I know that this cannot be undone").check()
    player.press("Erase my account")
    player.sees("Your account has been erased.")
    assert (log_in(world, name, "a better one"), player.page.evaluate("localStorage.length")) == (401, 0)
    assert world.get("/v1/admin/ledger")["exact"]
    player.excuse(REFUSAL)


def test_the_console_helps_an_offline_player_who_then_chooses_a_password(visit, world):
    away = world.socket()
    away.do(logout={})
    away.wait_closed()
    name = away.name

    def saved():
        return world.get(f"/v1/admin/player?name={name}")

    wait_until(lambda: world.inspect("tick")["houseAgents"] == 2, "the house agents")
    console = visit(world).open("/console")
    console.unlock(world.admin("tokens", name="Grace")["token"])
    console.page.on("dialog", lambda asked: asked.accept(name))
    console.sees("Nobody is here.", "#players")
    console.sees(re.compile(r"^(Players0|0Players)$"), "#timings")
    fill(console, {"Look up, online or not": name})
    console.press("Look up")
    fill(console, {"Item": "rune_scimitar", "X": "-3", "Z": "-4", "Reason": "<u>spam</u>"}, "#player")
    for action, outcome in {"Give": "Given.", "Move": "Moved.", "Mute": "Muted."}.items():
        console.press(action, "#player-actions")
        console.sees(outcome, "#player-outcome")
    console.sees(f"World → {name}", "#history")
    console.sees("Grace", "#audit")
    console.sees("<u>spam</u>", "#bans")
    assert (quantity_of(saved()["inventory"], "rune_scimitar"), saved()["position"]) == (
        1,
        {"x": -3, "z": -4},
    )
    assert saved()["mutedUntil"]
    console.press("Lift", "#bans")
    wait_until(lambda: not saved()["muted"], "the mute to be lifted")

    console.press("Reset password")
    console.sees("one-time password", "#player-outcome")
    once = console.page.locator("#player-outcome").inner_text().split()[-1]
    player = visit(world).open("/account")
    fill(player, {"Name": name, "Password": once})
    player.page.keyboard.press("Enter")
    fill(player, {"New password": PASSWORD, "Repeat password": PASSWORD})
    player.page.keyboard.press("Enter")
    player.sees(name, "#owner")
    assert [log_in(world, name, each) for each in (once, PASSWORD)] == [401, 200]

    viewer = (
        visit(world).open("/console").unlock(world.admin("tokens", name="viewer", readOnly=True)["token"])
    )
    fill(viewer, {"Look up, online or not": name})
    viewer.press("Look up")
    viewer.sees(f"World → {name}", "#history")
    assert viewer.page.locator("fieldset button").count() > 5
    assert viewer.page.locator("fieldset button:enabled").count() == 0

    console.press("Erase")
    console.sees("Erased.", "#player-outcome")
    assert log_in(world, name, PASSWORD) == 401
    for each in (console, viewer):
        each.page.goto("about:blank")
        each.excuse(REFUSAL)
