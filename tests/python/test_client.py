"""The client against a running stack. tests/system/test_python.py starts one, and sets TICKSTONE_URL."""

import asyncio
import json
import os
import secrets
import signal
from pathlib import Path
from urllib.request import Request, urlopen

import numpy as np
import pytest
from google.protobuf.json_format import Parse

import tickstone
from tickstone.commands import Commands
from tickstone.env import Duels, play_live
from tickstone.v1.command_pb2 import Command, Hello
from tickstone.v1.update_pb2 import Update

PASSWORD = "a long password"


def run(coroutine):
    return asyncio.run(asyncio.wait_for(coroutine, 90))


def new_name():
    return f"sdk{secrets.token_hex(4)}"


def kill(service):
    children = json.loads((Path(os.environ["TICKSTONE_DATA_DIR"]) / "up.json").read_text())["children"]
    os.kill(next(child["pid"] for child in children if child["name"] == service), signal.SIGKILL)


def test_every_command_has_a_method():
    actions = {field.name for field in Command.DESCRIPTOR.oneofs_by_name["action"].fields}
    assert actions - set(dir(Commands)) == {"hello"}


def test_an_account_is_changed_exported_and_erased(monkeypatch):
    def ask(*answers):
        typed = iter(answers)
        monkeypatch.setattr("tickstone.accounts.getpass", lambda _="": next(typed))
        return run(tickstone.ask_password(name))

    api, name, chosen = tickstone.Api(), new_name(), "a new password"
    with pytest.raises(tickstone.RefusedError, match="bad_credentials"):
        ask(PASSWORD, "mistyped")
    run(api.register(name, ask("forgotten", "forgotten")))
    secret = (Path(os.environ["TICKSTONE_DATA_DIR"]) / "secrets/operator-token").read_text().strip()
    once = api._fetch("/v1/admin/reset-password", {"name": name}, secret)["password"]
    assert ask(once, "short", "short", PASSWORD, "mistyped", PASSWORD, PASSWORD) == PASSWORD
    old = run(api.log_in(name, ask(PASSWORD)))
    token = run(api.change_password(old, PASSWORD, chosen))
    with pytest.raises(tickstone.RefusedError, match="bad_token"):
        run(api.export_account(old))
    assert run(api.export_account(token))["tables"]["accounts"][0]["name"] == name
    assert run(api.erase_account(token, "a new password"))
    with pytest.raises(tickstone.RefusedError, match="bad_credentials"):
        run(api.log_in(name, chosen))


def test_the_merged_state_is_the_servers_own():
    async def scene():
        token = await tickstone.Api().register(new_name(), PASSWORD)
        async with tickstone.connect(token=token) as agent:
            await agent.set_style("defensive")
            await agent.drop("shrimp", 1)
            await agent.move(2, 2)
            await agent.until(lambda state: not state.me.moving)
            await agent.until(lambda _: False, ticks=3)
            with urlopen(
                Request(agent.api.url + "/v1/me", headers={"Authorization": f"Bearer {token}"})
            ) as answer:
                whole = Parse(answer.read(), Update())
            assert agent.state.me == agent.state.update.self == whole.self
            assert (whole.self.x, whole.self.z) == (2, 2)
            assert agent.state.nearest(lambda entity: entity.content_id == "shrimp").quantity == 1

    run(scene())


def test_two_agents_trade():
    async def barter(agent, name, offered, wanted):
        await agent.trade(name)
        await agent.until(lambda state: state.trade is not None)
        await agent.set_offer(offered)
        async for state in agent.ticks():
            if state.trade is None:
                return state.count("coins"), state.count("shortbow")
            theirs = {stack.item: stack.quantity for stack in state.trade.other.items}
            if theirs == wanted and not state.trade.own.accepted:
                await agent.accept_trade(state.trade.revision)

    async def scene():
        ada, bob, coins, bow = new_name(), new_name(), {"coins": 20}, {"shortbow": 1}
        async with tickstone.connect(ada, PASSWORD) as first, tickstone.connect(bob, PASSWORD) as second:
            held = await asyncio.gather(barter(first, bob, coins, bow), barter(second, ada, bow, coins))
            assert held == [(5, 2), (45, 0)]

    run(scene())


