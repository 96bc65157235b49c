-- The level that the API fuzz tests run in. It has at least one object of each type in the API.

local nadir = require "nadir"
local native = require "nadir.native"
local t = require "nadir.test"

local BALL = nadir.sphere(0.5)
local SHAPES = {
  BALL,
  nadir.box(1, 0.5, 2),
  nadir.capsule(0.3, 1.5),
  nadir.cylinder(0.5, 1),
  nadir.ramp { width = 1, length = 2, height = 1 },
  nadir.stairs { width = 1, steps = 2 },
  nadir.torus { radius = 2, tube = 0.5, segments = 4, sides = 3 },
}
local CART = nadir.vehicle {
  body = { shape = SHAPES[2] },
  thrusters = { { at = { 0, 0, 0 } } },
  hover = true,
  seats = { driver = { at = { 0, 0.5, 0 } } },
}
local HERO = nadir.load_model "characters/hero.glb"
local WALKER = nadir.character {}
local STATIC_CAMERA = nadir.camera { update = type }

local stage, callbacks = {}, {}

-- Runs one frame, and calls `fn` from the level's callback named "camera" or "draw". The level uses
-- the built-in `type` as a function that does nothing.
function stage.call_in_frame(play, callback_name, fn, draw)
  callbacks = { [callback_name] = fn }
  require("nadir.play").frame(play, 0, 0.5, draw)
  callbacks = {}
end

-- Starts the level. Returns the play, and a table from each LuaLS class name to a list of objects
-- of that class.
function stage.new()
  local built, level = {}, {}
  level.camera = nadir.camera {
    update = function()
      (callbacks.camera or type)(0)
    end,
  }
  function level.draw()
    (callbacks.draw or type)(0)
  end
  function level.build(world)
    nadir.tune("ball", 1)
    local ground = nadir.heightfield { columns = 2, rows = 2, cell = 30, heights = { 0, 0, 0, 0 } }
    local ball = world:body { name = "ball", shape = BALL, position = { 0, 0.5, 0 } }
    local crate = world:body { name = "crate", shape = SHAPES[2], position = { 1, 1, 0 } }
    local cart = world:spawn(CART, { position = { -2, 1, 0 } })
    built["nadir.Shape"] = { ground, table.unpack(SHAPES) }
    built["nadir.Body"] = {
      ball,
      crate,
      world:body { type = "static", shape = ground },
      world:body { type = "kinematic", shape = SHAPES[4], position = { 0, 0.5, 1.2 } },
    }
    built["nadir.Vehicle"] = { cart }
    built["nadir.Hover"] = { cart.hover }
    built["nadir.Thruster"] = { cart.thrusters[1], crate:thruster { at = { 0, 0, 0 } } }
    local wheel = crate:wheel { at = { 0.5, -0.7, 0 } }
    built["nadir.Wheel"] = { wheel, crate:wheel { at = { -0.5, -0.7, 0 } } }
    built["nadir.Drivetrain"] = { crate:drivetrain { wheels = { wheel }, throttle = 1 } }
    built["nadir.Wing"] = { crate:wing { at = { 0, 0, 0 }, area = 2 } }
    built["nadir.Flight"] = { crate:flight { thrusters = { { at = { 0, 0, 1 } } } } }
    built["nadir.Water"] = { world:water { volume = SHAPES[2], position = { 0, 0.2, 0 } } }
    built["nadir.Surface"] = { nadir.surface { friction = 0.1 } }
    local sound = nadir.load_sound "sound_effects/jump.wav"
    built["nadir.Sound"] = { sound }
    built["nadir.SoundSource"] = { world:sound(sound, { body = ball, loop = true }) }
    built["nadir.Seat"] = { cart.seats.driver }
    built["nadir.Character"] = { world:character { position = { 0, 0, -1 } } }
    built["nadir.Model"] = { HERO }
    crate.visual, cart.visual, built["nadir.Character"][1].visual = HERO, HERO, HERO
    built["nadir.Joint"] = {
      world:joint { type = "hinge", a = ball, b = crate, axis = { 1, 0, 0 } },
      world:joint { type = "distance", a = crate, anchor = { 1, 3, 0 }, max = 4 },
    }
    built["nadir.Planet"] = { world:planet() }
    built["nadir.Field"] = { world:field { kind = "spherical", volume = nadir.sphere(2) } }
    built["nadir.Subscription"] = { world:on("contact", type) }
  end
  local play = t.load(level, { threads = 1, rewind = 1 })
  -- `built` is copied, because a rewind restores the level's own table and would drop the
  -- additions.
  local objects = require("nadir.util.check").merge(built)
  objects["nadir.World"] = { play.world }
  objects["nadir.Play"] = { play }
  objects["nadir.Input"] = { play.input }
  objects["nadir.Snapshot"] = { play.world:snapshot() }
  objects["nadir.Checkpoint"] = { play:checkpoint() }
  objects["nadir.Pid"] = { nadir.pid { p = 1, i = 1, d = 1 } }
  objects["nadir.Image"] = { (native.new_image("dot.pgm", "P5 1 1 255 x")) }
  objects["nadir.Menu"] =
    { nadir.menu { items = { "Play", { text = "Laps", choices = { 1, 3 } } } } }
  objects["nadir.Draw"] = { native.new_draw() }
  objects["nadir.Vec3"] = { nadir.vec3(1, 2, 3), nadir.vec3(0, -1, 0) }
  objects["nadir.Quat"] = { nadir.quat.identity, nadir.quat.axis_angle({ 1, 2, 3 }, 2) }
  objects["nadir.VehicleClass"] = { CART }
  objects["nadir.CharacterClass"] = { WALKER }
  objects["nadir.CameraMode"] = { STATIC_CAMERA }
  objects["nadir.QuatLibrary"] = { nadir.quat }
  objects.nadir = { nadir }
  stage.call_in_frame(play, "draw", type, objects["nadir.Draw"][1])
  return play, objects
end

return stage
