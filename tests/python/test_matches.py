"""Matches through the package, against the running stack of tests/system/test_python.py."""

import asyncio

import numpy as np
import pytest
from test_client import PASSWORD, kill, new_name, run

import tickstone
from tickstone.env import FEATURES, Duels
from tickstone.v1.command_pb2 import Attack, Command, Move


async def fight(match):
    async for state in match.turns():
        match.attack(state.opponent)
    return match.result


def test_many_matches_at_once_outlast_a_gateway():
    async def scene():
        async with tickstone.connect_matches(new_name(), PASSWORD) as matches:
            started = await asyncio.gather(*(matches.create("bot:house", kit_set="novice") for _ in range(5)))
            assert [each.id for each in await matches.list()] == sorted(match.id for match in started)
            kill("gateway")
            for result in await asyncio.gather(*map(fight, started)):
                assert result.reason in ("kill", "double_kill", "time_limit")
                assert len(result.fighters[0].nonce) == 32
            assert matches.reconnects == 1
            assert (await matches.resume(started[0].id)).over

    run(scene())


def test_an_invitation_and_commands_that_are_awaited():
    async def scene():
        names = new_name(), new_name()
        async with (
            tickstone.connect_matches(names[0], PASSWORD) as ada,
            tickstone.connect_matches(names[1], PASSWORD) as bob,
        ):
            declined, played = await ada.create(names[1]), await ada.create(names[1], turn_ms=60000)
            hers = [asyncio.create_task(fight(match)) for match in (declined, played)]
            assert [each.invitation for each in await bob.list()] == [True, True]
            await bob.decline(declined.id)
            his = await bob.accept(played.id, model="m")
            async for _ in his.turns():
                with pytest.raises(tickstone.RefusedError, match="unknown_item"):
                    await his.eat("no such food")
                assert (await his.end_turn(ticks=3)).tick == 4
                assert (await his.forfeit()).ok
            assert [result.reason for result in await asyncio.gather(*hers)] == ["cancelled", "forfeit"]
            with pytest.raises(tickstone.RefusedError, match="unknown_opponent"):
                await ada.create("bot:nobody")
        with pytest.raises(tickstone.ConnectionLostError, match="bad_token"):
            async with tickstone.connect_matches(token="wrong"):
                pass

    run(scene())


def script(side, turn, state):
    """Walks now and then, so that the fight depends on the tick in which each command runs."""
    if turn % 11 == 3 + side:
        return Command(move=Move(x=state.duel.bounds.min_x + turn % 7, z=state.duel.bounds.min_z + 2))
    return Command(attack=Attack(target=2 - side))


async def play_script(match, side):
    """The commands that were accepted, and the shares of both fighters' health that the side saw at each turn."""
    turns = []
    async for state in match.turns():
        command = script(side, match.turn, state)
        health = tuple(fighter.hp / fighter.max_hp for fighter in (state.me, state.opponent))
        outcome = match.send(command).outcome
        await match.end_turn()
        turns.append((command if outcome.result().ok else None, health))
    return turns


@pytest.mark.parametrize(
    ("opponent", "seed", "terms"),
    [
        ("house", 7, {}),
        ("house", 2**63 + 1, {"kit_set": "novice", "roles": ("mage", "melee")}),
        ("house", 5, {"kit_set": "pvp"}),
        ("house", 6, {"kit_set": "pvp"}),
        ("agent", 0, {"kit_set": "novice"}),
    ],
)
def test_the_training_environment_gives_the_same_fight_from_the_same_seed_and_turns(opponent, seed, terms):
    async def scene():
        names = new_name(), new_name()
        async with (
            tickstone.connect_matches(names[0], PASSWORD) as ada,
            tickstone.connect_matches(names[1], PASSWORD) as bob,
        ):
            sides = [await ada.create("bot:house" if opponent == "house" else names[1], seed=seed, **terms)]
            sides += [await bob.accept(sides[0].id)] if opponent == "agent" else []
            return await asyncio.gather(*map(play_script, sides, (0, 1))), sides[0].result

    played, result = run(scene())
    duels = Duels(1, opponent, **terms)
    duels.reset(seed)
    for turns in zip(*played, strict=True):
        assert not duels.ended[0]
        for side, (command, health) in enumerate(turns):
            seen = [duels.observations[side, FEATURES.index(name)] for name in ("health", "opponent_health")]
            assert seen == pytest.approx(health)
            if command:
                duels.command(side, command)
        duels.step(np.zeros(duels.agents, np.int64))
    assert duels.ended[0]
    assert duels.rewards[0] == {"": 0, result.fighters[0].name: 1}.get(result.winner, -1)
    assert len({health for _, health in played[0]}) > 1
