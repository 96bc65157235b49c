-- Surfaces through time: changing and destroying them, snapshots, reloads and rewinds.

local edited_project = require "edited_project"
local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"

local G = 9.81

local function surface_below(world, x)
  return world:raycast({ x or 0, 1, 0.2 }, { 0, -1, 0 }, 2, { layers = "ground" }).surface
end

-- Returns the friction of the ground at `x`, from how a box slows on it.
local function measure_friction(world, x)
  local puck = world:body {
    shape = nadir.box(0.4, 0.1, 0.4),
    position = { x or 0, 0.05, -2 },
    velocity = { 0, 0, 6 },
    friction = 1,
    friction_combine = "multiply",
  }
  world:run(0.5)
  local friction = (6 - puck.velocity.z) / (0.5 * G)
  puck:destroy()
  return friction
end

t.scenario("a surface has a body's defaults, and reads back what it is given", function()
  local plain, data = nadir.surface {}, { sound = "crunch" }
  t.equal({ plain.friction, plain.restitution, plain.rolling_resistance }, { 0.6, 0, 0 })
  t.equal({ plain.velocity, plain.data, plain.name }, { nadir.vec3(0, 0, 0), {} })
  local snow = nadir.surface { name = "snow", friction = 0.3, data = data }
  snow.friction_combine = "minimum"
  t.equal({ snow.name, snow.friction, snow.friction_combine }, { "snow", 0.3, "minimum" })
  t.ok(rawequal(snow.data, data))
  t.equal({ nadir.type(snow), tostring(snow) }, { "surface", "surface 'snow'" })
  support.refuses("friction must be from 0", function()
    snow.friction = -1
  end)
  t.equal(snow.friction, 0.3)
end)

t.scenario("a change is felt in every world, and by later bodies", function(world)
  local ice, other, later = nadir.surface { friction = 0.1 }, nadir.world(), nadir.world()
  support.floor(world).surface, support.floor(other).surface = ice, ice
  ice.friction = 0.3
  support.floor(later).surface = ice
  for _, each in ipairs { world, other, later } do
    t.near(measure_friction(each), 0.3, 0.005)
  end
end)

t.scenario("a box asleep on a slope slides when its surface freezes", function(world)
  local road = nadir.surface { friction = 1, friction_combine = "minimum" }
  support.floor(world).surface = road
  world.gravity = { 3, -9, 0 }
  local box = world:body { shape = nadir.box(1, 0.2, 1), position = { 0, 0.1, 0 } }
  world:run(1)
  t.ok(not box.awake)
  road.friction = 0.1
  world:run(1)
  t.near(box.velocity.x, 3 - 0.1 * 9, 0.02)
end)

t.scenario("a snapshot and the hash hold a surface's settings", function(world)
  local belt = nadir.surface { velocity = { 1, 0, 0 } }
  local floor = support.floor(world)
  local bare = world:hash()
  floor.surface = belt
  t.ok(world:hash() ~= bare)
  world:body { shape = nadir.box(1, 1, 1), position = { 0, 0.5, 0 } }
  world:run(0.1)
  local snapshot, before = world:snapshot(), world:hash()
  world:run(1)
  local after = world:hash()
  world:restore(snapshot)
  belt.velocity = { 0, 0, 3 }
  t.ok(world:hash() ~= before)
  world:run(1)
  world:restore(snapshot)
  t.equal({ world:hash(), belt.velocity }, { before, nadir.vec3(1, 0, 0) })
  world:run(1)
  t.equal(world:hash(), after)
end)

t.scenario("a surface that only a body or a snapshot has keeps its name and data", function(world)
  local part = { shape = nadir.box(4, 1, 4), surface = nadir.surface { data = { depth = 3 } } }
  local floor = world:body { type = "static", shape = nadir.compound { part } }
  part.surface = nil
  local snapshot = world:snapshot()
  floor.shape, floor.surface = nadir.box(4, 1, 4), nadir.surface { name = "mud" }
  collectgarbage()
  collectgarbage()
  t.equal(surface_below(world).name, "mud")
  world:restore(snapshot)
  t.equal(surface_below(world).data, { depth = 3 })
end)

t.scenario("a destroyed surface uncovers its body, until a restore", function(world)
  local oil, floor = nadir.surface { name = "oil", friction = 0.1 }, support.floor(world, 0.5)
  floor.surface = oil
  local snapshot = world:snapshot()
  oil:destroy()
  t.equal({ oil.valid, oil.name, surface_below(world), floor.surface }, { false, "oil" })
  t.near(measure_friction(world), 0.5, 0.005)
  support.refuses("the surface 'oil' has been destroyed", function()
    floor.surface = oil
  end)
  world:restore(snapshot)
  t.equal({ oil.valid, surface_below(world) }, { true, oil })
  t.near(measure_friction(world), 0.1, 0.005)
end)

