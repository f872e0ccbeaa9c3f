"""The tournament command: its schedule, its files, and resuming."""

import json
import os
import signal
from collections import Counter
from html.parser import HTMLParser

import pytest
from tournaments import BRAWLER, EATER, Folder, is_running, wait_until

from tickstone.v1.replay_pb2 import Replay

DICER = """
import random
seen = []
def agent(state):
    seen.append(state.tick)
    if random.random() < 0.3 or len(seen) % 7 == 0:
        return [{"stop": {}}]
    return [{"attack": {"target": state.opponent.id}}]
"""
#: It hangs, with a child, for as long as the file "hold" is there.
HOLDER = """
import os, subprocess, time
def agent(state):
    if os.path.exists("hold"):
        child = subprocess.Popen(["sleep", "200"])
        with open("pids.part", "w") as file:
            file.write(f"{os.getpid()} {os.getppid()} {child.pid}")
        os.rename("pids.part", "pids")
        time.sleep(200)
    return {"commands": [{"attack": {"target": state.opponent.id}}], "ticks": 20}
"""


@pytest.fixture
def out(tmp_path):
    return Folder(tmp_path / "out")


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.text = Counter(), [], ""
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        self.tags[tag] += 1
        self.links += [value for name, value in attributes if name in ("href", "src")]

    def handle_data(self, data):
        self.text += data


def test_a_round_shares_its_kits_and_the_files_agree(out):
    entrants = ["bot:ladder1", "bot:ladder4", "bot:ladder4"]
    out.run(*entrants, "--json", "--seed", 5, duels=5, kit_set="pvp")
    summary, rows = out.summary, out.rows
    assert json.loads(out.stdout) == summary
    assert "15 of 15 duels" in out.stderr
    assert [each["name"] for each in summary["entrants"]][2] == "bot:ladder1"
    closed = [each["rating"] for each in summary["entrants"] if not each["openBelow"] | each["openAbove"]]
    assert sum(closed) / len(closed) == pytest.approx(1500, abs=0.1)
    assert all(each["low"] < each["rating"] < each["high"] for each in summary["entrants"])
    assert summary["pairs"][2]["b"] == "bot:ladder4 #2"
    assert len({row["seed"] for row in rows}) == 9
    for pair in summary["pairs"]:
        own = [row for row in rows if (row["a"], row["b"]) == (pair["a"], pair["b"])]
        assert (pair["duels"], pair["score"]) == (5, sum(float(row["score"]) for row in own) / 5)
        for one, other in (own[0:2], own[2:4]):
            assert (one["seed"], one["aKit"], one["bKit"]) == (other["seed"], other["bKit"], other["aKit"])
            assert {one["first"], other["first"]} == {"a", "b"}
    twins = [float(row["score"]) for row in rows if row["a"] == "bot:ladder4"]
    assert twins[0] + twins[1] == twins[2] + twins[3] == 1
    for row in rows:
        duel = Replay.FromString((out.path / row["replay"]).read_bytes()).duel
        assert (duel.seed, duel.reason, duel.fight_ticks) == (
            int(row["seed"]),
            row["reason"],
            int(row["ticks"]),
        )
        assert float(row["luck"]) * float(row["luckDeviations"]) >= 0
    links = Page(out.path / "report.html").links
    assert {row["replay"] for row in rows} <= set(links)
    assert all((out.path / link).is_file() for link in links)


def test_workers_and_extending_change_nothing(out, tmp_path):
    entrants = [f"py:{out.file('dicer.py', DICER)}", BRAWLER]
    out.run(*entrants, duels=4, workers=2)
    assert [each["failedTurns"] for each in out.summary["entrants"]] == [0, 0]
    other = Folder(tmp_path / "other").run(*entrants, duels=1)
    assert "Resuming: 1 of 4" in other.run(*entrants, duels=4).stderr
    assert (other.results, other.journalled) == (out.results, 4)


def test_without_a_seed_each_folder_draws_its_own_and_keeps_it(out, tmp_path):
    entrants = ["bot:house", "bot:random"]
    before = out.run(*entrants, duels=1, seed=None).results
    other = Folder(tmp_path / "other").run(*entrants, duels=1, seed=None)
    assert other.rows[0]["seed"] != out.rows[0]["seed"]
    assert out.run(*entrants, duels=1, seed=None).results == before
    assert out.run(*entrants, duels=1, seed=out.summary["seed"]).results == before


def test_it_resumes_after_ctrl_c_and_kill_and_leaves_no_process(out, tmp_path):
    arguments = ["bot:house", "bot:random", f"py:{out.file('holder.py', HOLDER)}", "--turn-ms", 200_000]
    whole = Folder(tmp_path / "whole").run(*arguments)
    hold = out.file("hold", "")
    for number, status in ((signal.SIGINT, 130), (signal.SIGKILL, -9)):
        process = out.start(*arguments)
        wait_until((tmp_path / "pids").exists)
        pids = (tmp_path / "pids").read_text().split()
        (tmp_path / "pids").unlink()
        if number == signal.SIGINT:
            assert "another tournament is running" in out.run(*arguments, status=2).stderr
        os.killpg(process.pid, number)
        out.finish(process, status)
        wait_until(lambda pids=pids: not any(map(is_running, pids)))
        assert (out.journalled, out.summary["stopped"]) == (2, "interrupted")
        assert out.entrant(arguments[2])["rating"] is None
    hold.unlink()
    journal = out.path / "journal.jsonl"
    journal.write_bytes(journal.read_bytes()[:-40])
    assert "Resuming: 1 of 6" in out.run(*arguments).stderr
    assert out.results == whole.results


