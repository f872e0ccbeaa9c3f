"""Store and PostgreSQL alone, with the test in the place of every other service."""

import base64
import contextlib
from concurrent.futures import ThreadPoolExecutor

import psycopg2
import pytest
from google.protobuf import json_format
from support import Refused, message, unique_name, wait_until
from support.bus import as_dict
from support.store import ALONE, World, connect

MAX_STACK = 2**31 - 1
AWKWARD = "a\"b\\c,{d} 'é'; NULL"


@pytest.fixture(scope="module")
def stack(new_module_stack):
    return new_module_stack(**ALONE)


@pytest.fixture
def store(stack):
    with connect(stack) as peer:
        yield peer


@pytest.fixture
def new_account(stack, store):
    def make():
        name = unique_name()
        store.ask("CreateAccountsRequest", names=[name])
        return stack.sql("SELECT id, name FROM accounts WHERE name = %s", [name])[0]

    return make


def stacks(**quantities):
    return [{"item": item, "quantity": quantity} for item, quantity in quantities.items()]


def audit_line(store, item):
    line = next(line for line in store.ask("LedgerRequest")["items"] if line["item"] == item)
    return int(line["held"]), int(line["difference"])


def test_all_that_a_batch_holds_comes_back_as_it_was(store, new_account):
    account, name = new_account()
    world = World(store)
    assert "character" not in world.load(account)
    pile = [{"item": AWKWARD, "quantity": MAX_STACK}, {"item": "NULL", "quantity": 1}]
    character = {
        "account": account, "x": -5, "z": 9000, "hp": 7, "prayer": "99000000000", "style": "STYLE_RAPID",
        "xpHundredths": [str(20000000000 + skill) for skill in range(7)], "autocast": AWKWARD,
        "defensiveAutocast": True, "running": False, "autoRetaliate": True, "release": False,
        "inventory": [{"slot": 3} | pile[0], {"slot": 27} | pile[1]],
        "equipment": [{"slot": "WORN_SLOT_ARROWS"} | pile[0]],
        "bank": {"items": pile}, "claims": {"items": pile[:1]},
        "receipts": {"packed": base64.b64encode(bytes(range(256))).decode()},
        "progress": {"chosenOnce": [AWKWARD], "hadWayHome": True},
        "effects": {"boosts": [-5, 19], "energySpent": 50, "driftTicks": 1, "energyTicks": 2, "spellTicks": 3,
                    "statuses": [{"type": "poison", "contentId": AWKWARD, "ticks": 4, "amount": 5, "percent": 6,
                                  "npcPercent": 7, "attackTypes": 1}]},
    }  # fmt: skip
    place = {"x": -1, "z": 2}
    grave = {"key": str(2**40), "account": account, "name": name, "position": place, "message": AWKWARD,
             "expiresTick": 2**32 - 1, "items": pile}  # fmt: skip
    dropped = {"key": "7", "ownerAccount": account, "ownerName": name, "publicTick": 5, "expiresTick": 9}
    dropped |= place | pile[0] | {"sourceAccount": account}
    wait = place | {"item": AWKWARD, "returnsTick": 2**32 - 1}
    lock = {"player": name, "gravestoneId": "gravestone_1", "position": place, "zoneType": "safe_area",
            "items": pile, "keptItems": pile[:1], "killedBy": AWKWARD, "recovered": True,
            "createdAt": "2020-01-02T03:04:05.678Z"}  # fmt: skip
    world.commit(
        characters=[character], graves=[grave], groundItems=[dropped], nextKey=2**40 + 1, spawnWaits=[wait],
        deathLocks=[{"account": account, "lock": lock}],
        ledger=[{"item": AWKWARD, "created": 7 * MAX_STACK + 5, "destroyed": 5}],
        auditEvents=[{"action": "TESTED", "player": name, "details": '{"a": 1}'}],
    )  # fmt: skip
    assert audit_line(store, AWKWARD) == (7 * MAX_STACK, 0)
    assert lock in store.ask("DeathLocksRequest")["locks"]
    assert (
        store.ask("AuditEventsRequest", player=name.upper(), action="TESTED")["events"][0]["details"]
        == '{"a": 1}'
    )

    world.commit(characters=[{k: v for k, v in character.items() if k not in ("bank", "claims", "receipts")}])
    world.commit(closing=True)
    world = World(store, world.number, incarnation=2)
    assert world.opened | {"duelIds": None} == {
        "epoch": 2, "tick": 3, "graves": [grave], "groundItems": [dropped], "lockedAccounts": [account],
        "nextKey": str(2**40 + 1), "duelIds": None, "spawnWaits": [wait],
    }  # fmt: skip
    loaded = world.load(account)
    assert (loaded["name"], loaded["character"], loaded["deathLock"]) == (name, character, lock)

    world.commit(graves=[{"key": grave["key"]}], groundItems=[{"key": 7}], deathLocks=[{"account": account}])
    assert audit_line(store, AWKWARD) == (4 * MAX_STACK, -3 * MAX_STACK)


