-- Levels and vehicle classes: the order of a tick, inheritance, input, and reloading from files.

local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"

local ball = nadir.sphere(0.5)

-- Returns the source of a level with no gravity. `build` is the body of its build function, which
-- starts on line 5, and `rest` is any further code.
local function level_with(build, rest)
  return ([[local nadir = require "nadir"
local ball = nadir.sphere(0.5)
local level = { world = { gravity = { 0, 0, 0 } } }
function level.build(world, state)
%s
end
%s
return level]]):format(build, rest or "")
end

-- Returns the source of a vehicle class with the given fields.
local function class_with(fields)
  return ('local nadir = require "nadir"\nreturn nadir.vehicle { %s }'):format(fields)
end

t.scenario("a tick runs the level's step, then each vehicle's, then the physics", function()
  local order = {}
  local Logger = nadir.vehicle {
    body = { shape = ball },
    step = function(self, dt)
      order[#order + 1] = ("%s %g %d"):format(self.name, dt, self.world.tick)
    end,
  }
  local play = t.load({
    build = function(world)
      world:spawn(Logger, { name = "first" })
      world:spawn(Logger, { name = "second" })
    end,
    step = function(world, _, dt)
      order[#order + 1] = ("level %g %d"):format(dt, world.tick)
    end,
  }, { rate = 50 })
  play:run(0.02)
  t.equal(order, { "level 0.02 0", "first 0.02 0", "second 0.02 0" })
end)

t.scenario("a class inherits its parent's body, settings and functions", function(world)
  local Heavy = nadir.vehicle {
    extends = "vehicles.hover_car",
    body = { density = 500 },
    settings = { grip = 1 },
  }
  local car =
    world:spawn(Heavy, { name = "car", settings = { height = 1 }, position = { 0, 1, 0 } })
  t.near(car.body.mass, 500 * car.body.shape.volume, 0.01)
  t.equal(
    { car.settings.grip, car.settings.height, car.settings.top_speed },
    { 1, 1, Heavy.parent.settings.top_speed }
  )
  t.equal(world:find "car", car)
  support.floor(world)
  car:drive { throttle = 5 }
  world:run(1)
  t.equal(car.controls, { throttle = 1, steer = 0, brake = 0, boost = 0 })
  t.less(car.position.z, -5)
end)

t.scenario("a script may drive the player's vehicle while no key is down", function()
  local play = t.load "crates"
  play.state.player:drive { throttle = -1 }
  play:run(1)
  t.less(5, play.state.player.velocity.z)
end)

t.scenario("a press is seen by exactly one tick, however short it is", function()
  local log = {}
  local play = t.load {
    build = type,
    step = function(_, _, _, input)
      log[#log + 1] = (input:pressed "jump" and "P" or "")
        .. (input:held "jump" and "H" or "")
        .. input:value "jump"
    end,
  }
  play.input:set("jump", true)
  play.input:set("jump", false)
  play.world:step(2)
  play.input:set("jump", 0.5)
  play.world:step(2)
  t.equal(log, { "PH1", "0", "PH0.5", "H0.5" })
end)

t.scenario("a level with no camera gets one that sees its bodies", function()
  local play = t.load {
    build = function(world)
      world:body { type = "static", shape = nadir.box(30, 1, 4), position = { 500, 0, 0 } }
      world:body { type = "static", shape = ball, position = { 500, 12, 9 } }
    end,
  }
  play:update_camera(0.01)
  local camera = play.camera
  for _, point in ipairs { { 485, 0, 2 }, { 515, 0, -2 }, { 500, 12, 9 } } do
    local cosine = (point - camera.position):normalized():dot(camera.rotation * { 0, 0, -1 })
    t.less(math.deg(math.acos(cosine)), camera.fov_deg / 2)
  end
  t.less(camera.position:distance { 500, 0, 0 }, 60)
end)

t.scenario("a reload applies what the edit changed, and nothing else", function()
  local folder <close> = support.folder()
  local path = folder.write(
    "level.lua",
    level_with [[
    state.kept = world:body { name = "kept", shape = ball, velocity = { 1, 0, 0 }, friction = 0.1 }
    state.wall = world:body { type = "static", shape = ball, position = { 0, 10, 0 } }
    state.loose = world:body { shape = ball, position = { math.random(), 20, 0 }, velocity = { 0, 0, 1 } }
    state.dropped = world:body { name = "dropped", shape = ball, position = { 0, 30, 0 } }
    state.smashed = world:body { name = "smashed", shape = ball, position = { 0, 40, 0 } }]]
  )
  local play = t.load(path)
  local world, state = play.world, play.state
  local kept, wall, loose = state.kept, state.wall, state.loose
  local spawned = world:body { shape = ball, position = { 0, 50, 0 } }
  state.smashed:destroy()
  kept.restitution = 0.5
  play:run(2)
  local loose_at = loose.position

  folder.write(
    "level.lua",
    level_with [[
    state.added = world:body { name = "added", shape = ball, position = { 0, 60, 0 } }
    state.wall = world:body { type = "static", shape = nadir.box(1, 1, 1), position = { 0, 12, 0 } }
    world:body { type = "static", shape = ball, position = { 0, 70, 0 } }
    state.kept = world:body { name = "kept", shape = ball, velocity = { 1, 0, 0 } }
    state.loose = world:body { shape = ball, position = { math.random(), 20, 0 }, velocity = { 0, 0, 1 } }
    world:body({ name = "smashed", shape = ball, position = { 0, 40, 0 } }).velocity = { 1, 0, 0 }]]
  )
  play:reload()
  t.ok(state.kept == kept and state.wall == wall and state.loose == loose)
  t.near(kept.position, { 2, 0, 0 }, 1e-4)
  t.equal({ kept.friction, kept.restitution }, { 0.6, 0.5 })
  t.equal(loose.position, loose_at)
  t.equal({ wall.position.y, wall.shape.kind }, { 12, "box" })
  t.ok(spawned.valid and state.added.valid and not state.dropped.valid and not world:find "smashed")
  t.equal(#world:bodies(), 6)
end)

t.scenario(
  "a reload gives existing vehicles their edited class and parent, and does not move them",
  function()
    local folder <close> = support.folder()
    local base =
      "body = { shape = nadir.sphere(0.5), mass = %d }, step = function(self) self.count = (self.count or 0) + %d end"
    folder.write("base.lua", class_with(base:format(1, 1)))
    folder.write("car.lua", class_with 'extends = "base", settings = { power = 1 }')
    local build =
      'state.player = world:spawn("car", { name = "p", position = { %d, 0, 0 }, velocity = { 0, 1, 0 } })'
    local step =
      'function level.step(world, state) state.late = state.late or world:spawn("car", { position = { 0, 0, 9 } }) end'
    local play = t.load(folder.write("level.lua", level_with(build:format(0), step)))
    local player = play.state.player
    play:run(1)

    folder.write("base.lua", class_with(base:format(5, 100)))
    folder.write("car.lua", class_with 'extends = "base", settings = { power = 2 }')
    folder.write("level.lua", level_with(build:format(7), step))
    play:reload()
    t.equal(play.state.player, player)
    t.near(player.position, { 0, 1, 0 }, 1e-4)
    play.world:step()
    -- The count is 60 ticks of the old step, which adds 1, and one of the new step, which adds 100.
    for _, car in ipairs { player, play.state.late } do
      t.equal({ car.count, car.body.mass, car.settings.power }, { 160, 5, 2 })
    end
  end
)

-- Edits that make a reload fail. Each is a file, its new text, and a pattern for the error.
for name, case in pairs {
  ["a syntax error"] = { "level.lua", level_with "if then", "level.lua:5:" },
  ["a syntax error in a class"] = { "car.lua", "return nadir.vehicle {", "car.lua:1:" },
  ["a missing return"] = { "level.lua", "local level = {}", "must return a table" },
  ["a change of rate"] = {
    "level.lua",
    "return { build = type, world = { rate = 30 } }",
    "world.rate is fixed",
  },
  ["an error half-way through build"] = {
    "level.lua",
    level_with [[
      state.laps.count, state.extra = 99, true
      world:spawn(nadir.vehicle { body = { shape = ball, mass = 50 } }, { name = "p" })
      world:find("crate"):destroy()
      world:body { name = "new", shape = ball }
      world:body { shape = ball, frcition = 1 }]],
    "level.lua:9: body: unknown field",
  },
} do
  t.scenario(name .. " in a reload leaves the world, state and code unchanged", function()
    local folder <close> = support.folder()
    local good = {
      ["car.lua"] = class_with "body = { shape = nadir.sphere(0.5) }, step = function(self) self.body:add_force { math.random(), 0, 0 } end",
      ["level.lua"] = level_with [[
        state.laps = state.laps or { count = 0 }
        world:spawn("car", { name = "p" })
        world:body { name = "crate", shape = ball, position = { 0, 5, 0 }, velocity = { 0, -3, 0 } }]],
    }
    folder.write("car.lua", good["car.lua"])
    local path = folder.write("level.lua", good["level.lua"])
    local play, undisturbed = t.load(path), t.load(path)
    play:run(1)
    folder.write(case[1], case[2])
    t.raises(function()
      play:reload()
    end, case[3])
    play:run(1)
    t.equal(play.state, { laps = { count = 0 } })
    folder.write(case[1], good[case[1]])
    play:reload()
    play:run(1)
    undisturbed:run(3)
    t.equal(play.world:hash(), undisturbed.world:hash())
  end)
end

t.scenario(
  "scripts load with a byte-order mark, CRLF and a #! line, and keep their line numbers",
  function()
    local folder <close> = support.folder()
    local text =
      "\239\187\191#!/usr/bin/env nadir\r\nreturn { build = function()\r\nerror 'here'\r\nend }\r\n"
    t.raises(function()
      t.load(folder.write("level.lua", text))
    end, "level.lua:3: here")
  end
)

t.scenario("a project's module overrides a shipped one, and a require cycle is an error", function()
  local folder <close> = support.folder()
  os.execute(("mkdir '%s/levels' '%s/vehicles'"):format(folder.path, folder.path))
  folder.write(
    "vehicles/hover_car.lua",
    class_with "body = { shape = nadir.sphere(0.5), mass = 3 }"
  )
  local play = t.load(
    folder.write("levels/a.lua", level_with 'state.player = world:spawn "vehicles.hover_car"')
  )
  t.equal(play.state.player.body.mass, 3)
  folder.write("levels/loop.lua", 'require "loop"')
  t.raises(function()
    t.load(folder.write("levels/b.lua", 'require "loop"'))
  end, "loop.lua requires itself")
end)

t.scenario("ten reloads of a level with every kind of object change nothing", function()
  local level = { camera = "cameras.chase" }
  local Scout = nadir.vehicle {
    body = { shape = ball },
    init = function(self)
      self.flag = self.world:body { shape = ball, position = { 9 + math.random(), 9, 0 } }
    end,
  }
  function level.build(world, state)
    state.ground = nadir.heightfield { columns = 9, rows = 9, cell = 4, heights = nadir.perlin(3) }
    world:body { type = "static", shape = state.ground }
    nadir.platform(
      world,
      { shape = nadir.box(2, 0.2, 2), position = { -5, 2, 0 }, spin = { 0, 1, 0 } }
    )
    state.scout = world:spawn(Scout, { position = { 5, 2, 5 } })
    local a = world:body { shape = ball, position = { 1, 5, math.random() } }
    local b = world:body { shape = ball, position = { 3, 5, 0 } }
    world:joint { type = "ball", a = a, anchor = { 0, 5, 0 } }
    world:joint { type = "distance", a = a, b = b, anchor = a.position }
    world:on("contact", function()
      state.contacts = (state.contacts or 0) + 1
    end)
  end
  function level.step(world, state)
    state.ground:set_heights(function(x)
      return math.sin(x + world.time)
    end)
  end
  local results = {}
  for i = 1, 2 do
    local play = t.load(level)
    play.state.scout.settings.own = 1
    for _ = 1, 10 do
      play:run(0.3)
      if i == 2 then
        play:reload()
      end
    end
    t.less(0, play.state.contacts)
    results[i] = {
      play.world:hash(),
      play.state.contacts,
      #play.world:joints(),
      play.state.scout.settings.own,
    }
  end
  t.equal(results[2], results[1])
end)

t.scenario("a reload applies an edited joint anchor after the bodies have moved", function()
  local folder <close> = support.folder()
  local build = [[
    state.door = world:body { shape = ball, position = { 1, 0, 0 } }
    state.hinge = world:joint { type = "hinge", a = state.door, anchor = { %g, 0, 0 }, axis = { 0, 1, 0 },
      motor_speed = %g, motor_force = 1e5 }]]
  local play = t.load(folder.write("level.lua", level_with(build:format(0, 1))))
  local hinge = play.state.hinge
  play:run(1)
  folder.write("level.lua", level_with(build:format(0, 2)))
  play:reload()
  t.equal({ play.state.hinge, hinge.motor_speed }, { hinge, 2 })
  folder.write("level.lua", level_with(build:format(0.5, 2)))
  play:reload()
  play:run(1)
  t.near(play.state.door.position:distance { 0.5, 0, 0 }, 0.5, 0.01)
end)

t.scenario("a reload keeps a vehicle that was respawned under the same name", function()
  local play = t.load {
    build = function(world, state)
      state.player = world:spawn("vehicles.hover_car", { name = "player" })
    end,
  }
  play.state.player:destroy()
  local respawned =
    play.world:spawn("vehicles.hover_car", { name = "player", position = { 5, 0, 0 } })
  play:reload()
  t.equal({ play.state.player, respawned.position.x, #play.world:bodies() }, { respawned, 5, 1 })
end)
