"""Drives the shipped level `crates` for two seconds, and prints what moved and the world's hash."""

import numpy as np

import nadir

with nadir.Play("crates") as play:
    before = play.bodies()
    play.set_action("throttle", 1)
    play.step(120)
    after = play.bodies()
    distances = np.linalg.norm(after.positions - before.positions, axis=1)
    print(f"The car drove {distances[after.index(play.find('player'))]:.1f} m")
    print(play.hash())