def test_batches_commit_in_order_once_and_whole(stack, store, new_account):
    account, _ = new_account()
    world = World(store)
    made = [{"item": unique_name(), "created": 5}]
    assert world.offer(tick=2, ledger=made)["fault"] == "COMMIT_FAULT_RETRY"
    world.commit(ledger=made)
    assert world.offer(tick=1, ledger=made)["durableTick"] == 1

    unheld = world.offer(ledger=made, characters=[{"account": account}])
    assert (unheld["fault"], unheld["durableTick"]) == ("COMMIT_FAULT_REJECTED", 1)
    world.load(account)
    for wrong in (
        {"auditEvents": [{"details": "not JSON"}]},
        {"characters": [{"account": account, "inventory": stacks(a=1, b=1)}]},
        {"characters": [{"account": account, "inventory": stacks(a=MAX_STACK + 1)}]},
        {"duels": [{"duel": {"id": 1}}]},
    ):
        assert world.offer(ledger=made, **wrong)["fault"] == "COMMIT_FAULT_REJECTED"
    assert audit_line(store, made[0]["item"]) == (0, -5)
    world.commit()
    reports = stack.sql(
        "SELECT tick FROM audit_events WHERE action = 'BATCH_REJECTED' AND world = %s", [world.number]
    )
    assert reports == [(1,)]


def test_a_database_that_is_behind_a_worlds_durable_tick_begins_a_timeline(new_stack):
    stack = new_stack(**ALONE)
    with connect(stack) as store:
        world = World(store)
        world.commit()
        answer = world.offer(tick=9, durableTick=8)
        assert (answer["fault"], "has lost" in answer["message"]) == ("COMMIT_FAULT_FENCED", True)
        again = wait_until(lambda: World(store, world.number, incarnation=2), ignoring=Refused)
        assert (again.epoch, again.tick) == (100001, 1)


@pytest.mark.parametrize(
    "edit",
    [
        "UPDATE inventories SET quantity = 2 WHERE account_id = %s",
        "UPDATE banks SET quantity = 2 WHERE account_id = %s",
        "INSERT INTO claims (account_id, slot, item, quantity) VALUES (%s, 0, 'gem', 1)",
        "DELETE FROM death_locks WHERE player_id = %s",
        "DELETE FROM receipts WHERE account_id = %s",
    ],
)
def test_a_load_waits_for_no_row_of_a_character(stack, store, new_account, edit):
    (account, _), (other, _) = new_account(), new_account()
    world, elsewhere = World(store), World(store)
    world.load(account)
    saved = {"account": account, "inventory": stacks(gem=1), "bank": {"items": stacks(gem=1)}, "receipts": {}}
    world.commit(characters=[saved], deathLocks=[{"account": account, "lock": {"zoneType": "wilderness"}}])
    with contextlib.closing(psycopg2.connect(stack.database_url)) as operator:
        # `character_locked` would tell a world that it does not hold what it does.
        operator.cursor().execute(edit, [account])
        assert (world.load_refusal(account), elsewhere.load_refusal(account)) == (None, "in_other_world")
        operator.rollback()
        world.commit(releasedAccounts=[account])
        operator.cursor().execute(edit, [account])
        assert (world.load_refusal(account), world.load_refusal(other)) == ("character_locked", None)
        assert store.ask("LocateCharacter", account=account)["world"] == 0
        world.commit()
    wait_until(lambda: world.load_refusal(account) is None, "the lock to go")


