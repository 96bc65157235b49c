"""A Gymnasium environment made from any level. Importing this registers it as Nadir/Level-v0."""

from collections.abc import Iterator, Sequence
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from ._play import INT32_MAX, NadirError, Play
from ._values import Body, StrPath, whole

Array = NDArray[np.float32]

# Observations are clipped to this. It is ND_MAX_POSITION, the world's extent in metres.
OBSERVATION_LIMIT = 1e9

# The default observation of a body: its position, rotation, velocity and angular velocity.
NUMBERS_PER_BODY = 3 + 4 + 3 + 3

# The level's player, unless it has been destroyed.
PLAYER = "player and player.valid ~= false and player"


def _flatten(value: object) -> Iterator[float]:
    if isinstance(value, list | tuple):
        for item in value:
            yield from _flatten(item)
    elif isinstance(value, int | float) and value == value:
        yield value
    else:
        raise NadirError(
            f"the observation must be a list of numbers, booleans, vec3s and quats, got {value!r}"
        )


class LevelEnv(gymnasium.Env[Array, Array]):
    """Each episode is a new play of the level, with `math.random` seeded by `reset`.

    `reward`, `terminated` and `observation` are Lua: an expression, or statements with a `return`.
    They run after each step as `Play.query` does, in that order. They may keep values in globals
    of their own, which last for the episode. An episode also ends if a script calls nadir.quit.

    With no `observation`, the agent sees the position, rotation, velocity and angular velocity of
    `state.player`, or of every moving body if the level has no player.

    An action has a number from -1 to 1 for each of `actions`, and then for each of `buttons`. A
    button is held while its number is above 0. Other keywords go to `Play`.
    """

    def __init__(
        self,
        level: StrPath,
        reward: str,
        *,
        terminated: str = "false",
        observation: str | None = None,
        actions: Sequence[str] = ("throttle", "steer"),
        buttons: Sequence[str] = (),
        ticks_per_step: int = 4,
        render_mode: None = None,
        **play_options: Any,
    ) -> None:
        if render_mode is not None:
            raise ValueError("there is no render mode: record an episode, and use `nadir replay`")
        if isinstance(actions, str) or isinstance(buttons, str):
            raise TypeError("actions and buttons must be lists of names")
        if "seed" in play_options:
            raise TypeError("give the seed to reset()")
        self._level = level
        self._play_options: dict[str, Any] = {"threads": 1, "log": None, **play_options}
        self._reward, self._terminated, self._observation = reward, terminated, observation
        self._actions, self._buttons = list(actions), list(buttons)
        self._ticks_per_step = whole("ticks_per_step", ticks_per_step, 1, INT32_MAX)
        self._play: Play | None = None

        # Only the level can tell how large an observation is.
        with Play(level, **self._play_options) as play:
            self._follows_player = isinstance(play.query(PLAYER), Body)
            self._body_count = 1 if self._follows_player else max(len(play.bodies()), 1)
            size = len(self._observe(play))
        self.observation_space = gymnasium.spaces.Box(
            -OBSERVATION_LIMIT, OBSERVATION_LIMIT, (size,)
        )
        self.action_space = gymnasium.spaces.Box(-1, 1, (len(actions) + len(buttons),))

    @property
    def play(self) -> Play:
        """The play of the current episode."""
        if self._play is None:
            raise gymnasium.error.ResetNeeded("call reset() first")
        return self._play

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """Starts the level as `nadir run --seed` would.

        The options are `record`, a path to record the episode to, and `tunables`, a dict of values
        for this episode.
        """
        super().reset(seed=seed)
        own = {"record": None, "tunables": {}, **(options or {})}
        path, tunables = own.pop("record"), own.pop("tunables")
        if own:
            raise ValueError(f"the options are 'record' and 'tunables', got {list(own)}")
        level_seed = int(self.np_random.integers(2**63)) if seed is None else seed % 2**63
        tunables = {**(self._play_options.get("tunables") or {}), **tunables}
        self.close()
        settings = {**self._play_options, "tunables": tunables}
        self._play = Play(self._level, seed=level_seed, **settings)
        if path is not None:
            self._play.record(path)
        return self._observe_whole(), {"seed": level_seed}

    def step(self, action: Array) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        play, numbers = self.play, np.asarray(action, np.float64)
        if numbers.shape != self.action_space.shape or np.isnan(numbers).any():
            names = self._actions + self._buttons
            raise ValueError(f"an action needs a number for each of {names}, got {action!r}")
        values = iter(numbers.tolist())
        for name in self._actions:
            play.set_action(name, min(max(next(values), -1), 1))
        for name in self._buttons:
            play.set_action(name, next(values) > 0)
        play.step(self._ticks_per_step)

        reward = self._evaluate(play, "reward", self._reward)
        if type(reward) not in (int, float) or not np.isfinite(reward):
            raise NadirError(f"the reward must be a finite number, got {reward!r}")
        ended = self._evaluate(play, "terminated", self._terminated)
        terminated = (ended is not None and ended is not False) or play.has_quit  # As Lua has it.
        return self._observe_whole(), float(reward), terminated, False, {"tick": play.tick}

    def close(self) -> None:
        """Ends the episode, and finishes its recording."""
        if self._play is not None:
            self._play.close()
            self._play = None

    @staticmethod
    def _evaluate(play: Play, name: str, code: str) -> Any:
        try:
            return play.query(code)
        except NadirError as error:
            raise NadirError(f"in `{name}`: {error}") from error.__cause__

    def _observe_bodies(self, play: Play) -> Any:
        """Rows are zero for bodies that are gone. Bodies beyond the first count are left out."""
        if self._follows_player:
            player = play.query(PLAYER)
            seen = play.get_bodies([player] if isinstance(player, Body) else [])
        else:
            seen = play.bodies()
        rows = np.zeros((self._body_count, NUMBERS_PER_BODY))
        columns = (seen.positions, seen.rotations, seen.velocities, seen.angular_velocities)
        rows[: len(seen)] = np.hstack(columns)[: self._body_count]
        return rows.ravel()

    def _observe(self, play: Play) -> Array:
        if self._observation is None:
            numbers = self._observe_bodies(play)
        else:
            numbers = list(_flatten(self._evaluate(play, "observation", self._observation)))
        return np.asarray(np.clip(numbers, -OBSERVATION_LIMIT, OBSERVATION_LIMIT), np.float32)

    def _observe_whole(self) -> Array:
        observation = self._observe(self.play)
        if observation.shape != self.observation_space.shape:
            raise NadirError(
                f"the observation's shape changed from {self.observation_space.shape} "
                f"to {observation.shape}"
            )
        return observation


gymnasium.register("Nadir/Level-v0", entry_point="nadir.gym:LevelEnv")
