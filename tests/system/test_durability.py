"""Deaths and items through crashes and outages, on the real processes. Each test ends with an exact audit."""

import contextlib
import json
import os
import shutil
import signal
import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import Refused, SocketPlayer, is_running, quantity_of, unique_name, wait_until

MAX_STACK = 2**31 - 1
VALUES = {
    "test_helm": 58000,
    "test_scimitar": 15000,
    "test_amulet": 10000,
    "test_lobster": 100,
    "test_rock": 0,
}
OPTIONS = {
    "gateways": 2,
    "tick_ms": 20,
    "without": ["duel"],
    "env": {"lease_ms": 500},
    "content": {
        "items/test.json": [
            {"id": item, "name": item, "type": "misc", "value": v} for item, v in VALUES.items()
        ],
        "starter.json": {"carried": []},
        "rules.json": {"items": {"droppedLastsTicks": 100000}, "death": {"graveTicks": 100000}},
    },
}
RETRYABLE, LASTING = "disk_full", "check_violation"


def started(stack):
    stack.wait_ready()
    return stack


@pytest.fixture(scope="module")
def shared(new_module_stack):
    return started(new_module_stack(**OPTIONS))


@pytest.fixture
def stack(shared):
    yield shared
    shared.close_sockets()
    shared.wait_ready()
    shared.cli("audit")


def enter(stack, name=None, *, gateway=0, encoding="json", **items):
    player = stack.socket(name, gateway=gateway, encoding=encoding)
    for item, quantity in items.items():
        stack.admin("give", name=player.name, item=item, quantity=quantity)
    player.next()
    return player


def totals(stacks):
    return dict(sum((Counter({each["item"]: each["quantity"]}) for each in stacks), Counter()))


def stored(stack, name):
    """Each place's items, by the database."""
    places = {}
    query = (
        "SELECT place, item, sum(quantity) FROM holdings WHERE account_id = account_named(%s) GROUP BY 1, 2"
    )
    for place, item, quantity in stack.sql(query, [name]):
        places.setdefault(place, {})[item] = int(quantity)
    return places


def settle(player):
    """Waits until all that has happened so far is durable."""
    tick = player.next()["tick"]
    return player.until(lambda update: update["durableTick"] >= tick, "durability")


def die(stack, player):
    tick = stack.admin("damage", name=player.name, amount=1000)["tick"]
    player.until(lambda update: update["tick"] > tick and not update["self"]["dead"], "the respawn")
    settle(player)


def ids_of(player, kind, **fields):
    return [e["id"] for e in player.entities.values() if e["kind"] == kind and fields.items() <= e.items()]


def graves_of(player):
    return ids_of(player, "KIND_GRAVE", name=player.name)


def loot(player, grave):
    player.do(loot={"target": grave})
    wait_until(lambda: grave not in player.entities, "the grave to be emptied")
    settle(player)


def drop(player, item):
    before = set(ids_of(player, "KIND_ITEM"))
    player.do(drop={"item": item})
    return wait_until(lambda: set(ids_of(player, "KIND_ITEM", contentId=item)) - before, "the item").pop()


def result_of(player, command_id):
    update = player.until(lambda update: any(result["id"] == command_id for result in update["results"]))
    return next(result for result in update["results"] if result["id"] == command_id)


def actions(stack, name=""):
    return [
        event["action"] for event in stack.get(f"/v1/admin/audit-events?limit=500&player={name}")["events"]
    ]


@contextlib.contextmanager
def refusing(stack, change, condition, when="true"):
    """Has PostgreSQL fail every commit with such a change, as in "INSERT ON death_locks"."""
    stack.sql(
        f"CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS"
        f" 'BEGIN RAISE {condition} USING MESSAGE = ''refused by the test''; END';"
        f"CREATE TRIGGER refuse BEFORE {change} FOR EACH ROW WHEN ({when}) EXECUTE FUNCTION refuse()"
    )
    try:
        yield
    finally:
        stack.sql("DROP FUNCTION refuse CASCADE")


def crash_tick(stack):
    """Returns once store has none of its batches left, and has seen its successor."""
    epoch = stack.inspect("store")["worlds"][0]["epoch"]
    stack.kill("tick", wait=False)
    wait_until(lambda: stack.inspect("store")["worlds"][0]["epoch"] > epoch, "the next epoch")