def test_no_lock_that_a_load_or_a_login_meets_is_waited_out(stack, store, new_account):
    (account, name), (stranded, _) = new_account(), new_account()
    world, dead = World(store), World(store, lease_ms=1)
    dead.load(stranded)
    wait_until(lambda: store.ask("LocateCharacter", account=stranded)["world"] == 0, "the lease to run out")
    with contextlib.closing(psycopg2.connect(stack.database_url)) as operator:
        # The session is busy, so store does not end it.
        def hold(statement):
            operator.cursor().execute(statement)
            return pool.submit(operator.cursor().execute, "SELECT pg_sleep(600)")

        for statement, ask, code in [
            ("LOCK stashes", lambda: world.load_refusal(account), "database_unavailable"),
            (
                f"SELECT FROM worlds WHERE id = {dead.number} FOR UPDATE",
                lambda: world.load_refusal(stranded),
                "in_other_world",
            ),
            (
                f"SELECT FROM accounts WHERE id = {account} FOR UPDATE",
                lambda: world.load_refusal(account),
                "character_locked",
            ),
            (
                f"UPDATE accounts SET muted = true WHERE id = {account}",
                lambda: store.refusal("BanRequest", name=name),
                "database_unavailable",
            ),
        ]:
            with ThreadPoolExecutor() as pool:
                sleep = hold(statement)
                try:
                    assert ask() == code
                    world.commit()
                finally:
                    wait_until(lambda sleep=sleep: operator.cancel() or sleep.done(), "the session to wake")
            operator.rollback()
    # Rather than by the time-out of the whole transaction. A locked character is not waited for at all.
    assert (stack.data_dir / "postgres.log").read_text().count("due to lock timeout") == 3


def test_of_two_worlds_that_ask_at_once_one_gets_the_character(stack, new_account):
    with connect(stack) as one, connect(stack) as two, ThreadPoolExecutor() as pool:
        worlds = [World(one), World(two)]
        for _ in range(20):
            account, _ = new_account()
            # As a newcomer, and then with a row.
            for _ in range(2):
                codes = list(pool.map(World.load_refusal, worlds, [account] * 2))
                assert codes.count(None) == 1
                worlds[codes.index(None)].commit(releasedAccounts=[account])


def test_a_character_is_in_one_world_until_it_is_let_go(store, new_account):
    account, name = new_account()
    first, second = World(store), World(store)
    first.load(account)
    first.load(account)
    assert second.load_refusal(account) == "in_other_world"
    assert second.load_refusal(2**32 - 1) == "bad_token"
    assert store.ask("LocateCharacter", name=name.upper())["world"] == first.number
    assert store.refusal("OpenWorld", world=first.number, incarnation=2) == "lease_held"
    assert World(store, first.number).epoch == first.epoch
    first.commit(characters=[{"account": account, "hp": 3, "release": True}])
    assert store.ask("LocateCharacter", account=account) == {"world": 0, "lastWorld": first.number}
    assert second.load(account)["character"]["hp"] == 3
    second.commit(releasedAccounts=[account])
    assert first.load(account)["character"]["hp"] == 3


