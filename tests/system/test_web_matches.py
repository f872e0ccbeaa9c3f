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