@pytest.mark.parametrize(
    ("carried", "kept"),
    [
        (
            {"test_scimitar": 1, "test_helm": 1, "coins": 10000, "test_lobster": 20},
            {"test_helm": 1, "test_scimitar": 1, "test_lobster": 1},
        ),
        (
            {"test_helm": 1, "test_scimitar": 1, "test_amulet": 1, "test_lobster": 20, "coins": 10000},
            {"test_helm": 1, "test_scimitar": 1, "test_amulet": 1},
        ),
        ({"coins": MAX_STACK}, {"coins": 3}),
    ],
)
def test_a_death_keeps_the_best_three_and_the_grave_has_the_rest(stack, carried, kept):
    player = enter(stack, **carried)
    die(stack, player)
    assert stored(stack, player.name) == {"inventory": kept, "grave": Counter(carried) - Counter(kept)}
    loot(player, *graves_of(player))
    assert stored(stack, player.name) == {"inventory": carried}


def test_a_crash_just_before_the_deaths_commit_undoes_the_death(stack):
    player = enter(stack, test_helm=1, coins=100)
    with refusing(stack, "INSERT ON death_locks", RETRYABLE), ThreadPoolExecutor() as pool:
        body = {"name": player.name, "amount": 1000}
        damage = pool.submit(stack.http, "POST", "/v1/admin/damage", body, token=stack.operator_token)
        death = player.until(lambda update: update["self"]["dead"], "the death")
        later = player.until(lambda update: update["tick"] > death["tick"] + 20, "the time of the respawn")
        assert later["self"]["dead"]
        assert later["durableTick"] == death["tick"] - 1
        crash_tick(stack)
    assert damage.result().status >= 500
    back = player.until(lambda update: update["epoch"] > death["epoch"], "the snapshot")
    assert (back["rolledBackTo"], back["self"]["dead"]) == (death["tick"] - 1, False)
    settle(player)
    assert stored(stack, player.name) == {"inventory": totals(back["self"]["inventory"])}
    assert stored(stack, player.name) == {"inventory": {"test_helm": 1, "coins": 100}}


def test_a_crash_just_after_the_deaths_commit_finishes_the_death(stack):
    player = enter(stack, test_helm=1, coins=100)
    kept, dropped = {"test_helm": 1, "coins": 2}, {"coins": 98}
    with refusing(stack, "DELETE ON death_locks", RETRYABLE):
        stack.admin("damage", name=player.name, amount=1000)
        player.drop()
        assert stored(stack, player.name) == {"death_lock": kept, "grave": dropped}
        lock = stack.sql("SELECT zone_type, item_count, items, recovered FROM death_locks")[0]
        assert lock == ("safe_area", 1, [{"itemId": "coins", "quantity": 98}], False)
        stack.cli("audit")
        stack.sql("UPDATE death_locks SET created_at = created_at - interval '1 day' RETURNING 1")
        crash_tick(stack)
    wait_until(lambda: not stack.sql("SELECT 1 FROM death_locks"), "the restart to finish the death")
    assert stored(stack, player.name) == {"inventory": kept, "grave": dropped}
    recovery = stack.get(f"/v1/admin/audit-events?action=DEATH_LOCK_RECONNECT_BLOCK&player={player.name}")
    assert json.loads(recovery["events"][0]["details"])["deathAge"] // 86_400_000 == 1
    stack.wait_ready()
    player = enter(stack, player.name)
    loot(player, *graves_of(player))
    assert totals(player.me["inventory"]) == {"test_helm": 1, "coins": 100}


def test_picking_up_and_dying_in_one_tick(stack):
    def attempt():
        player = enter(stack, test_helm=4)
        stack.admin("teleport", name=player.name, x=-2, z=-2)
        item = drop(player, "test_helm")
        with ThreadPoolExecutor() as pool, stack.frozen("tick"):
            sent = stack.metrics("gateway-0")['tickstone_bus_messages_total{direction="out"}']
            player.send({"id": 1, "pickUp": {"target": item}})
            damage = pool.submit(stack.admin, "damage", name=player.name, amount=1000)
            wait_until(
                lambda: stack.metrics("gateway-0")['tickstone_bus_messages_total{direction="out"}'] > sent + 2
            )
        result = result_of(player, 1)
        player.until(lambda update: update["tick"] > damage.result()["tick"] and not update["self"]["dead"])
        settle(player)
        places = stored(stack, player.name)
        assert places["inventory"] == {"test_helm": 3}
        assert ("grave" in places) != (item in player.entities)
        return result["tick"] == damage.result()["tick"]

    wait_until(attempt, "both to fall in one tick")