def test_a_dead_worlds_character_moves_with_its_stake_and_its_lock(store, new_account):
    account, _ = new_account()
    dead, living = World(store, lease_ms=300), World(store)
    dead.load(account)
    dead.commit(
        characters=[{"account": account, "claims": {"items": stacks(coins=MAX_STACK)}}],
        escrows=[
            {"duel": dead.opened["duelIds"]["first"], "account": account, "items": stacks(coins=2, bones=1)}
        ],
        deathLocks=[{"account": account, "lock": {"zoneType": "wilderness", "keptItems": stacks(cape=1)}}],
    )
    wait_until(lambda: living.load_refusal(account) is None, "the lease to run out")
    loaded = living.load(account)
    assert loaded["character"]["claims"]["items"] == stacks(coins=MAX_STACK) + stacks(coins=2, bones=1)
    assert loaded["deathLock"]["keptItems"] == stacks(cape=1)
    assert dead.offer()["fault"] == "COMMIT_FAULT_FENCED"
    assert dead.load_refusal(account) == "stale_epoch"
    alive = {each["world"]: each["alive"] for each in store.ask("ListWorlds")["worlds"]}
    assert (alive[dead.number], alive[living.number]) == (False, True)
    assert World(store, dead.number, incarnation=2).opened["lockedAccounts"] == []


def test_stacks_can_be_changed_by_hand_and_the_audit_sees_it(stack, store, new_account):
    account, name = new_account()
    item = unique_name()
    world = World(store)
    world.load(account)
    world.commit(characters=[{"account": account, "release": True}], ledger=[{"item": item}])
    for view, slot in (("inventories", 27), ("equipment", "ring"), ("banks", 479), ("claims", 2)):
        insert = f"INSERT INTO {view} (name, slot, item, quantity) VALUES (%s, %s, %s, 5)"
        stack.sql(insert, [name, slot, item])
        with pytest.raises(psycopg2.Error, match="is taken"):
            stack.sql(insert, [name, slot, item])
        with pytest.raises(psycopg2.Error, match="has no slot"):
            stack.sql(insert, [name, 480, item])
        stack.sql(f"UPDATE {view} SET quantity = quantity + 1 WHERE name = %s", [name])
        assert stack.sql(f"SELECT slot, quantity FROM {view} WHERE name = %s", [name]) == [(slot, 6)]
    assert audit_line(store, item) == (24, 24)
    assert not store.ask("LedgerRequest")["exact"]
    stack.sql("DELETE FROM equipment WHERE name = %s", [name])
    character = world.load(account)["character"]
    assert character["inventory"] == [{"slot": 27, "item": item, "quantity": 6}]
    assert (character["equipment"], character["bank"]["items"]) == ([], stacks(**{item: 6}))


def finished(duel_id, sides, winner, *, models=("", ""), scheduled=True, house=False):
    fighters = [
        {"name": name, "model": model, "house": house, "damageDealt": 5}
        for (_, name), model in zip(sides, models, strict=True)
    ]
    duel = {"id": duel_id, "fighters": fighters, "winner": winner, "reason": "kill", "scheduled": scheduled}
    duel |= {"kind": "scheduled" if scheduled else "challenge", "clock": "realtime", "rated": scheduled}
    replay = {"duel": duel, "content": "rules " * 5000, "frames": [{"tick": tick} for tick in range(400)]}
    packed = json_format.ParseDict(replay, message("Replay")()).SerializeToString()
    return {
        "duel": duel,
        "accounts": [account for account, _ in sides],
        "replay": base64.b64encode(packed).decode(),
    }


