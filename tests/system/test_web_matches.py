"""Watching a match in the browser."""

from support.matches import MatchPlayer

pytest_plugins = ["browser"]


def test_a_visitor_watches_a_match_turn_by_turn(new_stack, visit):
    stack = new_stack(env={"house_agents": 0})
    ada = MatchPlayer(stack)
    match = ada.start(kitSet="novice", label="<u>run</u>")
    visitor = visit(stack).open("/match")
    visitor.sees(f"{ada.name} against bot:house", "#running")
    visitor.sees("<u>run</u> · turn 0", "#terms")
    visitor.sees(ada.name, "#scoreboard")
    ada.turn(match, 0, [{"chat": {"text": "<u>hello</u>"}}]).ok()
    visitor.sees("<u>hello</u>", "#commentary")
    ada.turn(match, 1, [{"forfeit": {}}]).ok()
    visitor.sees("bot:house wins", "#herald")
    assert visitor.page.get_by_text("Watch the replay").get_attribute("href") == f"/replay?duel={match}"

    visitor.open(f"/match?id={match + 1}").sees("No match has the id")
    visitor.excuse("status of 404")
    visitor.open("/play?opponent=bot:house").sees("Fight bot:house", "#gate")


def test_a_person_fights_the_champion(new_stack, visit):
    stack = new_stack(tick_ms=20, env={"house_agents": 0})
    visitor = visit(stack).open("/match")
    visitor.page.evaluate("token => localStorage.setItem('tickstone.token', token)", MatchPlayer(stack).token)
    visitor.page.get_by_text("Fight the champion").click()
    visitor.sees("bot:champion", "#scoreboard")

    def running():
        return [match["id"] for match in stack.get("/v1/stream/matches")["matches"]]

    (first,) = running()
    visitor.page.reload()
    visitor.sees("bot:champion", "#scoreboard")
    assert running() == [first], "a reload takes up the same match"

    visitor.page.keyboard.press("c")
    visitor.sees("bot:champion wins", "#herald")
    commands = stack.get(f"/v1/duels/{first}/replay")["frames"][1]["commands"]
    assert "protect_from_magic" in str([given for given in commands if given["fighter"] == 0])

    visitor.press("Again")
    visitor.page.locator("#forfeit").wait_for()
    assert running() not in ([], [first])
