"""The training environments, from the installed package."""

import copy
import hashlib
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test, parallel_seed_test

from tickstone.env import ACTIONS, FEATURES, DuelEnv, DuelParallelEnv, Duels, DuelVectorEnv, v2
from tickstone.v1.command_pb2 import Command, Eat, Forfeit

pytestmark = pytest.mark.filterwarnings("error")


def course(env, seed, steps=300):
    frames = [env.reset(seed=seed)[0]]
    frames += [env.step(env.sample_legal_actions())[0] for _ in range(steps)]
    return np.stack(frames)


def test_pettingzoo_accepts_the_parallel_environment():
    parallel_api_test(DuelParallelEnv(), num_cycles=1000)
    parallel_seed_test(DuelParallelEnv)


@pytest.mark.parametrize("opponent", ["house", "random"])
def test_gymnasium_accepts_the_single_environment(opponent):
    check_env(gymnasium.make("tickstone/Duel-v0", opponent=opponent, render_mode=None).unwrapped)


def test_the_vector_environment_works_under_gymnasiums_wrappers():
    env = gymnasium.wrappers.vector.RecordEpisodeStatistics(gymnasium.make_vec("tickstone/Duel-v0", 8))
    env.reset(seed=1)
    for _ in range(500):
        observations, *_ = env.step(env.unwrapped.sample_legal_actions())
        assert observations in env.observation_space
    assert env.episode_count >= 8
    assert set(env.return_queue) <= {-1, 0, 1}


def test_a_vector_duel_is_the_single_one():
    many, one = DuelVectorEnv(3), DuelEnv()
    assert np.array_equal(many.reset(seed=5)[0][0], one.reset(seed=5)[0])
    for _ in range(30):
        actions = many.sample_legal_actions()
        assert np.array_equal(many.step(actions)[0][0], one.step(actions[0])[0])


def test_a_seed_decides_the_duels():
    env = DuelVectorEnv(4, "random")
    assert np.array_equal(course(env, 7), course(DuelVectorEnv(4, "random"), 7))
    assert not np.array_equal(course(env, 7), course(env, 8))


@pytest.mark.parametrize(
    ("opponent", "digest"),
    [("agent", "66151f0d6f7b6491"), ("random", "6e78a4988c048207"), ("house", "eba5c5466baebccd")],
)
def test_a_seed_gives_the_duels_that_it_gave_in_release_0_1_0(opponent, digest):
    duels, seen = Duels(16, opponent, threads=2), hashlib.sha256()
    duels.reset(7)
    for _ in range(600):
        duels.step(duels.sample())
        for array in (duels.observations, duels.masks, duels.rewards, duels.ended):
            seen.update(array)
    assert seen.hexdigest().startswith(digest)


@pytest.mark.parametrize(("opponent", "restarted"), [("house", [2]), ("agent", [2, 3])])
@pytest.mark.parametrize("seed", [None, 9])
def test_a_reset_mask_restarts_only_the_duels_of_its_rows(opponent, restarted, seed):
    env, untouched = DuelVectorEnv(6, opponent), DuelVectorEnv(6, opponent)
    course(env, 1, 5), course(untouched, 1, 5)
    observations, _ = env.reset(seed=seed, options={"reset_mask": np.arange(6) == 2})
    assert np.flatnonzero(observations[:, FEATURES.index("time")] == 0).tolist() == restarted
    for _ in range(200):
        actions = untouched.sample_legal_actions()
        ours, theirs = (np.delete(each.step(actions)[0], restarted, 0) for each in (env, untouched))
        assert np.array_equal(ours, theirs)


@pytest.mark.parametrize("kit_set", ["novice", "veteran"])
def test_the_game_accepts_every_action_in_the_mask_and_rewards_sum_to_zero(kit_set):
    duels = Duels(64, "agent", kit_set)
    duels.reset(3)
    taken, decided = set(), 0
    for _ in range(1000):
        actions = duels.sample()
        assert duels.masks[np.arange(duels.agents), actions].all()
        taken.update(actions)
        duels.step(actions)
        assert np.array_equal(duels.rewards[0::2], -duels.rewards[1::2])
        assert not duels.rewards[~duels.ended].any()
        decided += np.count_nonzero(duels.rewards)
    assert duels.refused == 0
    assert decided > 100
    assert kit_set == "novice" or taken == set(range(len(ACTIONS)))