def test_duels_are_stored_once_rated_and_paged(stack, store, new_account):
    ada, bob, cy = new_account(), new_account(), new_account()
    models = (unique_name(), unique_name())
    world = World(store)
    first = world.commit(wantsDuelIds=True)["duelIds"]["first"]
    assert first >= world.opened["duelIds"]["first"] + world.opened["duelIds"]["count"]
    duels = [
        finished(first + 2, (ada, bob), ada[1], models=models),
        finished(first + 1, (cy, ada), "", models=(models[0], models[0])),
        finished(first, (bob, ada), bob[1], scheduled=False),
    ]
    world.commit(duels=duels)
    world.offer(tick=world.tick, duels=duels)
    assert world.offer(duels=duels[:1])["fault"] == "COMMIT_FAULT_REJECTED"

    page = store.ask("DuelsRequest", player=ada[1].upper(), limit=2)
    rest = store.ask("DuelsRequest", player=ada[1], limit=1, cursor=page["next"])
    assert ([duel["id"] - first for duel in page["duels"] + rest["duels"]], rest["next"]) == ([0, 1, 2], "")
    assert store.ask("DuelRequest", id=first + 2) == rest["duels"][0]
    ratings = [(side["ratingBefore"], round(side["ratingAfter"])) for side in rest["duels"][0]["fighters"]]
    assert ratings == [(1500, 1500), (1500, 1338)]
    assert round(page["duels"][0]["fighters"][0]["ratingBefore"]) == 1338
    assert [round(r) for r in store.ask("GetRatings", accounts=[bob[0], 0])["ratings"]] == [1338, 1500]
    board = store.ask("LeaderboardRequest", limit=500)
    scores = {
        each["name"]: (each["wins"], each["losses"], each["draws"])
        for each in board["agents"] + board["models"]
    }
    assert [scores[name] for name in (ada[1], bob[1], *models)] == [
        (1, 0, 1),
        (0, 1, 0),
        (1, 0, 0),
        (0, 1, 0),
    ]

    sent = base64.b64decode(duels[0]["replay"])
    assert store.ask("ReplayRequest", id=first + 2) == as_dict(message("Replay").FromString(sent))
    assert stack.sql("SELECT count(*) FROM replay_contents") == [(1,)]
    assert stack.sql("SELECT max(length(packed)) FROM replays")[0][0] < len(sent) / 10
    assert store.refusal("ReplayRequest", id=2**32 - 1) == store.refusal("DuelRequest", id=0) == "not_found"
    assert (
        store.refusal("DuelsRequest", limit=501) == store.refusal("DuelsRequest", cursor="x") == "bad_request"
    )
    assert store.ask("DuelsRequest", player="nobody'--")["duels"] == []


def test_only_old_replays_of_the_house_are_forgotten(stack, store, new_account):
    sides = new_account(), new_account()
    world = World(store)
    first = world.opened["duelIds"]["first"]
    world.commit(duels=[finished(first + i, sides, "", house=i < 2) for i in range(3)])
    for duel, age in enumerate(["7 days", "6 days 23:55", "7 days"], first):
        stack.sql("UPDATE replays SET stored_at = now() - %s::interval WHERE duel = %s", [age, duel])
    stack.kill("store")
    kept = "SELECT duel - %s FROM replays WHERE duel >= %s ORDER BY 1"
    wait_until(lambda: stack.sql(kept, [first, first]) == [(1,), (2,)], "the old replay to go")
    assert stack.sql("SELECT count(*) FROM duels WHERE id >= %s", [first]) == [(3,)]


def test_registering_and_logging_in(stack, store):
    name = unique_name()
    for size, code in ((7, "bad_password"), (8, None), (1024, None), (1025, "bad_password")):
        assert store.refusal("RegisterRequest", name=unique_name(), password="x" * size) == code
    assert store.refusal("RegisterRequest", name="a'; --", password="long enough") == "bad_name"
    assert store.ask("RegisterRequest", name=name, password="long enough")["token"]
    assert store.refusal("RegisterRequest", name=name.upper(), password="long enough") == "name_taken"
    assert stack.sql("SELECT password_hash FROM accounts WHERE name = %s", [name])[0][0].startswith(
        "$argon2id$"
    )

    def log_in(*passwords):
        return [store.refusal("LoginRequest", name=name.upper(), password=password) for password in passwords]

    assert log_in("a", "b", "long enough") == ["bad_credentials", "bad_credentials", None]
    assert log_in("a", "b", "c", "long enough") == ["bad_credentials"] * 3 + ["too_many_attempts"]
    for age_s, answer in [(290, "too_many_attempts"), (300, None)]:
        since = "UPDATE accounts SET login_attempts_since = now() - %s * interval '1 s' WHERE name = %s"
        stack.sql(since, [age_s, name])
        assert log_in("long enough") == [answer]
    store.ask("BanRequest", name=name)
    assert log_in("a", "long enough") == ["bad_credentials", "banned"]
    assert store.refusal("LoginRequest", name=unique_name(), password="long enough") == "bad_credentials"


