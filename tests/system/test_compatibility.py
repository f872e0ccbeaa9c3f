"""Today's programs against what each version recorded in tests/compatibility. See docs/compatibility.md."""

import contextlib
import json
import time
from collections import Counter

import pytest
from compatibility import database, recorded_sets
from compatibility.compare import differences, shape
from compatibility.conversation import Conversation
from compatibility.surface import lost, surface
from google.protobuf import json_format
from support import ROOT, HttpPlayer, Refused, cli, message, quantity_of, wait_until


@pytest.fixture(scope="module", params=recorded_sets(), ids=lambda folder: folder.name)
def recorded(request):
    return request.param


@pytest.fixture(scope="module")
def stack(recorded, new_module_stack):
    restored = database.start(new_module_stack, dump=recorded / "database.sql.gz")
    yield restored
    restored.stop()


@pytest.fixture
def stored(recorded):
    return json.loads((recorded / "database.json").read_text())


def assert_same(recorded, now):
    assert list(differences(recorded, now)) == []


def test_this_version_has_a_set():
    assert (ROOT / "VERSION").read_text().strip() in [folder.name for folder in recorded_sets()]


def test_the_database_is_migrated_and_balances(stack):
    newest = len(list((ROOT / "services/store/migrations").glob("*.sql")))
    assert stack.sql("SELECT max(version) FROM schema_migrations") == [(newest,)]
    stack.cli("audit")
    stack.sql("INSERT INTO ledger VALUES (0, 'old_pie', 'planted', 1, 0)")
    try:
        stack.cli("audit", status=1)
    finally:
        stack.sql("DELETE FROM ledger WHERE reason = 'planted'")


def test_an_unfinished_death_and_duel_give_their_items_back(stack, stored):
    for name in database.UNSETTLED:
        owed = Counter()
        for key, quantity in stored["holdings"].items():
            owner, place, item = key.split()
            if owner == name and place != "grave":
                owed[item] += quantity
        player = database.log_in(stack, name)
        me = player.until(lambda update: not update["self"]["dead"], "the respawn")["self"]
        held = me["inventory"] + me["equipment"] + me["claims"]
        assert {each["item"]: quantity_of(held, each["item"]) for each in held} == owed


def test_players_log_in_to_all_that_they_had(stack, stored):
    def settled(holdings):
        owners = [*database.SETTLED, "nobody"]
        return {key: count for key, count in holdings.items() if key.split()[0] in owners}

    assert settled(database.holdings(stack)) == settled(stored["holdings"])
    ada, bob = players = [database.log_in(stack, name) for name in database.SETTLED]
    assert_same(stored["players"], {player.name: player.me for player in players})
    assert_same(stored["bank"], database.open_bank(ada))

    bob.do(loot={"target": database.entity(bob, kind="KIND_GRAVE", name="Bob")})
    runes = stored["holdings"]["Bob grave old_rune"]
    wait_until(lambda: quantity_of(bob.me["inventory"], "old_rune") == runes, "the grave's items")
    ada.do(pickUp={"target": database.entity(ada, kind="KIND_ITEM", contentId="old_bones")})
    wait_until(lambda: quantity_of(ada.me["inventory"], "old_bones") == 1, "the item on the ground")
    stack.cli("audit")


def test_accounts_keep_their_standing_and_their_tokens(stack, stored):
    def refusal(name, password):
        return stack.http("POST", "/v1/tokens", {"name": name, "password": password}).error["code"]

    assert refusal("Ada", "another password") == "bad_credentials"
    assert refusal("Banned", database.PASSWORD) == "banned"
    with pytest.raises(Refused, match="muted"):
        database.log_in(stack, "Muted").do(chat={"text": "hello"})
    if time.time() < stored["tokenExpiresAt"]:
        assert HttpPlayer(stack.url, "", stored["token"]).me["name"] == "Passwordless"


def test_history_is_whole(stack, stored, recorded):
    assert_same(stored["history"], database.history(stack))
    replay = json.loads((recorded / "replay.json").read_text())
    assert_same(replay, stack.get(f"/v1/duels/{replay['duel']['id']}/replay"))


def test_old_duels_can_be_searched_and_only_the_houses_models_are_verified(stack):
    (duel,) = stack.get("/v1/duels?player=Ada&kitSet=old_kits&label=house-tactics")["duels"]
    assert (duel["kind"], duel["clock"], duel["rated"]) == ("scheduled", "realtime", True)
    models = stack.get("/v1/leaderboard")["models"]
    assert [model["name"] for model in models if model["verified"]] == ["house-tactics"]


def test_the_replay_verifies(recorded):
    def verdict(replay):
        done = cli("replay", "verify", "-", "--json", input=json.dumps(replay), status=None)
        return json.loads(done.stdout)["verdict"]

    replay = json.loads((recorded / "replay.json").read_text())
    assert verdict(replay) == "verified"
    assert verdict(replay | {"frames": replay["frames"][:-1]}) != "verified"
    assert verdict(replay | {"engineVersion": 1000}) == "other_engine"

    # Watching needs only the frames.
    frames = json_format.ParseDict(replay, message("Replay")()).frames
    health = {entity.name: entity.hp for frame in frames for entity in frame.entities}
    assert len(health) == 2
    assert min(health.values()) == 0


def test_the_content_folder_means_what_it_did(recorded):
    bundle = json.loads(cli("content", "bundle", recorded / "content").stdout)
    for section, entries in json.loads((recorded / "content.json").read_text()).items():
        for entry in entries:
            key = "id" if "id" in entry else "arenaId"
            assert_same([entry], [each for each in bundle[section] if each[key] == entry[key]])


def test_the_conversation_can_be_held_again(stack, recorded):
    steps = [json.loads(line) for line in (recorded / "conversation.jsonl").read_text().splitlines()]
    with contextlib.closing(Conversation(stack, recorded / "protocol.binpb")) as conversation:
        for step in steps:
            conversation.repeat(step)
        worlds = {"http": "GET /v1/worlds", "answer": {"worlds": [{"id": 1}]}}
        conversation.repeat(worlds)
        for change in (
            {"answer": {"worlds": [{"id": "1"}]}},
            {"answer": {"gone": 1}},
            {"http": "GET /v1/gone"},
        ):
            with pytest.raises(AssertionError):
                conversation.repeat(worlds | change)


def test_no_name_is_lost(stack, recorded):
    assert lost((recorded / "names.txt").read_text().splitlines(), surface(stack)) == []


def test_the_comparisons_allow_growth_and_nothing_else():
    names = ["flag up --port", "range up --port 1 9"]
    assert lost(names, ["flag up --host", "flag up --port", "range up --port 0 10"]) == []
    assert lost(names, ["flag up --ports", "range up --port 1 8"]) == names

    old = {"items": [{"id": 1}, {"id": 2}]}
    assert_same(old, {"items": [{"id": 1, "new": 0}, {"id": 2}], "new": 0})
    for items in ([{"id": 1}], [{"id": 2}, {"id": 1}], [{"id": True}, {"id": 2}], [{}, {"id": 2}], None):
        assert list(differences(old, {"items": items}))
    assert shape(old) - shape({"items": [{"id": "1"}]}) == {".items[].id: number"}
