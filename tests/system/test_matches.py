"""Matches over HTTP and WebSocket, on two gateways and two hosts."""

import asyncio
import json

import pytest
import websockets
from support import SocketPlayer, cli, events_of, wait_until
from support.matches import MatchPlayer, attack, course_of

NOVICE = {"kitSet": "novice", "roles": ["melee", "mage"]}
FORFEIT = [{"forfeit": {}}]


@pytest.fixture(scope="module")
def stack(new_module_stack):
    return new_module_stack(gateways=2, tick_ms=20, env={"match_hosts": 1, "house_duels": 0})


@pytest.fixture
def ada(stack):
    return MatchPlayer(stack)


@pytest.fixture
def bob(stack):
    return MatchPlayer(stack, gateway=1)


def refusal(response):
    return response.status, response.error["code"]


def verify(stack, match, *options):
    replay = stack.http("GET", f"/v1/duels/{match}/replay").text
    return json.loads(cli("replay", "verify", "-", "--json", *options, input=replay).stdout)


def test_a_match_against_a_bot_from_its_commitment_to_its_replay(stack, ada):
    match = ada.start(**NOVICE, label="run-1", model="test-model")
    first = ada.observe(match).ok()
    assert first["match"].items() >= {"id": match, "turn": 0, "over": False, "bankMs": 120000}.items()
    assert (first["self"]["name"], first["self"]["target"]["id"]) == (ada.name, 2)
    assert {"attack", "forfeit"} <= set(first["self"]["legal"])
    assert first["self"]["inventory"]
    assert [(f["name"], f["role"]) for f in first["duel"]["fighters"]] == [
        (ada.name, "melee"),
        ("bot:house", "mage"),
    ]
    assert (first["duel"]["phase"], first["duel"]["secret"]) == ("DUEL_PHASE_FIGHTING", "")
    assert [(each["id"], each["state"], each["opponent"]) for each in ada.matches()] == [
        (match, "running", "bot:house")
    ]

    commands = [{"id": 7, "eat": {"item": "shrimpp"}}, {"logout": {}}, {}, *attack(first)]
    second = ada.turn(match, 0, commands, nonce="mine").ok()
    assert second["match"]["turn"] == 1
    assert [(r["id"], r["ok"], r.get("error", {}).get("code")) for r in second["results"]] == [
        (7, False, "unknown_item"),
        (0, False, "in_duel"),
        (0, False, "bad_command"),
        (0, True, None),
    ]

    last = ada.finish(match, gateways=[0, 1])
    record = stack.get(f"/v1/duels/{match}")
    assert last["duel"] == record | {"opponent": 2}
    assert record["reason"] in ("kill", "double_kill", "time_limit")
    assert (record["clock"], record["label"]) == ("lockstep", "run-1")
    own, bot = record["fighters"]
    assert (own["nonce"], own["model"]) == ("mine", "test-model")
    assert own["conduct"]["ownTicks"] == bot["conduct"]["houseTicks"] == last["match"]["turn"]
    assert verify(stack, match, "--commitment", first["duel"]["commitment"])["verified"]
    assert ada.matches() == []
    assert stack.sql("SELECT count(*) FROM characters WHERE name = %s", [ada.name]) == [(0,)]


def test_the_same_seed_and_turns_give_the_same_fight_on_any_gateway_and_clock(stack, ada):
    quick, stepwise, other = (ada.start(seed=seed) for seed in (0, 0, 1))
    timed = ada.start(seed=0, clock="realtime")
    ada.turn(timed, 0, [{"attack": {"target": 2}}]).ok()
    for match, nonce in ((quick, "one"), (other, "")):
        assert ada.turn(match, 0, [{"attack": {"target": 2}}], ticks=1000, nonce=nonce).ok()["match"]["over"]
    ada.finish(stepwise, lambda seen: attack(seen) * (seen["match"]["turn"] == 0), gateways=[1, 0])
    ada.finish(timed, lambda _: [])
    courses = [course_of(stack.get(f"/v1/duels/{each}/replay")) for each in (quick, stepwise, timed, other)]
    assert courses[0] == courses[1] == courses[2] != courses[3]
    record = stack.get(f"/v1/duels/{other}")
    assert (record["rated"], record["seeded"], record["seed"]) == (False, True, "1")
    assert verify(stack, quick)["verified"]