def test_two_players_take_one_item_in_one_tick(stack):
    def attempt():
        players = [enter(stack, test_amulet=1), enter(stack, gateway=1)]
        item = drop(players[0], "test_amulet")
        players[1].next()
        for player in players:
            player.send({"id": 1, "pickUp": {"target": item}})
        results = [result_of(player, 1) for player in players]
        wait_until(lambda: item not in players[0].entities, "the item to go")
        settle(players[0])
        holdings = sorted((stored(stack, player.name) for player in players), key=len)
        assert holdings == [{}, {"inventory": {"test_amulet": 1}}]
        return results[0]["tick"] == results[1]["tick"]

    wait_until(attempt, "both to fall in one tick")


def test_looting_with_a_full_inventory_leaves_the_rest_in_the_grave(stack):
    player = enter(stack, test_lobster=10)
    die(stack, player)
    stack.admin("give", name=player.name, item="test_rock", quantity=23)
    player.do(loot={"target": graves_of(player)[0]})
    player.until(lambda update: len(update["self"]["inventory"]) == 28, "the looting")
    with pytest.raises(Refused, match="inventory_full"):
        player.do(loot={"target": graves_of(player)[0]})
    settle(player)
    assert stored(stack, player.name) == {
        "inventory": {"test_lobster": 5, "test_rock": 23},
        "grave": {"test_lobster": 5},
    }


def test_dying_twice_makes_two_graves_which_outlast_a_crash(stack):
    player = enter(stack, test_helm=3, coins=7)
    die(stack, player)
    stack.admin("give", name=player.name, item="test_rock", quantity=2)
    die(stack, player)
    crash_tick(stack)
    stack.wait_ready()
    player = enter(stack, player.name)
    assert len(graves_of(player)) == 2
    for grave in graves_of(player):
        loot(player, grave)
    assert stored(stack, player.name) == {"inventory": {"test_helm": 3, "coins": 7, "test_rock": 2}}


def test_logging_in_on_two_gateways_at_once_gives_one_body(stack):
    first = enter(stack, test_scimitar=1)
    first.do(logout={})
    first.wait_closed()
    pair = [SocketPlayer(url, first.name, first.token, greet=False) for url in stack.urls]
    for player in pair:
        player.send({"hello": {"token": first.token}})
        player.send({"drop": {"item": "test_scimitar"}})
    wait_until(lambda: any(player.is_closed for player in pair), "one to be replaced")
    (survivor,) = [player for player in pair if not player.is_closed]
    settle(survivor)
    assert len(ids_of(survivor, "KIND_PLAYER", name=first.name)) == 1
    dropped = ids_of(survivor, "KIND_ITEM", contentId="test_scimitar")
    assert quantity_of(survivor.me["inventory"], "test_scimitar") + len(dropped) == 1
    survivor.drop()


def test_logging_out_and_in_while_the_save_is_pending(stack):
    player = enter(stack, test_helm=2)
    back = SocketPlayer(stack.urls[1], player.name, player.token, greet=False)
    with refusing(stack, "UPDATE ON characters", RETRYABLE, f"NEW.name = '{player.name}'"):
        drop(player, "test_helm")
        player.do(logout={})
        player.wait_closed()
        back.send({"hello": {"token": player.token}})
        watcher = stack.spectator()
        for _ in range(10):
            watcher.next()
        assert stored(stack, player.name) == {"inventory": {"test_helm": 2}}
    first = back.until(lambda update: "self" in update or "error" in update)
    back.drop()
    # On a slow machine the wait may have been refused.
    me = first.get("self") or enter(stack, player.name).me
    assert totals(me["inventory"]) == {"test_helm": 1}


def test_a_purchase_sent_twice_with_one_id_is_made_once(stack):
    socket = enter(stack, coins=1000)
    stack.admin("teleport", name=socket.name, x=-7, z=-6)
    socket.next()
    socket.do(interact={"target": ids_of(socket, "KIND_NPC", contentId="shopkeeper")[0], "option": "store"})
    socket.until(lambda update: "store" in update["self"].get("session", {}), "the store")
    purchase = {"id": 77, "buy": {"item": "bronze_arrow", "quantity": 5}}
    players = [stack.player(socket.name, gateway=gateway) for gateway in (0, 1)]
    with ThreadPoolExecutor() as pool:
        answers = list(pool.map(lambda player: player.do(**purchase), players))
    assert sorted(answer["repeated"] for answer in answers) == [False, True]
    settle(socket)
    crash_tick(stack)
    stack.wait_ready()
    assert players[1].do(**purchase)["repeated"]
    assert quantity_of(players[0].me["inventory"], "bronze_arrow") == 5


