"""The operator's commands, against a local stack and, as inside compose, through a gateway's URL."""

import json
import socket
import threading

import pytest
from support import BIN, HttpPlayer, Program, Refused, cli, quantity_of, unique_name, wait_until


@pytest.fixture(params=["local", "remote"])
def run(request, stack, tmp_path):
    remote = {"data_dir": tmp_path, "url": stack.urls[1], "operator_token": stack.operator_token}
    return lambda *words, **options: stack.cli(
        *words, env=remote if request.param == "remote" else {}, **options
    )


def test_actions_change_a_player_and_are_logged(stack, run):
    name = unique_name()
    player = HttpPlayer(stack.url, name, run("admin", "account", name).stdout.removesuffix("\n"))
    assert name in run("admin", "account", name, status=1).stderr
    coins = quantity_of(player.me["inventory"], "coins")

    done = json.loads(run("admin", "give", name, "coins", 250, "--json").stdout)
    assert player.observe()["durableTick"] >= done["tick"]
    run("admin", "level", name, "hitpoints", 40)
    run("admin", "teleport", name, -3, -4)
    healthy = player.me["hp"]
    run("admin", "damage", name, 5)
    me = player.me
    assert (quantity_of(me["inventory"], "coins"), me["maxHp"], me["x"], me["z"]) == (coins + 250, 40, -3, -4)
    assert me["hp"] < healthy
    assert (
        len(json.loads(run("admin", "log", "--player", name, "--limit=500", "--json").stdout)["events"]) >= 4
    )
    assert "lobster" in run("admin", "give", name, "lobstr", status=1).stderr


def test_mute_kick_ban_and_revoke(stack):
    player = stack.socket()

    def refusal():
        try:
            player.do(chat={"text": "hello"})
        except Refused as refused:
            return refused.code
        return None

    stack.cli("admin", "mute", player.name, "spam")
    wait_until(lambda: refusal() == "muted")
    stack.cli("admin", "unmute", player.name)
    wait_until(lambda: refusal() is None)
    stack.cli("admin", "kick", player.name)
    player.wait_closed()

    def status():
        return stack.http("GET", "/v1/me", token=player.token).status

    stack.cli("admin", "ban", player.name, "cheating")
    wait_until(lambda: status() == 403)
    stack.cli("admin", "unban", player.name)
    player.token = stack.cli("admin", "account", "--reuse", player.name).stdout.strip()
    wait_until(lambda: status() == 200)
    stack.cli("admin", "revoke", player.name)
    wait_until(lambda: status() == 401)


def test_objects_are_placed_and_removed(stack):
    player = stack.socket()
    # No NPC strolls here, or it could be standing on the tile.
    stack.admin("teleport", name=player.name, x=1, z=-24)
    tree = int(stack.cli("admin", "place", "tree_normal", 4, -24).stdout)
    wait_until(lambda: tree in player.entities)
    stack.cli("admin", "deplete", tree)
    wait_until(lambda: player.entities[tree]["depleted"])
    stack.cli("admin", "remove", tree)
    wait_until(lambda: tree not in player.entities)


def test_inspect_shows_services_and_things(stack, run):
    for role in ["tick", "world", "store", "duel", "gateway"]:
        assert json.loads(run("inspect", role).stdout)["service"]["role"] == role
    assert json.loads(run("inspect", "gateway-0").stdout)["service"]["pid"] == stack.pid("gateway-0")
    player = stack.player()
    assert player.name in run("inspect", "player", player.name).stdout
    assert json.loads(run("inspect", "zone", 0, -8).stdout)

    def shows_the_featured_duel():
        duel = stack.get("/v1/stream/state").get("duel")
        return duel and duel["fighters"][0]["name"] in run("inspect", "duel", duel["id"], status=None).stdout

    wait_until(shows_the_featured_duel)
    assert "no player" in run("inspect", "player", "nobody", status=1).stderr
    assert "tick-1" in run("inspect", "tock", status=1).stderr


def test_top_shows_each_services_figures(stack, run):
    stack.player()
    rows = {row["instance"]: row for row in json.loads(run("top", "--json").stdout)["services"]}
    assert rows["tick-1"]["players"] >= 1
    assert rows["tick-1"]["npcs"] > 0
    assert rows["store"]["busPerSecond"] > 0
    assert "WebSockets" in run("top").stdout


def test_tail_prints_only_what_the_filters_let_through(stack, tmp_path):
    ada, bob = stack.player(), stack.player()
    command = [BIN / "tickstone", "tail", "--player", ada.name, "--kind", "chat", "--count", 1]
    tail = Program(command, tmp_path / "tail.log", {"data_dir": stack.data_dir})
    tail.wait_for_output("Following")
    bob.do(chat={"text": "not this"})
    ada.do(move={"x": 2, "z": 2})
    ada.do(chat={"text": "but this"})
    assert tail.wait() == 0
    (line,) = tail.output.splitlines()[1:]
    assert f"entity={ada.name}#" in line
    assert 'text="but this"' in line
    assert "chat" in stack.cli("tail", "--kind", "chatt", status=1).stderr