def test_a_full_disk_is_named_and_loses_nothing(out, tmp_path):
    entrants = ["bot:house", "bot:random"]
    (out.path / "replays").mkdir(parents=True)
    (out.path / "replays/.000003.pb.part").symlink_to("/dev/full")
    assert "000003.pb: No space left on device" in out.run(*entrants, duels=4, status=1).stderr
    assert (out.journalled, out.summary["stopped"]) == (2, "error")
    assert sorted(os.listdir(out.path / "replays")) == ["000001.pb", "000002.pb"]
    assert out.run(*entrants, duels=4).results == Folder(tmp_path / "whole").run(*entrants, duels=4).results


def test_a_server_gives_the_same_results(out, tmp_path):
    entrants = ["bot:champion", "bot:random", f"py:{out.file('dicer.py', DICER)}"]
    url = os.environ["TICKSTONE_URL"]
    out.run(*entrants, "--url", url, duels=1, kit_set="pvp")
    here = Folder(tmp_path / "here").run(*entrants, duels=1, kit_set="pvp")
    assert [row | {"matchId": ""} for row in out.rows] == here.rows
    assert out.summary == here.summary
    journal = out.path / "journal.jsonl"
    journal.write_text(journal.read_text().replace("on a server of ", "on a server of 0.0.1 or "))
    assert "was begun with" in out.refusal(*entrants, "--url", url, duels=1, kit_set="pvp")
    assert f"{url}/replay?duel={out.rows[0]['matchId']}" in Page(out.path / "report.html").links


def test_a_folder_keeps_to_its_own_tournament(out, monkeypatch):
    agent = out.file("agent.py", "def agent(state): return {'ticks': 500}")
    same = ["--duels", "2", "--kit-set", "novice", f"py:{agent}", "bot:house"]
    before = out.run(*same).results
    assert "--seed: 1 there, 2 now" in out.refusal(*same, "--seed", "2")
    assert '--kit-set: "novice" there, "pvp" now' in out.refusal(*same, "--kit-set", "pvp")
    assert "(entrants: " in out.refusal(*same, "bot:random")
    assert "--duels can only be raised" in out.refusal(*same, "--duels", "1")
    journal = out.path / "journal.jsonl"
    lines = journal.read_text().splitlines(keepends=True)
    journal.write_text(lines[0] + "{damaged\n" + lines[2])
    assert "line 2 of" in out.refusal(*same)
    journal.write_text(lines[0] + lines[2])
    with monkeypatch.context() as upgraded:
        upgraded.setattr("tickstone.tournament.identity.version", lambda _: "99.0.0")
        assert "but this is tickstone 99.0.0 (fight engine" in out.refusal(*same)
    with monkeypatch.context() as upgraded:
        upgraded.setattr("tickstone.native.library.env_match_engine_version", lambda: 99)
        assert "(fight engine 99), whose rules" in out.refusal(*same)
    assert out.run(*same).results == before
    agent.write_text("def agent(state): return None")
    assert "the version of py:" in out.refusal(*same)
    journal.unlink()
    assert "no journal.jsonl" in out.refusal(*same)
    assert out.results == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "2 to 64 entrants, not 1"),
        (["bot:nobody"], "bot:ladder6"),
        (["house"], "an entrant is bot:NAME"),
        (["py:missing.py"], "there is no file missing.py"),
        (["exec:no-such-program x"], "no-such-program is not a program"),
        (["exec:sh -c 'open"], "No closing quotation"),
        (["exec:true \udcff"], "must be UTF-8"),
        (["llm:unset"], "TICKSTONE_LLM_UNSET_URL"),
        (["bot:random", "--kit-set", "naked"], "novice"),
        (["bot:random", "--anchor", "bot:ladder1"], "--anchor must be one of"),
        (["bot:random", "bot:ladder1", "--duels", "400000"], "the limit is 1,000,000"),
        (["bot:random", "--url", "localhost:1"], "URL must be"),
        (["bot:random", "--content", "/no/such/folder"], "the content does not load"),
    ],
)
def test_a_mistake_is_named_before_anything_is_written(out, arguments, message):
    assert message in out.refusal("bot:house", *arguments)
    assert not out.path.exists()


def test_names_and_answers_stay_text(out):
    script = out.file("noise.sh", r"""while read -r _; do printf '</td><script>x</script>\033[2J\n'; done""")
    name = f"exec:sh {script} '<img src=x>;=1+1,\"\n../../up\x1b[2J'"
    out.run(name, EATER)
    page = Page(out.path / "report.html")
    assert (page.tags["script"], page.tags["img"]) == (0, 0)
    assert "<img src=x>" in page.text
    assert "</td><script>x</script>" in page.text
    assert all((out.path / link).is_file() for link in page.links)
    assert "\x1b" not in out.stdout + out.stderr
    assert out.entrant(name)["losses"] == 2
    assert {row["a"] for row in out.rows} == {name.replace(";=", ";'=")}
    assert {path.name for path in out.path.parent.iterdir()} == {"out", "noise.sh"}