def test_a_frozen_tick_that_wakes_after_its_replacement_changes_nothing(new_stack):
    stack = started(new_stack(**OPTIONS))
    player = enter(stack, test_helm=1)
    old = stack.pid("tick")
    with stack.frozen("tick"):
        player.send({"drop": {"item": "test_helm"}})
        stack.spawn("tick", "--name", "rival", "--bus-listen", "ipc:rival").wait_ready()
        back = player.until(lambda update: update["epoch"] > 1, "the replacement")
        assert totals(back["self"]["inventory"]) == {"test_helm": 1}
    wait_until(lambda: stack.pid("tick") != old, "the old process to give up")
    settle(player)
    assert stored(stack, player.name) == {"inventory": {"test_helm": 1}}
    assert stack.sql("SELECT epoch, (SELECT count(*) FROM ground_items) FROM worlds") == [(2, 0)]
    assert "WORLD_FENCED" in actions(stack)
    stack.cli("audit")


def test_stopping_store_and_tick_at_the_same_moment_saves_everyone(stack):
    player = enter(stack)
    pids = [stack.pid("store"), stack.pid("tick")]
    player.do(move={"x": 2, "z": 1})
    player.until(lambda update: (update["self"]["x"], update["self"]["z"]) == (2, 1), "the walk")
    stack.up.process.send_signal(signal.SIGSTOP)
    try:
        for pid in pids:
            os.kill(pid, signal.SIGTERM)
        wait_until(lambda: not is_running(pids[0]), "store to stop")
        assert stack.sql("SELECT state FROM worlds") == [("closed",)]
        assert stack.sql("SELECT x, z, epoch FROM characters WHERE name = %s", [player.name]) == [
            (2, 1, None)
        ]
    finally:
        stack.up.process.send_signal(signal.SIGCONT)


@pytest.mark.parametrize("outage", ["held_down", "frozen"])
def test_without_postgres_play_goes_on_then_pauses_then_catches_up(stack, outage):
    player = enter(stack, coins=50)
    stranger = stack.account(unique_name())
    pids = [stack.pid(name) for name in ("tick", "store", "gateway-0")]
    pauses = actions(stack).count("DEATH_PERSIST_RETRY_QUEUE_FULL")
    with getattr(stack, outage)("postgres"):
        player.do(drop={"item": "coins", "quantity": 20})
        paused = player.until(lambda update: update["paused"], "the pause")
        assert totals(paused["self"]["inventory"]) == {"coins": 30}
        wait_until(lambda: not stack.is_ready("store"), "store to notice")
        for answer in (
            stack.http("GET", "/v1/me", token=stranger),
            stack.http("POST", "/v1/tokens", {"name": player.name, "password": "long enough"}),
            stack.http("POST", "/v1/accounts", {"name": unique_name(), "password": "long enough"}),
        ):
            assert answer.status == 503
            assert "database" in answer.error["message"]
        # Memory is bounded because nothing more is queued.
        still = player.next()
        assert (still["paused"], still["tick"] - still["durableTick"]) == (True, 100)
        assert stack.inspect("store")["worlds"][0]["waitingBatches"] <= 100
    player.until(lambda update: update["durableTick"] > still["tick"], "the catching up")
    assert stored(stack, player.name) == {"inventory": {"coins": 30}}
    stack.wait_ready()
    assert stack.http("GET", "/v1/me", token=stranger).ok()["epoch"] == paused["epoch"]
    assert [stack.pid(name) for name in ("tick", "store", "gateway-0")] == pids
    settle(player)
    assert actions(stack).count("DEATH_PERSIST_RETRY_QUEUE_FULL") > pauses
    assert "DEATH_PERSIST_DESYNC" in actions(stack)


