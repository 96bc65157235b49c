-- A small level with one of everything that the API has a type for.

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
local CART =
  nadir.vehicle { body = { shape = SHAPES[2] }, thrusters = { { at = { 0, 0, 0 } } }, hover = true }
local WALKER = nadir.character {}
local STILL = nadir.camera { update = type }

local stage, watchers = {}, {}

-- Runs `fn` from the level's "camera" or "draw", in one frame.
function stage.watch(play, from, fn, draw)
  watchers = { [from] = fn }
  require("nadir.play").frame(play, 0, 0.5, draw)
  watchers = {}
end

-- Gives the play, and lists of its things by the name of their class.
function stage.new()
  local built, level = {}, {}
  level.camera = nadir.camera {
    update = function()
      (watchers.camera or type)(0)
    end,
  }
  function level.draw()
    (watchers.draw or type)(0)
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
    built["nadir.Character"] = { world:character { position = { 0, 0, -1 } } }
    built["nadir.Joint"] = {
      world:joint { type = "hinge", a = ball, b = crate, axis = { 1, 0, 0 } },
      world:joint { type = "distance", a = crate, anchor = { 1, 3, 0 }, max = 4 },
    }
    built["nadir.Planet"] = { world:planet() }
    built["nadir.Field"] = { world:field { kind = "spherical", volume = nadir.sphere(2) } }
    built["nadir.Subscription"] = { world:on("contact", type) }
  end
  local play = t.load(level, { threads = 1, rewind = 1 })
  local things = require("nadir.util.check").merge(built) -- A rewind puts the level's own table back.
  things["nadir.World"] = { play.world }
  things["nadir.Play"] = { play }
  things["nadir.Input"] = { play.input }
  things["nadir.Snapshot"] = { play.world:snapshot() }
  things["nadir.Pid"] = { nadir.pid { p = 1, i = 1, d = 1 } }
  things["nadir.Draw"] = { native.new_draw() }
  things["nadir.Vec3"] = { nadir.vec3(1, 2, 3), nadir.vec3(0, -1, 0) }
  things["nadir.Quat"] = { nadir.quat.identity, nadir.quat.axis_angle({ 1, 2, 3 }, 2) }
  things["nadir.VehicleClass"] = { CART }
  things["nadir.CharacterClass"] = { WALKER }
  things["nadir.CameraMode"] = { STILL }
  things["nadir.QuatLibrary"] = { nadir.quat }
  things.nadir = { nadir }
  stage.watch(play, "draw", type, things["nadir.Draw"][1])
  return play, things
end

return stage
