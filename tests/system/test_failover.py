"""Locks, silent proxies, poolers and failovers, on a real primary and its streaming standby."""

import contextlib
import json

import psycopg2
import pytest
from models import png
from support import Refused, quantity_of, request, unique_name, wait_until
from support.bus import BusPeer
from support.postgres import Deployment, url_of
from support.stack import write_content
from support.store import ALONE, World, connect

GEM = {"items/gem.json": [{"id": "gem", "name": "Gem", "type": "misc"}]}
ICON = png(0, 255, 0)
# The first epoch and content version of timeline 1.
AFTER_FAILOVER = 100001


@pytest.fixture
def postgres(template_cluster, tmp_path):
    with contextlib.ExitStack() as cleanup:
        yield Deployment(template_cluster, tmp_path, cleanup)


@pytest.fixture
def start(postgres, new_stack):
    """Asks for `postgres` first, so that it outlasts the stack."""

    def make(url=None, *, without=("duel",), env=None, **options):
        env = {"database_url": url or postgres.url, "uncommitted_ticks": 1000} | (env or {})
        return new_stack(without=without, env=env, **options)

    return make


def ready(stack):
    stack.wait_ready()
    return stack


def settle(player):
    tick = player.next()["tick"]
    return player.until(lambda update: update["durableTick"] >= tick, "durability")


def complaints(stack):
    """What `status` says of each service that is not ready."""
    services = json.loads(stack.cli("status", "--json").stdout)["services"]
    return {each["instance"]: each["waitingFor"] for each in services if not each["ready"]}


def wait_unready(stack, cause):
    """Until store's /readyz and `status` both give the cause."""

    def is_told():
        answer = request("GET", stack.admin_url("store") + "/readyz")
        return answer.status == 503 and cause in answer.text and cause in complaints(stack).get("store", "")

    wait_until(is_told, f"store to say {cause!r}")


def assert_well(stack):
    wait_until(lambda: not complaints(ready(stack)), "`status` to show all ready")
    stack.cli("audit")


def logged(stack, service):
    return "\n".join(line["message"] for line in stack.logs(service=service))


@contextlib.contextmanager
def transaction(server, statement, *parameters):
    with contextlib.closing(psycopg2.connect(server.url, application_name="psql")) as connection:
        connection.cursor().execute(statement, parameters)
        yield connection


def with_coins(stack, name=None):
    player = stack.socket(name)
    stack.admin("give", name=player.name, item="coins", quantity=1000)
    settle(player)
    return player


EDIT = "UPDATE inventories SET quantity = quantity WHERE name = %s"


def test_an_open_edit_refuses_that_login_and_delays_nobody(postgres, start):
    stack = ready(start(worlds=2))
    ada = with_coins(stack, "ada")
    ada.do(logout={})
    wait_until(lambda: stack.sql("SELECT 1 FROM characters WHERE name = 'ada' AND epoch IS NULL"))
    with transaction(postgres.primary, EDIT, "ada") as edit:
        with pytest.raises(Refused, match="character_locked"):
            stack.socket("ada")
        for world in (1, 2):
            settle(stack.socket(hello={"world": world}))
        assert complaints(stack) == {}
        edit.commit()
    assert quantity_of(stack.socket("ada").me["inventory"], "coins") == quantity_of(
        ada.me["inventory"], "coins"
    )


def test_an_idle_session_that_holds_up_a_commit_is_ended(postgres, start):
    stack = ready(start())
    player = with_coins(stack)
    with (
        transaction(postgres.primary, "SELECT count(*) FROM characters") as harmless,
        transaction(postgres.primary, EDIT, player.name) as edit,
    ):
        player.do(drop={"item": "coins", "quantity": 1})
        settle(player)
        wait_until(lambda: f"session {edit.info.backend_pid} (psql) was ended" in logged(stack, "store"))
        with pytest.raises(psycopg2.OperationalError):
            edit.commit()
        harmless.commit()
    assert_well(stack)