def test_an_invitation_is_listed_accepted_and_played(stack, ada, bob):
    match = ada.create(bob.name.upper(), **NOVICE, turnMs=5000, seed=987654321).ok()["id"]
    (sent,), (received,) = ada.matches(), bob.matches()
    assert sent == received | {"opponent": bob.name, "invitation": False}
    assert (received["state"], received["invitation"], received["opponent"]) == ("invited", True, ada.name)
    assert (received["turnMs"], received["seeded"]) == (5000, True)
    waiting = bob.observe(match).ok()
    assert waiting["match"]["invited"]
    assert "self" not in waiting
    assert [fighter["kit"] for fighter in waiting["duel"]["fighters"]] == ["", ""]
    assert refusal(ada.turn(match, 0)) == refusal(bob.turn(match, 0)) == (409, "not_accepted")
    assert refusal(ada.call("POST", f"/{match}/accept")) == (403, "forbidden")

    accepted = bob.call("POST", f"/{match}/accept").ok()
    assert (accepted["self"]["name"], accepted["duel"]["opponent"]) == (bob.name, 1)
    assert bob.call("POST", f"/{match}/accept").ok() == accepted
    assert "987654321" not in json.dumps([received, waiting, accepted, stack.get("/v1/stream/matches")])
    assert refusal(bob.call("POST", f"/{match}/decline")) == (409, "not_invited")
    theirs = bob.finish_in_background(match)
    assert ada.finish(match)["duel"]["winner"] == theirs.result()["duel"]["winner"]
    assert verify(stack, match)["verified"]


@pytest.mark.parametrize("who", [0, 1])
def test_either_side_can_end_an_invitation_and_it_leaves_no_duel(stack, ada, bob, who):
    match = ada.create(bob.name).ok()["id"]
    ended = (ada, bob)[who].call("POST", f"/{match}/decline").ok()
    assert (ended["match"]["over"], ended["duel"]["reason"]) == (True, "cancelled")
    assert ada.observe(match, 0).ok()["duel"]["reason"] == "cancelled"
    assert refusal(bob.call("POST", f"/{match}/accept")) == (409, "not_invited")
    assert ada.matches() == bob.matches() == []
    assert stack.http("GET", f"/v1/duels/{match}").status == 404


def test_neither_side_nor_a_spectator_learns_a_turn_before_its_tick(stack, ada, bob):
    match = ada.start(bob, **NOVICE)

    def others_see():
        return bob.observe(match).ok(), stack.get(f"/v1/stream/matches/{match}")

    before = others_see()
    commands = [{"chat": {"text": "boo"}}, {"unequip": {"slot": "weapon"}}, {"attack": {"target": 2}}]
    hers = ada.send_turn(match, 0, commands, nonce="hers")
    assert others_see() == before
    assert not hers.done()

    his = bob.turn(match, 0).ok()
    assert [said["text"] for said in events_of([his], "chat")] == ["boo"]
    assert his["duel"]["fighters"][0]["nonce"] == "hers"
    assert his["results"] == []
    assert [result["ok"] for result in hers.result().ok()["results"]] == [True] * 3
    watched = stack.get(f"/v1/stream/matches/{match}?after=0")
    assert "self" not in watched
    assert watched["entities"] == his["entities"]


def test_a_repeated_stale_or_future_turn_runs_nothing(ada):
    match = ada.start(**NOVICE)
    assert refusal(ada.turn(match, 1)) == (409, "future_turn")
    first = ada.turn(match, 0, [{"chat": {"text": "once"}}]).ok()
    assert ada.turn(match, 0, [{"chat": {"text": "once"}}], gateway=1).ok() == first
    assert ada.turn(match, 0, FORFEIT).ok() == first
    assert ada.turn(match, 1, ticks=3).ok()["match"]["turn"] == 4
    assert refusal(ada.turn(match, 0, FORFEIT)) == refusal(ada.turn(match, 3, FORFEIT)) == (409, "stale_turn")
    assert len(events_of([ada.observe(match, 0).ok()], "chat")) == 1

    last = ada.turn(match, 4, FORFEIT).ok()
    assert (last["duel"]["winner"], last["duel"]["reason"]) == ("bot:house", "forfeit")
    assert ada.turn(match, 4, FORFEIT).ok() == last
    assert ada.turn(match, 5).ok()["duel"] == last["duel"]


def test_a_late_turn_finds_the_match_lost_by_timeout(stack, ada, bob):
    match = ada.start(turnMs=1, bankMs=0)
    assert ada.observe(match, 0).ok()["match"]["over"]
    late = ada.turn(match, 0, [{"attack": {"target": 2}}]).ok()
    assert (late["duel"]["winner"], late["duel"]["reason"], late["results"]) == ("bot:house", "timeout", [])
    assert verify(stack, match)["reason"] == "timeout"

    silent = ada.start(bob, turnMs=20, bankMs=30)
    duel = bob.observe(silent, 0).ok()["duel"]
    assert (duel["winner"], duel["reason"]) == ("", "timeout")
    assert verify(stack, silent)["verified"]


