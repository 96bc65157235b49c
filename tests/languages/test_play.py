"""nadir.Play."""

import os
import unittest
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.testing import assert_allclose

import nadir

PROJECT, G = os.environ["PROJECT"], 9.81


class Play(unittest.TestCase):
    def open(self, level="main", project=PROJECT, **options):
        play = nadir.Play(level, project=project, **options)
        self.addCleanup(play.close)
        return play

    def test_a_ball_falls_and_lands_and_the_arrays_outlive_the_play(self):
        play = self.open(report_events=True, tunables={"height": 20})
        play.step(60)
        falling = play.bodies()
        play.step(90)
        landing = play.read_frame().events[0]
        self.assertEqual({landing.a, landing.b}, {play.find("ball"), play.find("floor")})
        self.assertEqual(play.triangles(play.find("floor")).shape, (12, 3, 3))
        play.close()
        assert_allclose(falling.positions, [[0, 20 - G / 2, 0]], atol=0.1)
        assert_allclose(falling.velocities, [[0, -G, 0]], atol=0.01)
        self.assertAlmostEqual(landing.tick / 60, np.sqrt(2 * 19.5 / G), delta=0.05)

    def test_values_keep_their_kind(self):
        play = self.open()
        sent = [2**62 + 1, 2.5, "a\0é", "", False, nadir.Vec3(1, 2, 3), {play.find("ball"): [1]}]
        play.set_state("sent", sent)
        self.assertEqual(play.get_state("sent"), sent)
        self.assertEqual(play.query("...", np.arange(3)), [0, 1, 2])
        sent.append(sent)
        self.assertRaisesRegex(ValueError, "32 deep", play.set_state, "sent", sent)
        self.assertRaisesRegex(TypeError, "set cannot be passed", play.call, "...", set())

    def test_each_shape_can_be_stood_on(self):
        corners = [[-2, 1, -2], [-2, 1, 2], [2, 1, 2], [2, 1, -2], [0, -1, 0]]
        for shape in (
            nadir.box(2, 2, 2),
            nadir.sphere(1),
            nadir.capsule(0.5, 2),
            nadir.cylinder(1, 2),
            nadir.hull(corners),
            nadir.mesh(corners, [[0, 1, 2], [0, 2, 3]]),
            nadir.heightfield(np.ones((3, 2)), 4),
        ):
            play = self.open(None)
            play.add_body(shape, (5, 0, 0), friction=0.25)
            ball = play.add_body(nadir.sphere(0.5), (5, 2, 0), type="dynamic")
            play.step(30)
            assert_allclose(play.get_bodies([ball]).positions, [[5, 1.5, 0]], atol=0.02)

    def test_errors_have_their_lines_and_the_play_goes_on(self):
        play = self.open(time_limit=0.2)
        for fault, message in (("error", "broken"), ("loop", "stopped")):
            play.set_state("fault", fault)
            self.assertRaisesRegex(nadir.NadirError, rf"main.lua:\d+: {message}", play.step)
        play.set_state("fault", None)
        play.step()
        self.assertRaises(ValueError, play.step, -1)
        play.close()
        self.assertRaisesRegex(nadir.NadirError, "closed", play.step)

    def test_exceptions_in_callbacks_reach_the_caller(self):
        def interrupt():
            raise KeyboardInterrupt

        play = self.open(None, functions={"invert": lambda x: 1 / x, "interrupt": interrupt})
        self.assertEqual(play.call("nadir.host.invert(4)"), 0.25)
        with self.assertRaises(nadir.NadirError) as caught:
            play.call("nadir.host.invert(0)")
        self.assertIsInstance(caught.exception.__cause__, ZeroDivisionError)
        self.assertRaises(KeyboardInterrupt, play.call, "pcall(nadir.host.interrupt)")

    def test_a_loader_serves_the_files_and_a_failed_reload_keeps_the_old_code(self):
        files = {"levels/main.lua": "return { build = function(_, state) state.n = 1 end }"}
        play = self.open(project=None, load=files.get)
        files["levels/main.lua"] = files["levels/main.lua"].replace("1", "2")
        play.reload()
        files["levels/main.lua"] = "return {"
        self.assertRaisesRegex(nadir.NadirError, "main.lua:1", play.reload)
        self.assertEqual(play.get_state("n"), 2)

    def test_plays_on_threads_and_after_a_restore_give_one_hash(self):
        def race(rolls_back):
            with nadir.Play("race") as play:
                play.set_action("throttle", 1)
                start = play.checkpoint()
                if rolls_back:
                    play.set_action("steer", 1)
                    play.step(300)
                    play.restore(start)
                play.step(300)
                return play.hash()

        with ThreadPoolExecutor(4) as pool:
            self.assertEqual(set(pool.map(race, [True, False] * 2)), {race(False)})