def test_errors_name_their_cause():
    async def enter(*credentials, **options):
        async with tickstone.connect(*credentials, **options):
            pass

    async def scene():
        name = new_name()
        async with tickstone.connect(name, PASSWORD) as agent:
            with pytest.raises(tickstone.RefusedError, match=r"lobster.*unknown_item"):
                await agent.eat("lobstre")
            with pytest.raises(ValueError, match="no style 'agressive'; there are accurate, aggressive"):
                agent.set_style("agressive")
            with pytest.raises(ValueError, match="no approach 'bold'; there are balanced"):
                agent.set_plan("bold")
            with pytest.raises(TypeError, match="a target is an entity"):
                agent.attack("goblin")
            with pytest.raises(tickstone.RefusedError, match=r"is taken.*bad_credentials"):
                await enter(name, "another password")
            with pytest.raises(tickstone.ConnectionLostError, match="bad_token"):
                await enter(token="nonsense")
            await enter(name, PASSWORD)
            with pytest.raises(tickstone.ConnectionLostError, match="replaced"):
                await agent.until(lambda _: False)
        with pytest.raises(ValueError, match="needs a name"):
            await enter("", PASSWORD)
        with pytest.raises(
            tickstone.ConnectionLostError, match=r"cannot reach http://127\.0\.0\.1:1: .*refused"
        ):
            await enter(name, PASSWORD, url="http://127.0.0.1:1")

    run(scene())


@pytest.mark.parametrize(
    ("command", "code"),
    [
        (Command(), "bad_command"),
        (Command(hello=Hello()), "bad_command"),
        (Command(chat={"text": "a\0b"}), "bad_command"),
        (Command(chat={"text": "x" * 70_000}), "too_large"),
    ],
)
def test_a_command_that_the_gateway_refuses_is_answered(command, code):
    async def scene():
        async with tickstone.connect(new_name(), PASSWORD) as agent:
            with pytest.raises(tickstone.RefusedError, match=code):
                await agent.send(command)
            assert (await agent.stop()).ok

    run(scene())


def test_each_of_too_many_commands_is_answered():
    async def scene():
        async with tickstone.connect(new_name(), PASSWORD) as agent:
            outcomes = await asyncio.gather(*(agent.stop() for _ in range(600)), return_exceptions=True)
            codes = {getattr(outcome, "code", "ok") for outcome in outcomes}
            assert codes == {"ok", "too_many_commands", "rate_limited"}

    run(scene())


def test_a_command_runs_once_though_its_gateway_dies():
    async def scene():
        async with tickstone.connect(new_name(), PASSWORD) as agent:
            before = agent.state.count("coins")
            dropping = agent.drop("coins", 1)
            await asyncio.sleep(0.005)
            kill("gateway")
            await dropping
            await agent.until(lambda _: agent.reconnects)
            await agent.stop()
            assert agent.state.count("coins") == before - 1

    run(scene())


def test_a_duel_that_a_restart_undoes_is_queued_for_again():
    async def scene():
        async with tickstone.connect(new_name(), PASSWORD) as agent:
            duels = []
            async for state in agent.duel():
                if state.duel.id not in duels:
                    duels.append(state.duel.id)
                    kill("tick") if len(duels) == 1 else agent.forfeit()
            assert (len(duels), agent.result.id, agent.result.reason) == (2, duels[1], "forfeit")

    run(scene())


@pytest.mark.parametrize(("kit_set", "role"), [("novice", "ranged"), ("veteran", "mage")])
def test_the_environment_repeats_a_live_fight_and_its_observations(kit_set, role):
    random = np.random.default_rng(1)
    seen = {}

    async def scene():
        async with tickstone.connect(new_name(), PASSWORD) as agent:

            def policy(observation, mask):
                seen[agent.state.duel.fight_ticks] = (observation, mask)
                return 1 if random.random() < 0.5 else random.choice(np.flatnonzero(mask))

            result = await play_live(agent, policy, role, kit_set)
            return agent.state.me.name, await agent.api.replay(result.id)

    name, replay = run(scene())
    names = [fighter.name for fighter in replay.duel.fighters]
    side = names.index(name)
    assert replay.duel.fighters[side].nonce
    duels = Duels(1, "agent")
    duels.reset(replay=replay)
    for tick, frame in enumerate(replay.frames[1:]):
        if tick in seen:
            assert np.array_equal(duels.observations[side], seen[tick][0]), f"tick {tick}"
            assert np.array_equal(duels.masks[side], seen[tick][1]), f"tick {tick}"
        assert not duels.ended.any()
        for given in frame.commands:
            duels.command(given.fighter, given.command)
        duels.step([0, 0])
    assert len(seen) > 5
    assert duels.ended.all()
    assert [names[row] for row in np.flatnonzero(duels.rewards > 0)] == [replay.duel.winner][
        : bool(replay.duel.winner)
    ]