def test_the_real_time_clock_does_not_wait_and_takes_a_late_turn_into_the_coming_tick(ada):
    match = ada.start(**NOVICE, clock="realtime")
    assert ada.observe(match, 2).ok()["match"]["turn"] >= 3
    last = ada.turn(match, 1, FORFEIT).ok()
    assert (last["duel"]["reason"], last["duel"]["clock"]) == ("forfeit", "realtime")
    assert last["results"][0]["tick"] == last["match"]["turn"] > 3


def test_nobody_else_can_see_or_play_a_match(stack, ada, bob):
    match = ada.start()
    for _ in ("while it runs", "once it is over"):
        for response in (
            bob.observe(match),
            bob.turn(match, 0, FORFEIT),
            bob.call("POST", f"/{match}/accept"),
            bob.call("POST", f"/{match}/decline"),
        ):
            assert refusal(response) == (403, "forbidden")
        assert ada.turn(match, 0, ticks=1000).ok()["duel"]["reason"] != "forfeit"
    assert refusal(stack.http("GET", f"/v1/matches/{match}")) == (401, "bad_token")
    assert refusal(bob.turn(4_000_000_000, 0)) == (404, "not_found")
    own = bob.start()
    assert bob.turn(own, 0, id=match).ok()["match"]["id"] == own


@pytest.mark.parametrize(
    ("terms", "code", "words"),
    [
        ({"opponent": ""}, "bad_request", "opponent"),
        ({"opponent": "bot:hal"}, "unknown_opponent", "bot:house"),
        ({"opponent": "nobody at all"}, "unknown_opponent", "name"),
        ({"opponent": "x" * 21}, "unknown_opponent", "name"),
        ({"kitSet": "tin"}, "unknown_kit_set", "novice"),
        ({"kitSet": "novice", "roles": ["", "bard"]}, "unknown_role", "melee"),
        ({"roles": ["", "", ""]}, "bad_request", "roles"),
        ({"clock": "sundial"}, "bad_request", "lockstep"),
        ({"turnMs": 300001}, "bad_request", "300000"),
        ({"bankMs": 3600001}, "bad_request", "3600000"),
        ({"label": "a\nb"}, "bad_request", "label"),
        ({"model": "m" * 65}, "bad_request", "model"),
        ({"seed": -1}, "bad_request", "seed"),
    ],
)
def test_bad_terms_are_refused_with_their_cause(ada, terms, code, words):
    response = ada.create(**terms)
    assert refusal(response) == (400, code)
    assert words in response.error["message"]


def test_a_bad_turn_is_refused_whole(ada):
    assert refusal(ada.create(ada.name)) == (400, "bad_opponent")
    match = ada.start()
    assert refusal(ada.turn(match, 0, [{"stop": {}}] * 65)) == (400, "bad_request")
    assert refusal(ada.turn(match, 0, [{"dance": {}}])) == (400, "bad_request")
    assert refusal(ada.turn(match, 0, [{"chat": {"text": "a" * 9000}}])) == (413, "too_large")
    assert refusal(ada.turn(match, 0, nonce="n" * 65)) == (400, "bad_nonce")
    assert refusal(ada.call("POST", "/x/turn", {})) == (400, "bad_request")
    assert ada.turn(match, 0, [{"setNonce": {"nonce": "n"}}]).ok()["duel"]["fighters"][0]["nonce"] == "n"
    assert refusal(ada.turn(match, 1, nonce="late")) == (400, "bad_nonce")


def test_a_muted_account_cannot_chat_and_a_banned_one_loses(stack, ada, bob):
    stack.admin("mute", name=bob.name)
    match = ada.start(bob)
    his = bob.send_turn(match, 0, [{"chat": {"text": "boo"}}])
    assert events_of([ada.turn(match, 0).ok()], "chat") == []
    assert his.result().ok()["results"][0]["error"]["code"] == "muted"
    hers = ada.send_turn(match, 1)
    socket = SocketPlayer(stack.url, greet=False)
    socket.send({"hello": {"token": bob.token, "matches": True}})
    socket.until(bool)
    stack.admin("ban", name=bob.name)
    assert socket.until(bool)["error"]["code"] == "banned"
    socket.wait_closed()
    wait_until(lambda: bob.observe(match).status == 403, "the other gateway to hear of the ban")
    duel = hers.result().ok()["duel"]
    assert (duel["winner"], duel["reason"]) == (ada.name, "disconnect")
    assert refusal(ada.create(bob.name)) == (400, "unknown_opponent")