def test_nothing_works_without_the_operators_token(stack, tmp_path):
    player = stack.player()
    for words in [["status"], ["inspect", "tick"], ["tail"], ["admin", "give", player.name, "coins"]]:
        assert (
            "operator"
            in cli(*words, "--url", stack.url, env={"operator_token": player.token}, status=1).stderr
        )
    assert "TICKSTONE_OPERATOR_TOKEN" in cli("status", "--url", stack.url, cwd=tmp_path, status=1).stderr


def test_a_flag_for_the_folder_beats_a_variable_for_the_url(stack):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        elsewhere = {"url": f"http://127.0.0.1:{closed.getsockname()[1]}"}
        assert "ready" in cli("status", "--data-dir", stack.data_dir, env=elsewhere).stdout
        assert "no answer" in stack.cli("status", env=elsewhere, status=1).stderr
    assert "such as http://" in stack.cli("status", "--url", "localhost:7380", status=2).stderr
    assert cli("health", stack.url + "/").stdout == "ready\n"


def test_the_token_in_the_working_folder_goes_only_to_its_own_stack(stack, tmp_path):
    (tmp_path / ".tickstone").symlink_to(stack.data_dir)
    cli("status", "--url", stack.urls[1], cwd=tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as other:
        elsewhere = {"url": f"http://127.0.0.1:{other.getsockname()[1]}"}
        assert "--secrets-dir" in cli("status", env=elsewhere, cwd=tmp_path, status=1).stderr
        other.setblocking(False)
        with pytest.raises(BlockingIOError):
            other.accept()


def test_an_action_whose_answer_is_lost_may_have_been_done(stack):
    def hang_up(server):
        with server.accept()[0] as connection:
            connection.recv(65536)

    with socket.create_server(("127.0.0.1", 0)) as server:
        words = ["admin", "give", "ada", "coins", "--url", f"http://127.0.0.1:{server.getsockname()[1]}"]
        threading.Thread(target=hang_up, args=[server], daemon=True).start()
        assert "may have been done" in stack.cli(*words, status=1).stderr
    assert "may have been done" not in stack.cli(*words, status=1).stderr


def test_no_text_steers_the_terminal(stack, tmp_path):
    text = "a\x1b[2J\x9b2Jb"
    (tmp_path / f"{text}.glb").write_text("no model")
    (tmp_path / "rules.json").write_text(json.dumps({text: 1}))
    (tmp_path / "empty").mkdir()
    (tmp_path / "empty/rules.yaml").write_text("duels: {limitTicks: 474}")
    stack.cli("content", "publish", tmp_path / "empty", "--note", f"{text}\tc")
    assert "a?[2J?2Jb?c" in stack.cli("content", "versions").stdout
    stack.cli("content", "rollback")
    for words, options in [
        (["bounds", tmp_path], {}),
        (["content", "check", tmp_path], {}),
        (["content", "publish", tmp_path], {}),
        (["arena", "--content", tmp_path], {}),
        (["inspect", text], {}),
        (["calc"], {"input": json.dumps({text: 1})}),
    ]:
        done = stack.cli(*words, status=1, **options)
        assert "a?[2J?2Jb" in (done.stdout if "check" in words else done.stderr), words


def test_one_id_follows_a_request_through_the_logs(new_stack):
    stack = new_stack(env={"log_level": "debug", "house_agents": 0})
    entered = f"{stack.player().name} enters"
    (trace,) = {line["trace"] for line in stack.logs(service="tick-1") if entered in line["message"]}
    wait_until(
        lambda: {line["service"] for line in stack.logs(trace=trace)} == {"gateway-0", "tick-1", "store"}
    )


def test_one_id_follows_a_command_to_its_commit_and_its_duel(new_stack):
    stack = new_stack(env={"log_level": "debug", "house_duels": 0})
    token, trace = stack.player().token, "0123456789abcdef"
    stack.http("POST", "/v1/me/commands", {"joinQueue": {}}, token=token, headers={"X-Trace-Id": trace}).ok()
    for service, words in [("store", "is committed"), ("duel-1", "is paired"), ("tick-1", "starting duel")]:
        wait_until(
            lambda s=service, w=words: any(
                w in line["message"] for line in stack.logs(service=s, trace=trace)
            ),
            words,
        )


def test_a_maintenance_stop_lets_the_running_duel_finish(new_stack):
    stack = new_stack(tick_ms=20)
    stack.cli("admin", "maintenance", "on")
    assert stack.http("GET", "/v1/me", token=stack.account("late")).status == 503
    stack.cli("admin", "maintenance", "off")

    def fight():
        duel = stack.get("/v1/stream/state").get("duel")
        return duel and duel["phase"] == "DUEL_PHASE_FIGHTING" and duel

    duel = wait_until(fight, "a fight")
    assert "Saved and stopped" in stack.cli("admin", "maintenance", "stop").stderr
    assert stack.up.wait() == 0
    assert stack.start().get(f"/v1/duels/{duel['id']}")["reason"] not in ("", "cancelled")
