"""The duel service's schedule, on the real stack."""

from support import wait_until


def running(stack):
    return stack.inspect("duel").get("duels", [])


def fight_by_plan(player, **wishes):
    player.do(setPlan={"plan": {"approach": "aggressive"}})
    player.do(joinQueue=wishes)


def result_of(player):
    return player.until(lambda update: update.get("duel", {}).get("reason"), "the result")["duel"]


def test_house_duels_fill_four_arenas_with_one_featured_and_outsiders_still_get_in(new_stack):
    stack = new_stack(tick_ms=30)
    wait_until(
        lambda: len(duels := running(stack)) == 4 and sum(d["featured"] for d in duels) == 1, "four duels"
    )
    assert stack.inspect("duel")["llm"] == []
    ada = stack.socket()
    fight_by_plan(ada, role="mage", model="my-model")
    own, house = sorted(result_of(ada)["fighters"], key=lambda fighter: fighter["house"])
    assert (own["name"], own["role"], own["model"]) == (ada.name, "mage", "my-model")
    assert (house["house"], house["model"]) == (True, "house-tactics")
    assert any(attack["attackerId"] == own["id"] for attack in ada.events("attack")), "the plan did not fight"
    assert sum(all(fighter["house"] for fighter in duel["fighters"]) for duel in running(stack)) <= 4


def test_queued_players_meet_each_other_and_the_queue_outlives_the_duel_service(new_stack):
    stack = new_stack(tick_ms=20, env={"house_duels": 0})
    ada, bob = stack.socket(), stack.socket()
    with stack.held_down("duel"):
        fight_by_plan(ada)
        fight_by_plan(bob)
    assert {fighter["name"] for fighter in result_of(ada)["fighters"]} == {ada.name, bob.name}


def test_house_agents_follow_published_content_and_their_names_are_reserved(new_stack):
    stack = new_stack(env={"house_duels": 0})

    def present():
        return {agent["name"] for agent in stack.inspect("duel")["agents"] if agent["present"]}

    wait_until(lambda: len(present()) == 12, "the house agents")
    refusal = stack.http("POST", "/v1/accounts", {"name": "vesper", "password": "a long password"})
    assert refusal.error["code"] == "name_taken"

    stack.account("Taken")
    text = "agents: [{id: pip, remove: true}, {id: one, name: Newcomer, bio: New.}, {id: two, name: Taken, bio: Late.}]"
    assert stack.admin("content", files=[{"path": "agents.yaml", "text": text}])["faults"] == []
    wait_until(lambda: "Newcomer" in present() and "Pip" not in present(), "the new agents")
    assert "Taken" not in present()
    assert "Taken stays away: a player has that name" in stack.up.output