def test_a_login_that_is_refused_as_busy_does_not_count_as_failed(stack, store):
    names = [unique_name() for _ in range(70)]
    store.ask("CreateAccountsRequest", names=names)
    # Checking it takes longer than the database does, so the queue of passwords fills.
    slow_hash = f"$argon2id$v=19$m=4096,t=2,p=1${'A' * 22}${'A' * 43}"
    stack.sql("UPDATE accounts SET password_hash = %s WHERE name = ANY (%s)", [slow_hash, names])
    codes = store.refusals("LoginRequest", [{"name": name, "password": "a guess"} for name in names * 3])
    assert set(codes) <= {"bad_credentials", "busy"}
    counted = stack.sql("SELECT sum(login_attempts) FROM accounts WHERE name = ANY (%s)", [names])
    assert counted == [(codes.count("bad_credentials"),)]


def test_one_stranger_cannot_lock_an_owner_out(new_stack):
    stack = new_stack(gateways=3, env={"trusted_edge": "127.0.0.1", "password_memory_kib": 64})
    stack.http("POST", "/v1/accounts", {"name": "ada", "password": "long enough"}).ok()

    def log_in(address, password, gateway=0):
        body, headers = {"name": "ada", "password": password}, {"X-Forwarded-For": address}
        return stack.http("POST", "/v1/tokens", body, gateway=gateway, headers=headers).status

    for gateway in range(3):
        assert [log_in("203.0.113.1", "a guess", gateway) for _ in range(10)] == [401] * 10
    assert log_in("203.0.113.2", "long enough") == 200


def test_accounts_are_made_all_or_none(stack, store):
    stem = unique_name()
    names = [f"{stem}-{number}" for number in range(10001)]
    house = unique_name()
    assert store.refusal("CreateAccountsRequest", names=names) == "bad_request"
    assert len(set(store.ask("CreateAccountsRequest", names=names[1:])["tokens"])) == 10000
    accounts = store.ask("ReserveHouseAccounts", names=[house, names[1]])["accounts"]
    assert accounts[0] > 0 == accounts[1]
    assert store.ask("ReserveHouseAccounts", names=[house])["accounts"] == accounts[:1]
    for other, reuse in ((names[1], False), (names[0].upper(), False), (house, True)):
        assert store.refusal("CreateAccountsRequest", names=[names[0], other], reuse=reuse) == "name_taken"
    assert stack.sql("SELECT account_named(%s)", [names[0]]) == [(None,)]
    assert len(store.ask("CreateAccountsRequest", names=names[:2] * 2, reuse=True)["tokens"]) == 4
    for name in (house, names[1]):
        assert store.refusal("LoginRequest", name=name, password="") == "bad_credentials"


