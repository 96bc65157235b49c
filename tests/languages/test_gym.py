"""nadir.gym."""

import os
import unittest
import warnings

import gymnasium
import numpy as np
from gymnasium.utils.env_checker import check_env

import nadir
from nadir.gym import LevelEnv

PROJECT = os.environ["PROJECT"]


class Gym(unittest.TestCase):
    def test_gymnasiums_checker_passes_with_no_warning(self):
        for level, options in (
            ("race", {}),
            ("gym", {"actions": ["move_x", "move_y"], "buttons": ["jump"]}),
            ("main", {"project": PROJECT}),
            ("crates", {"observation": "{ player.position, true }"}),
        ):
            with self.subTest(level), warnings.catch_warnings():
                warnings.simplefilter("error")
                with gymnasium.make("Nadir/Level-v0", level=level, reward="0", **options) as env:
                    check_env(env.unwrapped)

    def test_the_reward_and_the_end_come_from_lua(self):
        falling = {"reward": "-state.ball.velocity.y", "terminated": "state.ball.position.y < 5"}
        with LevelEnv("main", **falling, project=PROJECT, ticks_per_step=60) as env:
            env.reset(options={"tunables": {"height": 20}})
            observation, reward, terminated, _, _ = env.step(np.zeros(2))
            self.assertAlmostEqual(reward, 9.81, delta=0.01)
            self.assertAlmostEqual(observation[1], 20 - 9.81 / 2, delta=0.1)
            self.assertEqual([terminated, env.step(np.zeros(2))[2]], [False, True])

    def test_mistakes_are_named(self):
        with LevelEnv("main", "'high'", project=PROJECT) as env:
            env.reset()
            self.assertRaisesRegex(ValueError, "throttle", env.step, np.zeros(3))
            self.assertRaisesRegex(nadir.NadirError, "finite number", env.step, np.zeros(2))
        with self.assertRaisesRegex(nadir.NadirError, "in `observation`.*plaer"):
            LevelEnv("race", "0", observation="plaer.position")

    def test_environments_run_in_other_processes(self):
        options = {"level": "crates", "reward": "player.velocity:length()"}
        envs = gymnasium.make_vec("Nadir/Level-v0", 2, "async", **options)
        self.addCleanup(envs.close)
        envs.reset(seed=1)
        for _ in range(15):
            rewards = envs.step(np.array([[1, 0], [0, 0]], np.float32))[1]
        self.assertGreater(rewards[0], rewards[1] + 3)
