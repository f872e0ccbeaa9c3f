"""Item history on the real services. The simulator shows that no move goes unrecorded."""

import json

import pytest
from compatibility.database import entity
from support import Refused, quantity_of, wait_until

SWORD = "iron_sword"
RULES = {
    "death": {"wildernessOwnedTicks": 0, "wildernessLastsTicks": 100000, "graveTicks": 100000},
    "duels": {"countdownTicks": 1},
}
OPTIONS = {
    "tick_ms": 20,
    "env": {"lease_ms": 500, "house_agents": 0},
    "content": {
        "rules.json": RULES,
        "starter.json": {"carried": [["coins", 500]]},
        "stores.json": [{"id": "general_store", "name": "Swords", "items": [[SWORD, 100]]}],
    },
}


@pytest.fixture(scope="module")
def stack(new_module_stack):
    return new_module_stack(**OPTIONS)


def settle(stack):
    """Waits until all that has happened so far is durable."""
    tick = stack.spectator().next()["tick"]
    stack.close_sockets()
    wait_until(lambda: stack.tick() >= tick, "durability")


def moves(stack, player, *flags):
    settle(stack)
    return json.loads(stack.cli("admin", "items", player.name, "--json", *flags).stdout)["moves"]


def story(stack, player, item):
    """Oldest first."""
    found = moves(stack, player, "--item", item)
    return [(m["reason"], m["source"], m["destination"], m["other"], m["quantity"]) for m in reversed(found)]


def crash(stack, *players):
    settle(stack)
    stack.kill("tick")
    for player in players:
        wait_until(lambda each=player: each.get("/v1/me").status == 200, f"{player.name} to be back")


def begin_duel(first, second, stake):
    def accept():
        revision = first.observe()["duel"]["revision"]
        for player in (first, second):
            player.do(acceptDuel={"revision": revision})

    first.do(challenge={"name": second.name})
    second.do(challenge={"name": first.name})
    accept()
    first.do(setStake={"items": [stake]})
    accept()
    accept()
    wait_until(lambda: first.observe()["duel"]["phase"] == "DUEL_PHASE_FIGHTING", "the fight")


def test_a_sword_is_followed_from_each_of_its_holders_through_crashes(stack):
    ada, bob, cy = stack.player("Ada"), stack.player("Bob"), stack.player("Cy")
    stack.admin("teleport", name="Ada", x=-7, z=-6)
    ada.do(interact={"target": entity(ada, contentId="shopkeeper"), "option": "store"})
    wait_until(lambda: ada.me.get("session"), "the shop")
    ada.do(buy={"item": SWORD})
    stack.admin("teleport", name="Ada", x=1, z=0)

    begin_duel(ada, bob, {"item": SWORD, "quantity": 1})
    crash(stack, ada, bob)
    begin_duel(ada, bob, {"item": SWORD, "quantity": 1})
    ada.do(forfeit={})
    wait_until(lambda: "duel" not in bob.observe(), "the duel to close")

    stack.admin("teleport", name="Bob", x=0, z=65)
    stack.admin("damage", name="Bob", amount=1000)
    crash(stack, cy)
    stack.admin("teleport", name="Cy", x=0, z=65)
    cy.do(pickUp={"target": entity(cy, contentId=SWORD)})
    wait_until(lambda: quantity_of(cy.me["inventory"], SWORD), "the sword")

    assert story(stack, ada, SWORD) == [
        ("shop", "world", "player", "", 1),
        ("stake", "player", "escrow", "Bob", 1),
        ("stake", "escrow", "player", "", 1),
        ("stake", "player", "escrow", "Bob", 1),
        ("stake", "escrow", "other", "Bob", 1),
    ]
    assert story(stack, ada, "coins") == [("shop", "player", "world", "", 100)]
    assert story(stack, bob, SWORD) == [
        ("stake", "other", "player", "Ada", 1),
        ("death", "player", "ground", "", 1),
        ("pick_up", "ground", "other", "Cy", 1),
    ]
    assert story(stack, cy, SWORD) == [("pick_up", "ground", "player", "Bob", 1)]

    taken, lost, won = moves(stack, bob, "--item", SWORD)
    assert taken["key"] == lost["key"] == moves(stack, cy)[0]["key"]
    assert (lost["position"], lost["world"]) == ({"x": 0, "z": 65}, 1)
    assert stack.get(f"/v1/duels/{won['key']}")["winner"] == "Bob"
    line = stack.cli("admin", "items", "bob", "--limit", 1).stdout.splitlines()[1].split()
    assert line[1:7] == ["pick_up", "1", SWORD, "ground", "Cy", "Cy"]
    stack.cli("audit")


def test_a_grave_is_one_line_an_item_and_food_eaten_is_none(stack):
    player = stack.player()
    stack.admin("give", name=player.name, item="lobster", quantity=10)
    stack.admin("damage", name=player.name, amount=5)
    player.do(eat={"item": "lobster"})
    stack.admin("damage", name=player.name, amount=1000)
    wait_until(lambda: not player.me["dead"], "the respawn")
    player.do(loot={"target": entity(player, kind="KIND_GRAVE", name=player.name)})
    wait_until(lambda: quantity_of(player.me["inventory"], "lobster") == 9, "the looting")
    assert story(stack, player, "lobster") == [
        ("operator", "world", "player", "", 10),
        ("death", "player", "grave", "", 6),
        ("grave", "grave", "player", "", 6),
    ]
    with pytest.raises(Refused):
        player.do(drop={"item": "lobster", "quantity": 10})
    assert len(story(stack, player, "lobster")) == 3


def test_pages_and_wrong_requests(stack):
    player = stack.player()
    for quantity in range(1, 6):
        stack.admin("give", name=player.name, item="coins", quantity=quantity)
    pages, cursor = [], ""
    while cursor or not pages:
        page = stack.get(f"/v1/admin/items?name={player.name}&limit=2&cursor={cursor}")
        pages.append([move["quantity"] for move in page["moves"]])
        cursor = page["next"]
    assert pages == [[5, 4], [3, 2], [1]]
    assert moves(stack, player, "--item", "' OR true --") == []
    assert "no account has that name" in stack.cli("admin", "items", "nobody", status=1).stderr
    for query in ("", f"name={player.name}&limit=501", f"name={player.name}&cursor=x"):
        assert stack.http("GET", f"/v1/admin/items?{query}", token=stack.operator_token).status == 400
    assert stack.http("GET", f"/v1/admin/items?name={player.name}", token=player.token).status in (401, 403)


def test_only_what_is_older_than_the_retention_is_removed(stack):
    player = stack.player()
    stack.sql(
        "INSERT INTO item_moves (at, account_id, item, quantity, reason, moved_from, moved_to)"
        " SELECT now() - make_interval(days => CASE n WHEN 1 THEN 89 ELSE 91 END), account_named(%s),"
        " 'coins', n, 'operator', 'world', 'player' FROM generate_series(1, 5000) n",
        [player.name],
    )
    stack.kill("store")
    count = "SELECT count(*) FROM item_moves WHERE account_id = account_named(%s)"
    wait_until(lambda: stack.sql(count, [player.name]) == [(1,)], "the old rows to go")
    assert [move["quantity"] for move in moves(stack, player)] == [1]