local LEVEL = [[
local nadir = require "nadir"
local ice = nadir.surface { name = "ice", friction = 0.1, data = { sound = "scrape" } }
local sand = nadir.surface { friction = 0.7 }
local level = {}
function level.build(world, state)
  state.ice, state.sand = ice, sand
  state.first_ice = state.first_ice or ice
  state.ground = nadir.heightfield {
    columns = 3, rows = 2, cell = 10, heights = { 0, 0, 0, 0, 0, 0 }, surfaces = { ice, sand },
  }
  world:body { type = "static", shape = state.ground }
  world:body { type = "static", shape = nadir.box(4, 1, 20), position = { 20, -0.5, 0 }, surface = sand }
  state.box = world:body { shape = nadir.box(1, 1, 1), position = { -8, 0.5, 3 } }
end
function level.step(world, state)
  state.is_ice = world:raycast({ -5, 1, 0.2 }, { 0, -1, 0 }, 2).surface == ice
end
return level
]]

t.scenario("reloading an unedited level changes nothing", function()
  local project <close> = edited_project { level = LEVEL }
  local play, state = project.play, project.state
  state.ice.restitution, state.ice.data.visits = 0.25, 2
  play:run(1)
  local hash = play.world:hash()
  play:reload()
  collectgarbage()
  t.equal(play.world:hash(), hash)
  play:run(0.1)
  t.ok(state.is_ice and state.ice == state.first_ice and not state.box.awake)
  t.equal({ state.ice.restitution, state.ice.data }, { 0.25, { sound = "scrape", visits = 2 } })
end)

t.scenario("an edit reaches every body that has the surface", function()
  local project <close> = edited_project { level = LEVEL }
  local world = project.play.world
  local rink = nadir.box(4, 1, 20)
  world:body {
    type = "static",
    shape = rink,
    position = { 30, -0.5, 0 },
    surface = project.state.ice,
  }
  project.edit("level", "friction = 0.1", "friction = 0.3", "scrape", "hiss")
  t.near(measure_friction(world, -5), 0.3, 0.005)
  t.near(measure_friction(world, 30), 0.3, 0.005)
  t.equal(surface_below(world, 30).data.sound, "hiss")
  t.ok(project.state.is_ice)
end)

t.scenario("an edit can move surfaces about", function()
  local project <close> = edited_project { level = LEVEL }
  local world, state = project.play.world, project.state
  project.edit("level", "{ ice, sand }", "{ sand, ice }", "surface = sand", "surface = ice")
  t.equal({ surface_below(world, -5), surface_below(world, 5) }, { state.sand, state.ice })
  t.near(measure_friction(world, -5), 0.7, 0.005)
  t.near(measure_friction(world, 20), 0.1, 0.005)
end)

t.scenario("a failed reload leaves a surface as it was", function()
  local project <close> = edited_project { level = LEVEL }
  t.raises(function()
    project.edit("level", "0.1", "0.4", "scrape", "hiss", "state.box =", "error 'no'; state.box =")
  end, "no")
  t.equal({ project.state.ice.friction, project.state.ice.data.sound }, { 0.1, "scrape" })
  t.near(measure_friction(project.play.world, -5), 0.1, 0.005)
end)

t.scenario("a surface that play destroyed stays destroyed through a reload", function()
  local project <close> = edited_project { level = LEVEL }
  project.state.ice:destroy()
  project.play:reload()
  t.equal({ project.state.ice.valid, surface_below(project.play.world, -5) }, { false })
end)

t.scenario("a checkpoint holds a surface's settings and data", function()
  local project <close> = edited_project { level = LEVEL }
  local play, ice = project.play, project.state.ice
  local checkpoint = play:checkpoint()
  ice.friction, ice.data.sound = 0.9, "thud"
  ice:destroy()
  play:restore(checkpoint)
  t.equal({ ice.valid, ice.friction, ice.data.sound }, { true, 0.1, "scrape" })
  t.near(measure_friction(play.world, -5), 0.1, 0.005)
end)

t.scenario("a rewind past a reload keeps the surface, with its edit", function()
  local project <close> = edited_project({ level = LEVEL }, { rewind = 5 })
  local play = project.play
  play:run(1)
  project.edit("level", "friction = 0.1", "friction = 0.3")
  play:run(1)
  play:rewind(1.5)
  play:run(0.1)
  t.ok(play.state.is_ice and play.state.ice == play.state.first_ice)
  t.near(measure_friction(play.world, -5), 0.3, 0.005)
end)

t.scenario("a restart begins with the surfaces as they are written", function()
  local project <close> = edited_project { level = LEVEL }
  project.state.ice.friction = 0.9
  project.play:perform { { tick = 0, restart = true } }
  project.play:run(0.1)
  t.near(measure_friction(project.play.world, -5), 0.1, 0.005)
end)

-- A world sets memory aside for bounces only while something in it has a restitution.
t.scenario("a surface starts and stops bouncing as its restitution changes", function(world)
  local rubber = nadir.surface {}
  support.floor(world).surface = rubber
  for _, restitution in ipairs { 0, 0.5, 0, 0.8 } do
    rubber.restitution = restitution
    local ball = world:body { shape = nadir.sphere(0.25), position = { 0, 2.25, 0 } }
    world:run(0.7) -- It lands after 0.64 s.
    t.near(ball.position.y - 0.25 + ball.velocity.y ^ 2 / (2 * G), restitution ^ 2 * 2, 0.04)
    ball:destroy()
  end
end)