def test_a_lock_that_is_spared_is_named_for_the_worlds_that_it_stalls(postgres, start):
    stack = ready(start(worlds=2, env={"spare_idle_sessions": "true"}))
    lock = "SELECT FROM worlds WHERE id = %s FOR UPDATE"
    with transaction(postgres.primary, lock, 2) as blocker:
        cause = f"session {blocker.info.backend_pid} (psql) holds a lock"
        wait_until(lambda: cause in complaints(stack).get("tick-2", ""), "`status` to name the session")
        assert list(complaints(stack)) == ["tick-2"]
        assert stack.metrics("store")['tickstone_store_commits_stalled{world="2"}'] == 1
        settle(stack.socket(hello={"world": 1}))
        blocker.cursor().execute(lock, [1])
        wait_unready(stack, cause)
        assert "postgres" not in complaints(stack)
        services = stack.get("/v1/admin/services")["services"]
        assert [cause in each["waitingFor"] for each in services if each["name"] == "tick"] == [True, True]
    assert_well(stack)


def test_commits_resume_when_a_proxy_goes_silent(postgres, start):
    stack = ready(start())
    player = with_coins(stack)
    postgres.proxy.go_silent()
    wait_until(lambda: "it does not answer" in logged(stack, "store"), "store to notice")
    settle(player)
    assert_well(stack)

    # Only the commits' connection, and in mid-pipeline: the server keeps the world's row locked, and is not idle.
    postgres.proxy.go_silent_at(b"UPDATE worlds SET epoch")
    assert settle(player)["epoch"] == 1
    assert "has gone silent" in logged(stack, "store")
    wait_until(lambda: "was ended, since it sat idle" in logged(stack, "store"), "store to say how")
    assert_well(stack)


def test_store_leaves_a_standby_by_itself(postgres, start):
    stack = ready(start())
    player = with_coins(stack)
    postgres.catch_up()
    postgres.proxy.switch(postgres.standby.port)
    wait_unready(stack, "standby")
    # The connections to the standby are not closed for it.
    postgres.proxy.target = postgres.primary.port
    assert settle(player)["epoch"] == 1
    assert_well(stack)


def test_a_switchover_that_loses_nothing_undoes_nothing(postgres, start):
    stack = ready(start(url_of(postgres.standby.port, postgres.proxy.port)))
    player = with_coins(stack)
    postgres.primary.sql("ALTER SYSTEM SET default_transaction_read_only = on")
    postgres.primary.sql("SELECT pg_reload_conf()")
    wait_unready(stack, "read-only")
    postgres.catch_up()
    postgres.promote()
    assert settle(player)["epoch"] == 1
    assert (stack.restarts("tick"), stack.inspect("store")["database"]["timeline"]) == (0, 1)
    assert_well(stack)


def test_pgbouncer_in_transaction_mode(postgres, start):
    # It has met the standby first, and greets every client as that did.
    postgres.proxy.switch(postgres.standby.port)
    stack = start(postgres.start_pgbouncer(), worlds=2)
    wait_unready(stack, "standby")
    postgres.proxy.target = postgres.primary.port
    player = with_coins(ready(stack))
    stack.http("POST", "/v1/accounts", {"name": unique_name(), "password": "long enough"}).ok()
    settings = "SELECT current_setting('statement_timeout'), (SELECT count(*) FROM pg_prepared_statements)"
    assert stack.sql(settings) == [("0", 0)]

    # Store's own connections outlive this failover.
    postgres.stop_replicating()
    settle(player)
    postgres.fail_over()
    player.until(lambda update: update["epoch"] == AFTER_FAILOVER, "the next epoch")
    settle(player)
    assert_well(stack)


def hold_commits_after(server, tick):
    server.sql(
        "CREATE OR REPLACE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';"
        "CREATE OR REPLACE TRIGGER hold BEFORE UPDATE ON worlds FOR EACH ROW"
        " WHEN (NEW.tick > %s AND NEW.tick > OLD.tick) EXECUTE FUNCTION hold()",
        [tick],
    )


def publish(stack, name, files):
    return stack.cli("content", "publish", write_content(stack.folder / name, files)).stdout


