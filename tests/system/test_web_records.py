"""The pages that show leaderboards, records and the queue."""

from support import wait_until
from support.matches import MatchPlayer, attack

pytest_plugins = ["browser"]

MARKUP = "<u>claimed</u>"


def test_pages_rank_verified_models_and_show_claims_records_and_the_queue(new_stack, visit):
    rules = {"duels": {"announcementTicks": 2000}}
    content = {"rules.json": rules, "game.json": {"name": "Barrowdeep"}}
    stack = new_stack(tick_ms=100, content=content, env={"house_agents": 0, "max_fights": 7})
    ada, bob = MatchPlayer(stack, "ada"), MatchPlayer(stack, "bob")
    stack.admin("vouch", name="ada", model="vouched")
    expired = ada.start(kitSet="novice", model="vouched")
    claimed = bob.start(kitSet="veteran", model=MARKUP, label="run-1")
    for player, match in ((ada, expired), (bob, claimed)):
        player.turn(match, 0, attack(player.observe(match).ok()), ticks=475).ok()

    viewer = visit(stack).open("/leaderboard")
    viewer.sees("Barrowdeep", ".brand")
    viewer.sees("vouched", "#verified")
    viewer.sees(MARKUP, "#claims")
    viewer.page.select_option("#kitSet", "veteran")
    viewer.sees("None on this board yet", "#verified")
    assert viewer.page.locator("#agents td a").all_inner_texts() == ["bob"]

    viewer.page.locator("#claims a").click()
    viewer.sees("Match · Veteran · Lockstep · run-1", "#bouts")
    assert viewer.page.locator(".bout").count() == 1
    assert stack.http("GET", viewer.page.get_attribute("#csv", "href")).text.count("\n") == 2
    viewer.page.locator(".bout").click()
    viewer.sees(f"bob claims to have run {MARKUP}", "#conduct")
    viewer.sees("Own decisions", "#conduct")

    stack.sql("DELETE FROM replays WHERE duel = %s", [expired])
    viewer.open(f"/replay?duel={expired}").sees("ada ran vouched", "#unplayable")
    viewer.excuse("404")

    for _ in range(15):
        stack.player().do(joinQueue={})
    wait_until(lambda: stack.get("/v1/duels/running")["running"] == 7, "seven duels")
    shown = {duel["id"] for duel in stack.spectator().updates[0]["duels"]}
    (unseen,) = {duel["id"] for duel in stack.get("/v1/duels/running")["duels"]} - shown
    viewer.open("/replay").page.locator(f"#running a[href='/?duel={unseen}']").click()
    viewer.sees(f"Duel {unseen}", "#scoreboard")
    viewer.tab("Models")
    assert viewer.page.locator("#leaderboard tbody td:first-child").all_inner_texts() == ["1", "claim"]

    viewer.register()
    viewer.tab("Combat")
    viewer.press("Queue for a duel")
    viewer.sees("Place 2 in the duel queue", "#place")