def test_an_erased_account_loses_its_match_which_lets_the_erasure_finish(stack, ada, bob):
    match = ada.start(bob)
    stack.admin("erase", name=bob.name)
    assert ada.turn(match, 0).ok()["duel"]["winner"] == ada.name
    wait_until(lambda: not stack.sql("SELECT FROM accounts WHERE name = %s", [bob.name]), "the erasure")


def test_with_the_pvp_kits_a_turn_holds_a_whole_switch_and_a_projectile_hides_its_damage(stack, ada, bob):
    match = ada.start(bob, kitSet="pvp", seed=3)
    first = ada.observe(match).ok()
    prayers = [{"setPrayer": {"prayer": "protect_from_magic", "on": number % 2 == 0}} for number in range(15)]
    his = bob.send_turn(match, 0, ticks=6)
    barrage = {"cast": {"spell": "ice_barrage", "target": 2}}
    hers = ada.turn(match, 0, [*prayers, barrage], ticks=6).ok()
    assert [result["ok"] for result in hers["results"]] == [True] * 16, first["self"]
    watched = stack.get(f"/v1/stream/matches/{match}?after=0")

    def her_attack(seen):
        return next(each for each in events_of([seen], "attack") if each["attackerId"] == 1)

    assert her_attack(his.result().ok()) == her_attack(watched) != her_attack(hers)
    assert (her_attack(watched)["damage"], her_attack(watched)["didHit"]) == (0, False)


def test_one_websocket_plays_many_matches_at_once_and_enters_no_world(stack, ada):
    socket = SocketPlayer(stack.urls[1], greet=False)
    socket.send({"id": 1000, "hello": {"token": ada.token, "matches": True}})
    assert socket.until(lambda _: True) == {"id": 1000}
    for number in range(1, 41):
        socket.send({"id": number, "create": {"opponent": "bot:random"}})
    created = {reply["id"]: reply["created"]["id"] for reply in (socket.until(bool) for _ in range(40))}
    socket.send({"id": 41, "list": {}})
    assert [each["id"] for each in socket.until(bool)["list"]["matches"]] == sorted(created.values())
    assert all(stack.inspect(host)["matches"]["fighting"] >= 10 for host in ("duel-1", "matches-1"))
    for number, match in created.items():
        socket.send({"id": number, "turn": {"id": match, "commands": FORFEIT}})
    for reply in (socket.until(bool) for _ in range(40)):
        assert (reply["update"]["match"]["id"], reply["update"]["duel"]["reason"]) == (
            created[reply["id"]],
            "forfeit",
        )

    for wrong in ({"id": 50}, {"id": 50, "attack": {"target": 1}}):
        socket.send(wrong)
        reply = socket.until(bool)
        assert (reply["id"], reply["error"]["code"]) == (50, "bad_request")
    socket.send({"observe": {"id": ada.start(), "after": 0}})
    socket.drop()
    assert stack.sql("SELECT count(*) FROM characters WHERE name = %s", [ada.name]) == [(0,)]


def test_a_websocket_that_falls_behind_is_told_to_call_again_and_stays_open(stack, ada):
    match = ada.start(kitSet="pvp")

    async def ask_before_reading():
        async with websockets.connect(stack.url.replace("http", "ws", 1) + "/v1/ws", max_queue=1) as socket:
            await socket.send(json.dumps({"hello": {"token": ada.token, "matches": True}}))
            await socket.recv()
            for _ in range(1000):
                await socket.send(json.dumps({"observe": {"id": match}}))
            await socket.send(json.dumps({"turn": {"id": match}}))
            # The host answers a gateway in order, and nothing is read while this blocks.
            wait_until(lambda: ada.observe(match).ok()["match"]["turn"] == 1, "the last call")
            replies = [json.loads(await socket.recv()) for _ in range(1001)]
            await socket.send(json.dumps({"observe": {"id": match}}))
            return replies, json.loads(await socket.recv())

    replies, again = asyncio.run(ask_before_reading())
    assert {reply["error"]["code"] for reply in replies if "update" not in reply} == {"busy"}
    assert again["update"]["match"]["id"] == match


def test_a_spectators_websocket_can_only_watch(stack, ada):
    match = ada.start()
    socket = SocketPlayer(stack.url, greet=False)
    socket.send({"hello": {"matches": True}})
    socket.send({"id": 1, "watch": {"id": match, "after": 0}})
    socket.send({"id": 2, "observe": {"id": match}})
    assert socket.until(lambda reply: reply["id"] == 2)["error"]["code"] == "bad_token"
    ada.turn(match, 0).ok()
    watched = socket.until(lambda reply: reply["id"] == 1)["update"]
    assert (watched["match"]["turn"], "self" in watched) == (1, False)
    socket.close()