def test_a_failover_that_loses_commits_rolls_the_world_back(postgres, start):
    stack = ready(start())
    player = with_coins(stack)
    coins = quantity_of(player.me["inventory"], "coins")
    hold_commits_after(postgres.primary, 0)
    ((kept,),) = postgres.primary.sql("SELECT tick FROM worlds")
    postgres.stop_replicating()

    # Commits lag: these batches are made while `kept` is durable, and only some of them are committed.
    dropped = player.do(drop={"item": "coins", "quantity": 10})["tick"]
    player.until(lambda update: update["tick"] > dropped + 5)
    hold_commits_after(postgres.primary, dropped)
    player.until(lambda update: update["durableTick"] == dropped, "the drop to be reported durable")
    assert "version 2" in publish(stack, "gem", GEM | {"models/gem.png": ICON})
    lost_token = stack.account("lost")

    postgres.primary.crash()
    wait_unready(stack, "postgres")
    postgres.promote()
    postgres.standby.sql("DROP FUNCTION hold CASCADE")
    postgres.proxy.switch(postgres.standby.port)
    back = player.until(lambda update: update["epoch"] > 1, "the snapshot")
    assert (back["epoch"], back["rolledBackTo"]) == (AFTER_FAILOVER, kept)
    assert quantity_of(back["self"]["inventory"], "coins") == coins
    for service in ("store", "tick-1"):
        assert "the database has lost transactions" in logged(stack, service)

    player.until(lambda update: update["contentVersion"] == AFTER_FAILOVER, "the content to be stored again")
    versions = stack.get("/v1/admin/content/versions")["versions"]
    assert [each["version"] for each in versions] == [AFTER_FAILOVER, 1]
    assert "Version 2 again" in versions[0]["note"]
    assert [bytes(data) for (data,) in postgres.standby.sql("SELECT data FROM asset_pieces")] == [ICON]
    assert stack.http("GET", "/v1/assets/gem.png").body == ICON
    stack.admin("give", name=player.name, item="gem", quantity=1)
    assert f"version {AFTER_FAILOVER + 1}" in stack.cli("content", "rollback").stdout
    assert stack.get("/v1/admin/content/versions")["versions"][0]["hash"] == versions[1]["hash"]

    stack.admin("damage", name=player.name, amount=1000)
    assert stack.sql("SELECT key >= 2 ^ 40 FROM graves") == [(True,)]
    stack.account("newcomer")
    assert stack.http("GET", "/v1/me", token=lost_token).status == 401
    assert_well(stack)


def test_a_version_lost_while_the_world_service_was_down_is_withdrawn(postgres, start):
    stack = ready(start())
    postgres.stop_replicating()
    publish(stack, "gem", GEM)
    settle(stack.socket())
    with stack.held_down("world"):
        postgres.fail_over()
    wait_until(lambda: stack.restarts("tick") and stack.restarts("world"), "the restarts")
    wait_until(lambda: ready(stack).inspect("tick")["contentVersion"] == 1, "the stored version")
    wait_until(lambda: "gem" not in [item["id"] for item in stack.get("/v1/content")["items"]], "the gateway")
    assert f"version {AFTER_FAILOVER}" in publish(stack, "gem", GEM)


def test_store_needs_no_superuser(postgres, start):
    postgres.primary.sql("CREATE ROLE plain LOGIN; GRANT CREATE ON SCHEMA public TO plain")
    stack = ready(start(postgres.url.replace("tickstone@", "plain@")))
    player = with_coins(stack)
    postgres.proxy.go_silent_at(b"UPDATE worlds SET epoch")
    settle(player)
    postgres.catch_up()
    postgres.fail_over()
    wait_for_timeline(stack, 1)


# Store alone, with the test in the place of the worlds.


def make_account(server, store, name):
    store.ask("CreateAccountsRequest", names=[name])
    return server.sql("SELECT account_named(%s)", [name])[0][0]


def wait_for_timeline(stack, number):
    wait_until(lambda: stack.inspect("store")["database"]["timeline"] == number and stack.is_ready("store"))


