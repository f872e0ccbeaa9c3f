"""A player's care of an account: its password, its export and its erasure."""

import json
import os
import pty
import re
import subprocess

import pytest
from support import BIN, HttpPlayer, Refused, SocketPlayer, cli, unique_name, wait_until
from support.matches import MatchPlayer
from support.programs import environment
from test_challenge import agree, duel_of, owned

PASSWORD = "a long password"
NEW_PASSWORD = "änother pässword"
# A column that may name an account, or a player's name.
NAMES_AN_ACCOUNT = re.compile(r"account|player|owner|winner|fighter|opponent|^name$|_name$|^other_id$")
# Tables with such a column that hold nothing about a player.
NOT_ABOUT_PLAYERS = {
    "worlds": "`players` is a count",
    "reserved_names": "names that no account has",
    "house_models": "models' names",
    "operator_tokens": "operators' names",
}
# Where an erased name stays. docs/accounts.md says why.
KEEP_THE_NAME = {"duels"}


@pytest.fixture(scope="module")
def _shared_stack(new_module_stack):
    settings = {"house_agents": 0, "password_memory_kib": 8, "lease_ms": 1000, "max_logins_per_minute": 1000}
    return new_module_stack(gateways=2, tick_ms=25, env=settings)


def register(stack, name=None):
    name = name or unique_name()
    token = stack.http("POST", "/v1/accounts", {"name": name, "password": PASSWORD}).ok()["token"]
    player = HttpPlayer(stack.url, name, token)
    player.next()
    return player


def log_in(stack, name, password):
    return stack.http("POST", "/v1/tokens", {"name": name, "password": password})


def change(stack, token, password, new_password):
    return stack.http(
        "POST", "/v1/account/password", {"password": password, "newPassword": new_password}, token=token
    )


def erase(stack, player, password=PASSWORD):
    return stack.http("POST", "/v1/account/erase", {"password": password}, token=player.token)


def statuses(stack, token):
    return {stack.http("GET", "/v1/me", token=token, gateway=gateway).status for gateway in (0, 1)}


