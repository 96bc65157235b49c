"""Teaches a hover car to drive a slalom, by random search over a linear policy.

It records the result, for `nadir replay learned.rec`.
"""

from pathlib import Path

import gymnasium
import numpy as np

from nadir.gym import Array

# The direction of the next gate as the driver sees it, and the car's speed.
OBSERVATION = """
local gate = state.gates[math.min(state.passed + 1, #state.gates)]
local toward = player.body:to_local(gate):normalized()
return { toward.x, toward.z, player.velocity:length() / 30 }
"""

# 1 for each gate that is passed, and up to 0.3 more for driving toward it.
REWARD = """
local gate = state.gates[math.min(state.passed + 1, #state.gates)]
local gained = state.passed - (rewarded or 0)
rewarded = state.passed
return gained + player.velocity:dot((gate - player.position):normalized()) / 1000
"""

TRIALS = 60
TRAINING_SEEDS, TEST_SEED = (1, 2), 3


def drive(env: gymnasium.Env[Array, Array], weights: Array, seed: int, **options: str) -> float:
    """Runs one episode, and returns the sum of its rewards."""
    observation, _ = env.reset(seed=seed, options=options)
    total, is_over = 0.0, False
    while not is_over:
        observation, reward, terminated, truncated, _ = env.step(np.tanh(weights @ observation))
        total, is_over = total + float(reward), terminated or truncated
    return total


def main() -> None:
    env = gymnasium.make(
        "Nadir/Level-v0",
        level=Path(__file__).parent / "levels/course.lua",
        observation=OBSERVATION,
        reward=REWARD,
        terminated="state.is_over",
        ticks_per_step=6,
        max_episode_steps=200,
    )
    random = np.random.default_rng(0)
    best: Array = np.zeros((2, 3), np.float32)
    best_score = 0.0
    with env:
        for trial in range(1, TRIALS + 1):
            weights = best + random.standard_normal(best.shape).astype(np.float32)
            score = sum(drive(env, weights, seed) for seed in TRAINING_SEEDS) / len(TRAINING_SEEDS)
            if score > best_score:
                best, best_score = weights, score
                print(f"trial {trial}: {score:.2f}")

        drive(env, best, TEST_SEED, record="learned.rec")
        play = env.get_wrapper_attr("play")
        print(f"On a new course: {play.get_state('passed')} gates in {play.tick / play.rate:.1f} s")
        print(play.hash())


if __name__ == "__main__":
    main()