def test_an_action_outside_the_mask_does_nothing():
    duels = Duels(1, "agent", "novice", ("melee", "melee"))
    rapid = ACTIONS.index("style_rapid")
    assert not duels.masks[0, rapid]
    duels.step([rapid, 0])
    assert duels.refused == 1
    assert duels.observations[0, FEATURES.index("style_rapid")] == 0


def test_any_command_can_be_given():
    duels = Duels(1, "agent", "novice")
    with pytest.raises(ValueError, match="no_item"):
        duels.command(0, Command(eat=Eat(item="shark")))
    duels.command(1, Command(forfeit=Forfeit()))
    duels.step([0, 0])
    assert duels.rewards.tolist() == [1, -1]


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_has_duels_of_its_own(clone):
    env = DuelVectorEnv(2, "random", kit_set="veteran")
    twin, expected = clone(env), course(env, 7, 20)
    del env
    assert np.array_equal(course(twin, 7, 20), expected)


def test_the_limit_on_duels():
    # So many would take over 30 GB. The count is checked first, and the kit set before any duel is made.
    with pytest.raises(ValueError, match="no kit set"):
        Duels(1_048_576, kit_set="gold")
    with pytest.raises(ValueError, match="from 1 to 1048576"):
        Duels(1_048_577, kit_set="gold")


@pytest.mark.parametrize("given", [str, lambda folder: [folder]])
def test_content_can_be_laid_over(tmp_path, given):
    (tmp_path / "rules.yaml").write_text("duels: {limitTicks: 3}")
    duels = Duels(1, "agent", content=given(tmp_path))
    for ended in (False, False, True, False):
        duels.step([0, 0])
        assert duels.ended.all() == ended


def test_lenient_content_loads_and_warns_of_what_it_skips(tmp_path):
    (tmp_path / "rules.yaml").write_text("duels: {limitTicks: 2}")
    Duels(1, content=tmp_path, lenient=True)
    (tmp_path / "items.yaml").write_text("- {id: hat, name: Hat, sparkle: 3}")
    with pytest.raises(ValueError, match="sparkle: unknown key"):
        Duels(1, content=tmp_path)
    with pytest.warns(UserWarning, match="sparkle"):
        duels = Duels(1, "agent", content=tmp_path, lenient=True)
    for ended in (False, True):
        duels.step([0, 0])
        assert duels.ended.all() == ended


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: Duels(0), "from 1 to"),
        (lambda: Duels(1, "nobody"), "house, random or agent"),
        (lambda: Duels(1, kit_set="gold"), "no kit set 'gold'; it has: novice pvp veteran"),
        (lambda: Duels(1, roles=("melee", "bard")), "no role 'bard'; it has: .*mage"),
        (lambda: Duels(1, content=["/no/such/folder"]), "/no/such/folder"),
        (lambda: Duels(2).step([0]), "expected 2 actions"),
        (lambda: Duels(1).step([-1]), "from 0 to 23"),
        (lambda: Duels(1).step([24]), "from 0 to 23"),
        (lambda: Duels(1).step([1.7]), "must be integers"),
        (lambda: Duels(1, roles="melee"), "must be a pair"),
        (lambda: (env := DuelParallelEnv(), env.reset(), env.step({"fighter0": 1})), "not 'fighter0'"),
        (lambda: DuelVectorEnv(3, "agent"), "even number"),
        (lambda: DuelVectorEnv(2).reset(options={"reset_mask": [0, 1]}), "must be 2 booleans"),
    ],
)
def test_bad_input_is_named(attempt, message):
    with pytest.raises(ValueError, match=message):
        attempt()


@pytest.mark.parametrize("kind", [Duels, DuelVectorEnv, v2.Duels, v2.DuelVectorEnv])
def test_an_opponent_in_the_place_of_a_count_is_named(kind):
    with pytest.raises(TypeError, match="must be an integer, not 'house'"):
        kind("house")