def all_tables(stack):
    return [table for (table,) in stack.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")]


def tables_naming(stack, name):
    """As text, or within packed bytes."""
    found = "SELECT 1 FROM {} t WHERE t::text ILIKE %s OR t::text LIKE %s LIMIT 1"
    patterns = [f"%{name}%", f"%{name.encode().hex()}%"]
    return {table for table in all_tables(stack) if stack.sql(found.format(table), patterns)}


def tables_about_players(stack):
    columns = stack.sql(
        """SELECT relname, attname, EXISTS (SELECT FROM pg_constraint WHERE conrelid = c.oid AND attnum = ANY (conkey)
                                            AND confrelid IN ('accounts'::regclass, 'characters'::regclass))
           FROM pg_class c JOIN pg_attribute ON attrelid = c.oid
           WHERE relkind IN ('r', 'p') AND relnamespace = 'public'::regnamespace AND attnum > 0"""
    )
    return {table for table, column, refers in columns if refers or NAMES_AN_ACCOUNT.search(column)}


def test_a_new_password_ends_every_earlier_token_at_once(stack):
    player = register(stack)
    connection = SocketPlayer(stack.urls[1], player.name, player.token)
    assert change(stack, player.token, "not the password", NEW_PASSWORD).error["code"] == "bad_credentials"
    for unfit in ("short", "x" * 1025, PASSWORD):
        assert change(stack, player.token, PASSWORD, unfit).error["code"] == "bad_password"
    assert change(stack, None, PASSWORD, NEW_PASSWORD).status == 401
    assert statuses(stack, player.token) == {200}

    answer = change(stack, player.token, PASSWORD, NEW_PASSWORD).ok()
    assert (statuses(stack, player.token), list(answer)) == ({401}, ["token"])
    connection.wait_closed()
    assert connection.updates[-1]["error"]["code"] == "bad_token"
    assert statuses(stack, answer["token"]) == {200}
    assert [log_in(stack, player.name, each).status for each in (PASSWORD, NEW_PASSWORD)] == [401, 200]
    assert (
        stack.get(f"/v1/admin/audit-events?player={player.name}")["events"][0]["action"] == "PASSWORD_CHANGED"
    )


def test_a_stolen_token_gives_no_more_guesses_than_the_login_does(stack):
    player = register(stack)
    guesses = [change(stack, player.token, f"guess {n}", NEW_PASSWORD).status for n in range(6)]
    guesses += [erase(stack, player, f"guess {n}").status for n in range(8)]
    assert (guesses[:10], guesses[-1]) == ([401] * 10, 429)
    assert change(stack, stack.account(unique_name()), "", NEW_PASSWORD).error["code"] == "no_password"


def test_a_reset_logs_in_once_and_then_only_changes_the_password(stack):
    player = register(stack)
    once = stack.cli("admin", "reset-password", player.name).stdout.strip()
    assert (statuses(stack, player.token), log_in(stack, player.name, PASSWORD).status) == ({401}, 401)
    assert once not in str(stack.sql("TABLE audit_events") + stack.sql("TABLE accounts")) + stack.up.output
    entered = log_in(stack, player.name, once).ok()
    assert entered["changePasswordBy"]
    assert log_in(stack, player.name, once).status == 401
    assert change(stack, entered["token"], once, once).status == 400
    change(stack, entered["token"], once, NEW_PASSWORD).ok()
    assert [list(log_in(stack, player.name, NEW_PASSWORD).ok()) for _ in range(2)] == [["token"]] * 2

    late = stack.admin("reset-password", name=player.name)["password"]
    stack.sql("UPDATE accounts SET password_expires_at = now() WHERE name = %s", [player.name])
    assert log_in(stack, player.name, late).status == 401
    assert "no player" in stack.cli("admin", "reset-password", "nobody", status=1).stderr


def test_an_export_with_a_one_time_password_does_not_lock_its_player_out(stack):
    name = register(stack).name
    once = stack.admin("reset-password", name=name)["password"]
    exported = stack.cli("account", "export", name, input=f"{once}\nshort\n{NEW_PASSWORD}\n")
    assert json.loads(exported.stdout)["name"] == name
    assert list(log_in(stack, name, NEW_PASSWORD).ok()) == ["token"]

    once = stack.admin("reset-password", name=name)["password"]
    assert "is spent" in stack.cli("account", "export", name, input=f"{once}\n", status=1).stderr


def test_every_table_that_names_an_account_is_exported(stack):
    """A table is exported only by a row in personal_data.c, which also says what an erasure does to it."""
    exported = register(stack).get("/v1/account/export").ok()["tables"].keys()
    assert tables_about_players(stack) - NOT_ABOUT_PLAYERS.keys() - exported == set()
    stack.sql("CREATE TABLE pets (keeper integer REFERENCES accounts); CREATE TABLE notes (player text)")
    try:
        assert tables_about_players(stack) - NOT_ABOUT_PLAYERS.keys() - exported == {"pets", "notes"}
    finally:
        stack.sql("DROP TABLE pets, notes")


def test_an_export_is_whole_however_long_and_has_no_secret(stack):
    player, other = register(stack), register(stack)
    stack.admin("give", name=player.name, item="rune_scimitar", quantity=1)
    stack.sql(
        "INSERT INTO audit_events (action, player, tick) SELECT 'OLD', %s, n FROM generate_series(1, 10001) n",
        [player.name],
    )
    first = player.get("/v1/account/export")
    assert first.json["nextPage"] == 1
    assert "rune_scimitar" in first.json["tables"]["characters"][0]["inventory_items"]
    assert not re.search(f"argon2|password_hash|{other.name}", first.text)
    own = json.loads(stack.cli("account", "export", player.name, input=PASSWORD + "\n").stdout)
    given = json.loads(stack.cli("admin", "export", player.name).stdout)
    for whole in (own, given):
        ticks = [event["tick"] for event in whole["tables"]["audit_events"] if event["action"] == "OLD"]
        assert (whole["name"], "nextPage" in whole, ticks) == (player.name, False, list(range(1, 10002)))
    actions = [event["action"] for event in given["tables"]["audit_events"]]
    assert actions[-3:] == ["ACCOUNT_EXPORTED", "ACCOUNT_EXPORTED", "OPERATOR_EXPORT"]


def test_an_erasure_leaves_nothing_of_a_player_with_a_grave_and_frees_the_name(stack):
    player, onlooker = register(stack), stack.socket()
    stack.admin("give", name=player.name, item="lobster", quantity=40)
    stack.admin("mute", name=player.name, reason=f"{player.name} is noisy")
    player.do(drop={"item": "lobster", "quantity": 1})
    stack.admin("damage", name=player.name, amount=99)
    wait_until(lambda: any(each["kind"] == "KIND_GRAVE" for each in onlooker.entities.values()), "the grave")
    ((account,),) = stack.sql("SELECT account_named(%s)", [player.name])
    assert {"graves", "ground_items", "characters", "audit_events"} < tables_naming(stack, player.name)

    assert erase(stack, player, "not the password").status == 401
    assert erase(stack, player).ok() == {"finished": True}
    assert tables_naming(stack, player.name) == set()
    for (table,) in stack.sql(
        "SELECT table_name FROM information_schema.columns WHERE column_name = 'account_id'"
    ):
        assert not stack.sql(f"SELECT 1 FROM {table} WHERE account_id = %s", [account]), table
    wait_until(lambda: player.name not in str(onlooker.entities), "the world to forget it")
    assert (statuses(stack, player.token), log_in(stack, player.name, PASSWORD).status) == ({401}, 401)
    stack.cli("audit")

    heir = register(stack, player.name)
    heir.do(chat={"text": "I am new"})
    tables = heir.get("/v1/account/export").ok()["tables"]
    assert ("lobster" in str(tables), statuses(stack, player.token)) == (False, {401})


def test_erasing_in_a_staked_duel_loses_it_and_the_record_and_replay_stay(stack, tmp_path):
    ada, bob = register(stack), register(stack)
    coins = owned(ada, "coins")
    agree(ada, bob, {"noForfeit": True})
    duel = wait_until(lambda: duel_of(ada)["id"], "the duel")
    stack.cli("admin", "erase", bob.name)
    wait_until(lambda: not duel_of(ada) and tables_naming(stack, bob.name) <= KEEP_THE_NAME, "the erasure")

    (record,) = stack.get(f"/v1/duels?player={ada.name}")["duels"]
    assert (record["id"], record["winner"], owned(ada, "coins")) == (duel, ada.name, coins + 20)
    (tmp_path / "replay.json").write_text(json.dumps(stack.get(f"/v1/duels/{duel}/replay")))
    cli("replay", "verify", tmp_path / "replay.json")
    moves = stack.get(f"/v1/admin/items?name={ada.name}&item=bronze_sword")["moves"]
    assert moves[0]["other"].startswith("(erased ")
    stack.cli("audit")
    register(stack, bob.name)
    assert stack.get(f"/v1/duels?player={bob.name}")["duels"] == []


def test_erasing_in_an_open_trade_calls_it_off(stack):
    ada, bob = register(stack), register(stack)
    coins = owned(ada, "coins")
    ada.do(trade={"name": bob.name})
    bob.do(trade={"name": ada.name})
    for player in (ada, bob):
        player.do(setOffer={"items": [{"item": "coins", "quantity": 5 + (player is bob)}]})
    bob.do(acceptTrade={"revision": bob.observe()["trade"]["revision"]})
    assert erase(stack, bob).ok()["finished"]
    assert ("trade" in ada.observe(), owned(ada, "coins"), tables_naming(stack, bob.name)) == (
        False,
        coins,
        set(),
    )
    stack.cli("audit")


def test_bans_and_erasures_end_matches_and_leave_no_rating_behind(stack):
    ada, bob, eve = MatchPlayer(stack), MatchPlayer(stack), MatchPlayer(stack)
    against_bob, against_bot, banned = ada.start(bob), bob.start(), eve.start()
    bob.create(ada.name).ok()
    eve.create(bob.name).ok()
    calling = SocketPlayer(stack.urls[1], greet=False)
    calling.send({"hello": {"token": eve.token, "matches": True}})
    stack.admin("ban", name=eve.name, seconds=60)
    calling.wait_closed()
    assert (calling.updates[-1]["error"]["code"], eve.observe(banned).status) == ("banned", 403)

    assert stack.admin("erase", name=bob.name)["finished"]
    assert tables_naming(stack, bob.name) == KEEP_THE_NAME
    assert stack.get(f"/v1/duels/{against_bob}")["winner"] == ada.name
    for match in (against_bot, banned):
        wait_until(lambda match=match: stack.http("GET", f"/v1/duels/{match}").status == 200, "the result")
        assert stack.get(f"/v1/duels/{match}")["winner"] == "bot:house"
    cli("replay", "verify", "-", input=stack.http("GET", f"/v1/duels/{against_bob}/replay").text)
    assert bob.name not in stack.http("GET", "/v1/leaderboard").text


def test_an_erasure_outlasts_a_crash_of_its_world_and_of_store(stack):
    player = register(stack)
    stack.admin("give", name=player.name, item="rune_arrow", quantity=7)
    with stack.frozen("tick"):
        command = [BIN / "tickstone", "admin", "erase", player.name, "--data-dir", stack.data_dir]
        asking = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=environment()
        )
        wait_until(lambda: stack.sql("SELECT 1 FROM accounts WHERE erasing"), "the account to be closed")
        assert (
            "name_taken"
            in stack.http("POST", "/v1/accounts", {"name": player.name, "password": PASSWORD}).text
        )
        stack.cli("admin", "unban", player.name, status=1)
        stack.kill("store", wait=False)
        stack.kill("tick", wait=False)
    asking.wait()
    stack.wait_ready()
    wait_until(lambda: not tables_naming(stack, player.name), "the erasure")
    assert stack.sql("SELECT destroyed FROM ledger WHERE reason = 'erased' AND item = 'rune_arrow'") == [(7,)]
    stack.cli("audit")