def test_moderation_reaches_worlds_with_their_next_commit(store, new_account):
    account, name = new_account()
    world = World(store)
    before = world.load(account)["standing"]
    seen = world.commit()["standingsVersion"]
    for kind in ("BanRequest", "MuteRequest", "RevokeRequest"):
        store.ask(kind, name=name)
        assert store.refusal(kind, name=unique_name()) == "not_found"
    answer = world.commit(standingsVersion=seen)
    (after,) = answer["standings"]
    assert (after["account"], after["banned"], after["muted"]) == (account, True, True)
    assert after["tokenGeneration"] > before["tokenGeneration"]
    assert world.commit(standingsVersion=answer["standingsVersion"])["standings"] == []
    world.commit(releasedAccounts=[account])
    assert world.load_refusal(account) == "banned"
    assert store.refusal("BanRequest", name=name, lift=True, reason="x" * 1025) == "bad_request"
    store.ask("BanRequest", name=name, lift=True, reason="x" * 1024)
    assert world.load(account)["standing"] == after | {"banned": False}
    page = store.ask("AuditEventsRequest", player=name, limit=3)
    rest = store.ask("AuditEventsRequest", player=name, limit=2, cursor=page["next"])
    actions = [event["action"].removeprefix("OPERATOR_") for event in page["events"] + rest["events"]]
    assert (actions, rest["next"]) == (["UNBAN", "REVOKE", "MUTE", "BAN", "ACCOUNT"], "")


def test_one_commit_brings_a_ban_however_many_came_before(new_stack):
    stack = new_stack(**ALONE)
    with connect(stack) as store:
        stack.sql(
            "INSERT INTO accounts (name, banned, standing_version) SELECT 'old' || n, true, nextval('standing_versions') FROM generate_series(1, 50000) n"
        )
        store.ask("CreateAccountsRequest", names=["ada"])
        (house,) = store.ask("ReserveHouseAccounts", names=["Pip"])["accounts"]
        ((account,),) = stack.sql("SELECT account_named('ada')")
        world = World(store)
        world.load(account)
        store.ask("BanRequest", name="ada")
        store.ask("MuteRequest", name="Pip")
        answer = world.commit()
        assert sorted(each["account"] for each in answer["standings"]) == [account, house]
        assert answer["standingsVersion"] == "50002"


def test_a_character_is_found_by_name_through_an_index(stack):
    plan = stack.sql("SET enable_seqscan = off; EXPLAIN SELECT * FROM inventories WHERE name = 'ada'")
    assert "characters_by_name" in str(plan)


def test_look_alike_and_reserved_names_are_refused_and_old_ones_kept(stack, store):
    def refusals(name):
        return {
            store.refusal("CreateAccountsRequest", names=[name], reuse=True),
            store.refusal("RegisterRequest", name=name, password="long enough"),
        }

    stack.sql("INSERT INTO accounts (name) VALUES ('Old Bill'), ('old_bill'), ('Admin'), ('Dame_Orla')")
    assert all(store.ask("ReserveHouseAccounts", names=["Lady Vex", "Dame Orla"])["accounts"])
    alike = [
        "Lady  Vex",
        "Lady_Vex",
        "lady-_ vex",
        "Iady Vex",
        "1ady_Vex",
        "_Lady Vex",
        "Dame 0r1a",
        "old-bill",
    ]
    for name in [*alike, "Moderator", "m0derat0r", "ADM1N", "admln", "admin_"]:
        assert refusals(name) == {"name_taken"}, name
    with pytest.raises(Refused, match='too like "Lady Vex"'):
        store.ask("RegisterRequest", name="Lady  Vex", password="long enough")
    # Letters are confused only with reserved names, and a separator is not the same as none.
    for name in ("0ld Bill", "OldBill", "LadyVexed", "admiral"):
        assert store.refusal("RegisterRequest", name=name, password="long enough") is None
    old = ["Old Bill", "old_bill", "admin", "Dame_Orla"]
    assert len(set(store.ask("CreateAccountsRequest", names=old, reuse=True)["tokens"])) == len(old)
    for reuse in (False, True):
        assert (
            store.refusal("CreateAccountsRequest", names=["new one", "new_one"], reuse=reuse) == "name_taken"
        )
    stack.sql("INSERT INTO reserved_names VALUES ('Game Master')")
    assert refusals("game_master") == {"name_taken"}