@pytest.mark.parametrize("store_restarts", [False, True])
def test_a_world_whose_load_was_lost_cannot_save_that_character(postgres, start, store_restarts):
    stack = start(**ALONE)
    with connect(stack) as store:
        account = make_account(postgres.primary, store, "ada")
        first, second, idle = World(store), World(store), World(store)
        first.load(account)
        first.commit(characters=[{"account": account, "inventory": [{"item": "gem", "quantity": 1}]}])
        postgres.stop_replicating()
        first.commit(releasedAccounts=[account])
        second.load(account)
        if store_restarts:
            with stack.held_down("store"):
                postgres.fail_over()
            wait_until(lambda: stack.restarts("store") == 1)
        else:
            postgres.fail_over()
    ready(stack)
    wait_for_timeline(stack, 1)
    with contextlib.closing(BusPeer(stack.data_dir, "store")) as first.store:
        second.store = idle.store = first.store
        assert first.offer()["fault"] == "COMMIT_FAULT_FENCED"
        # The character is free now, so a repeated request would take it, for a world that has a later copy.
        assert second.load_refusal(account) == "stale_epoch"
        assert second.offer(characters=[{"account": account}])["fault"] == "COMMIT_FAULT_FENCED"
        assert (idle.offer()["fault"] == "COMMIT_FAULT_FENCED") == store_restarts
        reopened = World(first.store, second.number, incarnation=2)
        assert reopened.load(account)["character"]["inventory"][0]["item"] == "gem"


def test_no_number_that_a_failover_lost_is_given_out_again(postgres, start):
    stack = start(**ALONE)

    def take_numbers(server, name):
        world = World(store, 1, incarnation=hash(name) % 2**32)
        account = make_account(server, store, name)
        world.load(account)
        store.ask("MuteRequest", name=name)
        store.ask("RevokeRequest", name="old")
        key = int(world.opened["nextKey"])
        committed = world.commit(nextKey=key + 1)
        world.commit(closing=True)
        newest = store.ask("GetNewestContent")["version"]
        return {
            "epoch": world.epoch,
            "account": account,
            "duel": world.opened["duelIds"]["first"],
            "key": key,
            "standing": int(committed["standingsVersion"]),
            "content": store.ask("StoredContent", version={"version": newest + 1})["version"]["version"],
            "event": server.sql("SELECT max(id) FROM audit_events")[0][0],
            "generation": server.sql("SELECT token_generation FROM accounts WHERE name = 'old'")[0][0],
        }

    with connect(stack) as store:
        make_account(postgres.primary, store, "old")
        postgres.primary.sql("UPDATE accounts SET token_generation = 5")
        postgres.stop_replicating()
        # More than the 32 values that a sequence logs ahead.
        store.ask("CreateAccountsRequest", names=[f"filler{i}" for i in range(100)])
        lost = take_numbers(postgres.primary, "lost")
        postgres.promote()
        postgres.proxy.switch(postgres.standby.port)
        wait_for_timeline(stack, 1)
        wait_until(
            lambda: postgres.standby.sql("SELECT extract(epoch FROM now())")[0][0] > lost["generation"] + 1
        )
        assert store.refusal("OpenWorld", world=1, incarnation=1) == "lease_held"
        fresh = take_numbers(postgres.standby, "fresh")
        assert [name for name in lost if fresh[name] <= lost[name]] == []

    # The old primary is still running, and writable.
    postgres.proxy.switch(postgres.primary.port)
    wait_unready(stack, "a former primary")


def test_house_agents_whose_accounts_were_lost_get_new_ones(postgres, start):
    stack = ready(start(tick_ms=20, content={"rules.json": {"duels": {"limitTicks": 5}}}))
    postgres.stop_replicating()
    stack.spawn("duel").wait_ready()
    wait_until(lambda: stack.get("/v1/duels")["duels"], "a duel")
    lost = stack.get("/v1/duels")["duels"][0]["id"]
    postgres.fail_over()
    wait_until(lambda: stack.restarts("tick"), "the world to be fenced")
    assert_well(stack)
    wait_until(lambda: any(duel["id"] > lost for duel in stack.get("/v1/duels")["duels"]), "a new duel")
    assert stack.sql("SELECT count(*) FROM accounts WHERE name = 'Vesper'") == [(1,)]
    assert "rejected" not in logged(stack, "tick")