def test_a_batch_that_is_rejected_for_good_is_reported_and_never_skipped(stack):
    player = enter(stack, test_rock=1)
    with refusing(stack, "INSERT ON ground_items", LASTING):
        tick = player.do(drop={"item": "test_rock"})["tick"]
        assert player.until(lambda update: update["paused"], "the pause")["durableTick"] == tick - 1
        assert stored(stack, player.name) == {"inventory": {"test_rock": 1}}
        for service in ("store", "tick-1"):
            assert any(
                "refused by the test" in line["message"]
                for line in stack.logs(service=service, level="error")
            )
        assert stack.metrics("store")['tickstone_store_batch_rejected{world="1"}'] == 1
        (event,) = stack.get("/v1/admin/audit-events?action=BATCH_REJECTED")["events"]
        assert f"batch {tick} " in json.loads(event["details"])["message"]
    player.until(lambda update: update["durableTick"] > tick, "the batch to go through")
    assert stored(stack, player.name) == {}
    assert stack.metrics("store")['tickstone_store_batch_rejected{world="1"}'] == 0


def test_nobody_else_is_sent_a_graves_items_or_an_inventory(stack):
    secret = "test_rock"
    owner = enter(stack)
    place = {"x": 0, "z": -42}
    others = [enter(stack, gateway=1), enter(stack, encoding="proto"), stack.spectator()]
    others[2].do(watch={"place": place})
    poller = stack.player()
    for player in (owner, *others[:2], poller):
        stack.admin("teleport", name=player.name, **place)
    starts = [len(other.updates) for other in others]
    poller.next()
    poller.updates = poller.updates[-1:]
    stack.admin("give", name=owner.name, item=secret, quantity=9)
    die(stack, owner)
    stack.admin("teleport", name=owner.name, **place)
    (grave,) = wait_until(lambda: graves_of(owner), "the grave")
    for command in ({"interact": {"target": grave}}, {"loot": {"target": grave}}):
        with pytest.raises(Refused) as refusal:
            others[0].do(**command)
        assert secret not in str(refusal.value)
        assert secret not in poller.send(command).text
    owner.do(interact={"target": grave})
    assert quantity_of(wait_until(lambda: owner.events("corpseLoot"))[-1]["items"], secret) == 6
    poller.next()
    for other in others:
        assert other.entities[grave]["itemCount"] > 0
    loot(owner, grave)
    poller.next()
    for heard in [
        poller.updates,
        *(other.updates[start:] for other, start in zip(others, starts, strict=True)),
    ]:
        assert secret not in json.dumps(heard)


def test_audit_fails_on_a_row_changed_by_hand(stack):
    player = enter(stack, coins=10)
    player.do(logout={})
    wait_until(lambda: stack.sql("SELECT 1 FROM characters WHERE name = %s AND epoch IS NULL", [player.name]))
    change = "UPDATE inventories SET quantity = quantity + %s WHERE name = %s"
    stack.sql(change, [1, player.name])
    try:
        assert "coins: " in stack.cli("audit", status=1).stderr
        report = json.loads(stack.cli("audit", "--json", status=1).stdout)
        assert [(line["item"], line["difference"]) for line in report["items"] if line["difference"]] == [
            ("coins", 1)
        ]
    finally:
        stack.sql(change, [-1, player.name])


def test_a_backup_taken_during_play_restores_to_a_whole_tick(stack, new_stack, tmp_path):
    player = enter(stack, test_helm=3, coins=9)
    die(stack, player)
    dump = tmp_path / "tickstone.dump"
    subprocess.run(["pg_dump", "--format=custom", "--file", dump, stack.database_url], check=True)
    stack.admin("give", name=player.name, item="test_rock", quantity=1)
    later = stack.account(unique_name())

    stack.sql("CREATE DATABASE restored")
    url = stack.database_url.replace("/tickstone?", "/restored?")
    subprocess.run(["pg_restore", "--no-owner", "--single-transaction", "--dbname", url, dump], check=True)
    restored = new_stack(start=False, **OPTIONS | {"env": OPTIONS["env"] | {"database_url": url}})
    shutil.copytree(stack.data_dir / "secrets", restored.data_dir / "secrets")
    started(restored.start()).cli("audit")
    back = SocketPlayer(restored.url, player.name, player.token)
    loot(back, *graves_of(back))
    assert stored(restored, player.name) == {"inventory": {"test_helm": 3, "coins": 9}}
    back.drop()

    # The account made after the backup is gone, and its token does not open the one that takes its id.
    made = int(stack.sql("SELECT max(token_generation) FROM accounts")[0][0])
    wait_until(lambda: restored.sql("SELECT extract(epoch FROM now())")[0][0] >= made + 1, "the next second")
    restored.account(unique_name())
    assert restored.http("GET", "/v1/me", token=later).status == 401
