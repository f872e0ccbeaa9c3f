"""Fights as instances, on the real stack: many at once, what the arenas show, and which is featured."""

from concurrent.futures import ThreadPoolExecutor

from support import HttpPlayer, wait_until

ARENAS = 6
# Nobody attacks, so each duel lasts until a fighter forfeits.
ENDLESS = {"rules.json": {"duels": {"limitTicks": 2000, "resultTicks": 2}}}


def duel_of(player):
    return player.observe().get("duel", {})


def in_phase(player, phase):
    return wait_until(lambda: (duel := duel_of(player)).get("phase") == f"DUEL_PHASE_{phase}" and duel, phase)


def challenge(first, second):
    first.do(challenge={"name": second.name})
    second.do(challenge={"name": first.name})
    for _ in range(3):
        revision = duel_of(first)["revision"]
        first.do(acceptDuel={"revision": revision})
        second.do(acceptDuel={"revision": revision})


def ids_of(duel):
    return {fighter["id"] for fighter in duel["fighters"]}


def test_a_hundred_duels_run_at_once_and_each_arena_shows_one(new_stack):
    stack = new_stack(tick_ms=100, content=ENDLESS, env={"house_agents": 0})
    names = [f"fighter{number}" for number in range(200)]
    tokens = stack.admin("accounts", names=names)["tokens"]
    players = [HttpPlayer(stack.url, name, token) for name, token in zip(names, tokens, strict=True)]
    with ThreadPoolExecutor(25) as pool:
        list(pool.map(HttpPlayer.observe, players))
        list(pool.map(challenge, players[:50], players[50:100]))
        list(pool.map(lambda player: player.do(joinQueue={}), players[100:]))
        duels = {duel["id"]: duel for duel in pool.map(lambda player: in_phase(player, "FIGHTING"), players)}
        assert len(duels) == stack.inspect("tick")["runningDuels"] == 100
        for seen in pool.map(HttpPlayer.observe, players):
            assert {entity["id"] for entity in seen["entities"]} == ids_of(seen["duel"])

        shown = stack.spectator().updates[0]["duels"]
        assert len({duel["arena"] for duel in shown}) == ARENAS
        bystander = stack.player()
        for duel in shown[:ARENAS]:
            floor = duel["bounds"]
            stack.admin(
                "teleport", name=bystander.name, x=(floor["minX"] + floor["maxX"]) // 2, z=floor["minZ"] - 1
            )
            inside = {
                entity["id"]
                for entity in bystander.observe()["entities"]
                if floor["minX"] <= entity["x"] <= floor["maxX"]
                and floor["minZ"] <= entity["z"] <= floor["maxZ"]
            }
            assert inside == ids_of(duel)

        by_name = {player.name: player for player in players}
        list(pool.map(lambda duel: by_name[duel["fighters"][0]["name"]].do(forfeit={}), duels.values()))
    wait_until(lambda: stack.inspect("tick")["runningDuels"] == 0, "the duels to close")
    for duel in duels.values():
        assert stack.get(f"/v1/duels/{duel['id']}")["winner"] == duel["fighters"][1]["name"]
    stack.cli("audit")


def test_confirmed_challenges_wait_their_turn_in_a_full_world(new_stack):
    stack = new_stack(content=ENDLESS, env={"house_agents": 0, "max_fights": 1})
    pairs = [(stack.player(), stack.player()) for _ in range(3)]
    watcher = stack.spectator()
    for pair in pairs:
        challenge(*pair)
    for place, (first, _) in enumerate(pairs):
        in_phase(first, "FIGHTING")
        assert all(duel_of(later)["phase"] == "DUEL_PHASE_WAITING" for later, _ in pairs[place + 1 :])
        assert len(watcher.next()["duels"]) == 1
        first.do(forfeit={})
    assert stack.restarts("tick") == 0


def test_the_next_featured_duel_has_the_most_players_and_then_began_last(new_stack):
    stack = new_stack(content=ENDLESS, env={"house_duels": 0})
    pairs = [(stack.player(), stack.player()) for _ in range(3)]
    for pair in pairs:
        challenge(*pair)
    oldest, middle, newest = (in_phase(first, "FIGHTING")["id"] for first, _ in pairs)
    against_the_house = stack.player()
    against_the_house.do(joinQueue={})
    in_phase(against_the_house, "ANNOUNCEMENT")

    def featured():
        return stack.get("/v1/stream/state?delayTicks=0").get("duel", {}).get("id")

    assert featured() == oldest
    pairs[0][0].do(forfeit={})
    assert wait_until(lambda: (now := featured()) != oldest and now, "another duel") == newest
    pairs[2][0].do(forfeit={})
    assert wait_until(lambda: (now := featured()) != newest and now, "another duel") == middle
