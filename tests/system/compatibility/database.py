"""A database with some of everything in it: playing it, dumping it, and bringing it back."""

import gzip
import re
import subprocess
from collections import Counter

from support import HttpPlayer, wait_until

PASSWORD = "a fixture's password"
TOKEN_KEY = "this key signs only the fixtures' tokens"
TOKEN_DAYS = 3650
MAX_STACK = 2**31 - 1
# Their items stay where they are. Cy is dead and Di and Ed have stakes in escrow, which a start must settle.
SETTLED, UNSETTLED = ["Ada", "Bob"], ["Cy", "Di", "Ed"]
OWN_PARTS = ["x", "z", "inventory", "equipment", "claims", "skills", "stance"]


def start(new_stack, *, dump=None, **settings):
    """A stack that signs with the fixtures' key, on a database of its own into which `dump` is restored."""
    settings = {"house_agents": 0, "house_duels": 0, "lease_ms": 500, "token_days": TOKEN_DAYS} | settings
    if dump:
        host = new_stack(without=["store", "world", "tick", "duel", "gateway"])
        host.sql("CREATE DATABASE restored")
        settings["database_url"] = host.database_url.replace("/tickstone?", "/restored?")
        command = ["psql", "-Xq1", "-vON_ERROR_STOP=1", settings["database_url"]]
        subprocess.run(
            command, input=gzip.decompress(dump.read_bytes()), check=True, stdout=subprocess.DEVNULL
        )
    stack = new_stack(start=False, tick_ms=20, env=settings)
    (stack.data_dir / "secrets").mkdir(mode=0o700)
    (stack.data_dir / "secrets/token-key").write_text(TOKEN_KEY)
    return stack.start()


def dump_of(stack):
    """As compressed plain SQL, which any supported PostgreSQL reads."""
    command = ["pg_dump", "--no-owner", "--no-privileges", stack.database_url]
    text = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    text = re.sub(r"^(\\(un)?restrict .*|SET transaction_timeout.*)\n", "", text, flags=re.MULTILINE)
    return gzip.compress(text.encode(), mtime=0)


def log_in(stack, name, route="/v1/tokens"):
    token = stack.http("POST", route, {"name": name, "password": PASSWORD}).ok()["token"]
    return HttpPlayer(stack.url, name, token)


def holdings(stack):
    """{"Ada bank coins": 5, ...}"""
    query = "SELECT name, place, item, quantity FROM holdings LEFT JOIN accounts ON id = account_id"
    found = Counter()
    for name, place, item, quantity in stack.sql(query):
        found[f"{name or 'nobody'} {place} {item}"] += quantity
    return dict(sorted(found.items()))


def history(stack):
    """What the routes say of the past. A rating's deviation is left out, since it grows with idle days."""
    board = stack.get("/v1/leaderboard")
    return {
        "duels": stack.get("/v1/duels?player=Ada")["duels"],
        "ratings": {
            f"{kind} {row['name']}": {key: row[key] for key in ("rating", "wins", "losses", "draws", "house")}
            for kind in ("agents", "models")
            for row in board[kind]
        },
        "versions": {
            str(each["version"]): {key: each[key] for key in ("hash", "note")}
            for each in stack.get("/v1/admin/content/versions")["versions"]
        },
        "auditEvents": stack.get("/v1/admin/audit-events?player=Muted")["events"],
    }


def entity(player, **fields):
    def look():
        return [each["id"] for each in player.observe()["entities"] if fields.items() <= each.items()]

    return wait_until(look, f"an entity with {fields}")[0]


def open_bank(player):
    player.do(interact={"target": entity(player, contentId="bank"), "option": "bank"})
    return wait_until(lambda: player.me.get("session"), "the bank")["bank"]


def _phase(player):
    return player.observe().get("duel", {}).get("phase", "").removeprefix("DUEL_PHASE_")


def _begin_a_staked_duel(first, second):
    def accept():
        revision = first.observe()["duel"]["revision"]
        for player in (first, second):
            player.do(acceptDuel={"revision": revision})

    first.do(challenge={"name": second.name})
    second.do(challenge={"name": first.name})
    accept()
    for player in (first, second):
        player.do(setStake={"items": [{"item": "old_rune", "quantity": 7}]})
    accept()
    accept()
    wait_until(lambda: _phase(first) == "FIGHTING", "the fight")


def _wait_for_duels(stack, player, count):
    def is_over():
        return len(stack.get(f"/v1/duels?player={player.name}")["duels"]) == count and not _phase(player)

    wait_until(is_over, "the duel to end")


def _publish(stack, *arguments):
    stack.cli("content", "publish", *arguments)
    version = stack.get("/v1/admin/content/versions")["versions"][0]["version"]
    onlooker = stack.spectator()
    wait_until(lambda: onlooker.updates[-1]["contentVersion"] == version, "the new content")


def play(stack, content):
    """Fills the database, and gives what a later version must find in it."""
    _publish(stack, content, "--note", "The old island")
    ada, bob, cy, di, ed = (log_in(stack, name, "/v1/accounts") for name in SETTLED + UNSETTLED)
    for player in (ada, bob, cy, di, ed):
        player.next()
    for name, action in (("Banned", "ban"), ("Muted", "mute")):
        log_in(stack, name, "/v1/accounts")
        stack.admin(action, name=name, reason="For «later» versions")

    ada.do(setPlan={"plan": {}})
    ada.do(joinQueue={"kitSet": "old_kits", "model": "old-model"})
    _wait_for_duels(stack, ada, 1)
    ada.do(setPlan={})
    _begin_a_staked_duel(ada, bob)
    bob.do(forfeit={})
    _wait_for_duels(stack, ada, 2)
    _wait_for_duels(stack, bob, 1)

    for player in (ada, bob):
        stack.admin("teleport", name=player.name, x=499, z=500)
    stack.admin("level", name="Ada", skill="magic", level=42)
    ada.do(equip={"item": "old_helm"})
    ada.do(swapSlots={"first": 0, "second": 27})
    ada.do(setAutocast={"spell": "old_spell"})
    ada.do(setAutoRetaliate={"on": False})
    ada.do(drop={"item": "old_bones"})
    open_bank(ada)
    ada.do(deposit={"item": "old_pie", "quantity": 1})
    # One fills the inventory's stack, the next the bank's, and the rest waits as a claim.
    for _ in range(2):
        stack.admin("give", name="Ada", item="coins", quantity=MAX_STACK)
    bank = ada.me["session"]["bank"]
    ada.do(closeSession={})

    stack.admin("damage", name="Bob", amount=1000)
    wait_until(lambda: not bob.me["dead"], "the respawn")
    (stack.folder / "slow").mkdir()
    (stack.folder / "slow/rules.yaml").write_text("death: {respawnTicks: 1000}")
    _publish(stack, stack.folder / "slow", "--over-current", "--note", "Slow respawns")
    _begin_a_staked_duel(di, ed)
    stack.admin("damage", name="Cy", amount=1000)

    stored = {
        "holdings": holdings(stack),
        "players": {player.name: {part: player.me[part] for part in OWN_PARTS} for player in (ada, bob)},
        "bank": bank,
        "history": history(stack),
        "token": stack.account("Passwordless"),
    }
    places = {key.split()[1] for key in stored["holdings"]}
    assert places == {"inventory", "equipment", "bank", "claims", "grave", "ground", "death_lock", "escrow"}
    assert {key.split()[0] for key in stored["history"]["ratings"]} == {"agents", "models"}
    return stored
