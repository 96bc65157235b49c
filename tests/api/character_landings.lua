-- The `landed` event where gravity changes direction: one landing raises one event.

local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"
local walking = require "walking"

local scenario, hold, quat = walking.scenario, walking.hold, nadir.quat

local function walk_ahead(character, seconds, after)
  character.world:run(seconds, function()
    character:drive { move = character.forward }
    after()
  end)
end

local function turned(degrees)
  return { rotation = quat.axis_angle({ 0, 1, 0 }, math.rad(degrees)) }
end

scenario(
  "the slope limit near a cube's corner stops it on its feet",
  support.SPACE,
  function(world, spawn)
    world:body { type = "static", shape = nadir.box(14, 14, 14) }
    world:field { kind = "spherical", volume = nadir.sphere(40) }
    local landings = walking.record(world, "landed")
    local character = spawn({ 0, 7, 0 }, turned(45))
    world:step()
    walk_ahead(character, 4, function()
      t.ok(character.grounded)
    end)
    t.equal(#landings, 0)
    t.near(character.up.y, math.cos(math.rad(45)), 0.02)

    character.position, character.velocity = { 1, 9, 0 }, { 0, 0, 0 }
    hold(character, {}, 1)
    t.equal(#landings, 1, "after a fall")
    hold(character, { jump = true }, 1.5)
    t.equal(#landings, 2, "after a jump")
  end
)

-- Each face has a uniform field that overhangs it, and each edge a capsule field.
local function build_overlapping_fields(world)
  world:body { type = "static", shape = nadir.box(14, 14, 14) }
  for axis = 0, 2 do
    local upright = quat.axis_angle({ 1, 1, 1 }, axis * 2 * math.pi / 3)
    for quarter = 0, 3 do
      local face = upright * quat.axis_angle({ 1, 0, 0 }, quarter * math.pi / 2)
      local edge = upright * quat.axis_angle({ 0, 1, 0 }, quarter * math.pi / 2)
      if quarter % 2 == 0 then
        world:field {
          kind = "uniform",
          volume = nadir.box(15, 8, 15),
          position = face * { 0, 10.5, 0 },
          rotation = face,
        }
      end
      world:field {
        kind = "capsule",
        volume = nadir.capsule(4, 22),
        position = edge * { 7, 0, 7 },
        rotation = edge,
      }
    end
  end
end

scenario("a change of field under its feet is not a landing", support.SPACE, function(world, spawn)
  build_overlapping_fields(world)
  local landings = walking.record(world, "landed")
  for degrees = 10, 40, 10 do
    local character, in_air, seen = spawn({ 0, 7, 0 }, turned(degrees)), 0, #landings
    walk_ahead(character, 6, function()
      if #landings > seen then
        t.less(0.12, in_air, "seconds in the air before a landing")
      end
      in_air, seen = character.grounded and 0 or in_air + world.dt, #landings
    end)
    character:destroy()
  end
end)

scenario("a drop that is just too high to step down is a landing", function(world, spawn)
  support.floor(world)
  walking.block(world, { -2, 0, -1 }, { 2, 0.4, 2 })
  local landings = walking.record(world, "landed")
  hold(spawn { 0, 0.4, 0 }, { move = walking.AHEAD }, 1)
  t.equal(#landings, 1)
end)