def test_of_two_look_alikes_that_register_at_once_one_is_made(stack):
    stem = unique_name()
    with (
        connect(stack) as one,
        connect(stack) as two,
        ThreadPoolExecutor() as pool,
        contextlib.closing(psycopg2.connect(stack.database_url)) as gate,
    ):
        # Both find the name free, and are held just before they would write.
        gate.cursor().execute("LOCK accounts IN SHARE MODE")
        answers = [
            pool.submit(peer.refusal, "RegisterRequest", name=f"{stem}{gap}x", password="long enough")
            for peer, gap in ((one, " "), (two, "_"))
        ]
        wait_until(lambda: stack.sql("SELECT count(*) FROM pg_locks WHERE NOT granted") == [(2,)], "both")
        gate.rollback()
        assert {answer.result() for answer in answers} == {None, "name_taken"}


def test_content_versions_follow_one_another(store):
    assert store.refusal("LoadContent") == "not_found"
    for version, code in ((2, "conflict"), (1, None), (1, "conflict"), (2, None)):
        assert store.refusal("StoredContent", version={"version": version}, packed=f"AAA{version}") == code
    assert [store.ask("LoadContent", version=version)["packed"] for version in (0, 1)] == ["AAA2", "AAA1"]
    assert [each["version"] for each in store.ask("ContentVersionsRequest")["versions"]] == [2, 1]


def test_store_reports_on_itself_and_postgres(stack, store):
    services = {each["name"]: each for each in store.ask("ServicesRequest")["services"]}
    assert (services["postgres"]["pid"], services["store"]["pid"]) == (
        stack.pid("postgres"),
        stack.pid("store"),
    )
    assert '"schema"' in store.ask("tickstone.v1.InspectRequest", service="store")["json"]
    assert store.refusal("tickstone.v1.InspectRequest", service="tick") == "not_found"


def test_a_read_that_hangs_delays_no_commit(stack, store):
    world = World(store)
    with contextlib.closing(psycopg2.connect(stack.database_url)) as blocker:
        blocker.cursor().execute("LOCK duels, death_locks")
        for kind in ["DuelsRequest", "DeathLocksRequest"] * 16:
            store.send(kind)
        wait_until(
            lambda: stack.sql("SELECT count(*) FROM pg_locks WHERE NOT granted") == [(4,)], "the reads"
        )
        world.commit()
        store.send("DeathLocksRequest")
        store.send("DeathLocksRequest")
        assert store.refusal("DeathLocksRequest") == "busy"


def test_stores_that_start_together_migrate_once_and_refuse_a_newer_schema(stack, new_service):
    stack.sql("CREATE DATABASE fresh")
    url = psycopg2.extensions.make_dsn(stack.database_url, dbname="fresh")
    stores = [new_service("store", "--bus-listen", f"ipc:s{i}", env={"database_url": url}) for i in range(3)]
    for each in stores:
        each.wait_ready()
        assert "already exists" not in each.output
    with contextlib.closing(psycopg2.connect(url)) as connection:
        connection.cursor().execute("INSERT INTO schema_migrations VALUES (1000); COMMIT")
    for each in [*stores, new_service("store", env={"database_url": url})]:
        assert each.wait() == 1
        assert "schema version 1000" in each.output


def test_a_database_that_cannot_hold_all_text_is_not_used(stack, new_service):
    stack.sql("CREATE DATABASE latin ENCODING LATIN1 LOCALE 'C' TEMPLATE template0")
    url = psycopg2.extensions.make_dsn(stack.database_url, dbname="latin")
    new_service("store", env={"database_url": url}).wait_for_output("its encoding is LATIN1")


def test_a_missing_or_malformed_database_is_named(new_service, tmp_path):
    malformed = new_service("store", env={"database_url": "postgresql://me:hush@[/"})
    assert malformed.wait() == 2
    assert "TICKSTONE_DATABASE_URL" in malformed.output
    assert "hush" not in malformed.output
    new_service("store", env={"database_url": f"host={tmp_path}"}).wait_for_output(
        "No such file or directory"
    )