def on_a_terminal(stack, words, answers):
    """Types each answer at the next question. Gives the exit status, and all that was shown."""
    pid, terminal = pty.fork()
    if pid == 0:
        os.execve(BIN / "tickstone", ["tickstone", *words], environment({"data_dir": stack.data_dir}))
    shown = b""
    with open(terminal, "r+b", buffering=0) as screen:
        for answer in answers:
            shown += screen.read(1024)
            while not shown.endswith(b": "):
                shown += screen.read(1024)
            screen.write(answer.encode() + b"\n")
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        return status, (shown + screen.read(4096)).decode()


def test_the_command_asks_twice_and_shows_no_password(stack):
    name = unique_name()
    status, shown = on_a_terminal(stack, ["account", "register", name], [PASSWORD, PASSWORD + "x"])
    assert (status, "differ" in shown, PASSWORD in shown) == (1, True, False)
    assert on_a_terminal(stack, ["account", "register", name], [PASSWORD, PASSWORD])[0] == 0
    assert on_a_terminal(stack, ["admin", "erase", name], ["no"])[0] == 1

    once = stack.admin("reset-password", name=name)["password"]
    remote = ["account", "password", name, "--url", stack.url]
    assert "8 to 1024" in cli(*remote, input=f"{once}\nshort\n", status=1).stderr
    token = cli(*remote, input=f"{once}\r\n{NEW_PASSWORD}\r\n").stdout.strip()
    assert statuses(stack, token) == {200}
    assert "no line" in stack.cli("account", "erase", name, status=1).stderr
    assert on_a_terminal(stack, ["account", "erase", name], [name, NEW_PASSWORD])[0] == 0
    with pytest.raises(Refused, match="bad_token"):
        SocketPlayer(stack.url, name, token)
