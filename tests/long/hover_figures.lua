-- The hover rig's figures, for each layout at each rate. With FIGURES set, it prints them.

package.path = debug.getinfo(1, "S").source:match "^@(.*)long/" .. "api/?.lua;" .. package.path
local hovering = require "hovering"
local nadir = require "nadir"
local t = require "nadir.test"

local vec3 = nadir.vec3

-- Checks the worst of some figures, over every layout, rate and mass.
local function figures(name, limits, fn)
  t.scenario(name, function()
    local worst, where = {}, {}
    for _, rate in ipairs(hovering.RATES) do
      fn(rate, function(figure, value, label)
        if not (value <= (worst[figure] or -math.huge)) then -- luacheck: ignore 581
          worst[figure], where[figure] = value, ("%s, %s at %d Hz"):format(figure, label, rate)
        end
      end)
    end
    for figure, limit in pairs(limits) do
      if os.getenv "FIGURES" then
        print(("      %.5f (limit %g): %s"):format(worst[figure], limit, where[figure]))
      end
    end
    for figure, limit in pairs(limits) do
      t.less(worst[figure], limit, where[figure])
    end
  end)
end

-- Every layout, at 40, 400 and 40,000 kg unless `masses` says. They pass through each other.
local function fleet(world, position, fields, masses)
  world:set_collision("default", "default", false)
  local crafts = {}
  for _, layout in ipairs(hovering.LAYOUTS) do
    for _, mass in ipairs(masses or { 40, 400, 40000 }) do
      local craft = hovering.craft(world, layout, position, fields and fields(), { mass = mass })
      craft.label, craft.squares = ("%d thrusters, %d kg"):format(#layout, mass), 0
      crafts[#crafts + 1] = craft
    end
  end
  return crafts
end

local function floor(world, y, type)
  return world:body {
    type = type or "static",
    shape = nadir.box(50, 1, 50),
    position = { 0, y - 0.5, 0 },
  }
end

local function tick(world, crafts, x, z)
  for _, craft in ipairs(crafts) do
    hovering.hold(craft.body, x, z)
  end
  world:step()
end

figures(
  "dropped from 3 m above its height, level or tilted",
  { ["settling time"] = 1.2, overshoot = 0.05 },
  function(rate, note)
    for _, axis in ipairs { false, vec3(1, 0, 0), vec3(0, 0, 1), vec3(-1, 0, 1) } do
      local world = nadir.world { rate = rate }
      floor(world, 0)
      local crafts = fleet(world, { 0, 4, 0 })
      for _, craft in ipairs(crafts) do
        craft.body.rotation = axis and nadir.quat.axis_angle(axis, math.rad(20))
          or nadir.quat.identity
      end
      for _ = 1, 4 * rate do
        tick(world, crafts)
        for _, craft in ipairs(crafts) do
          local off = craft.body:to_world({ 0, -0.25, 0 }).y - 1
          note("settling time", math.abs(off) > 0.05 and world.time or 0, craft.label)
          note("overshoot", -off, craft.label)
        end
      end
    end
  end
)

figures(
  "left alone for 10 minutes, at y = 0 and y = 500",
  { ["gap error"] = 0.01, speed = 0.001 },
  function(rate, note)
    for _, y in ipairs { 0, 500 } do
      local world = nadir.world { rate = rate }
      floor(world, y)
      local crafts = fleet(world, { 0, y + 1.3, 0 }, nil, { 400 })
      for _, craft in ipairs(crafts) do
        craft.body.lock_position = "xz"
      end
      world:run(600)
      for _, craft in ipairs(crafts) do
        note("gap error", math.abs(craft.body.position.y - 0.25 - y - 1), craft.label)
        note(
          "speed",
          craft.body.velocity:length() + 2 * craft.body.angular_velocity:length(),
          craft.label
        )
      end
    end
  end
)

-- Notes how each rides for `seconds`, after 2 to settle. `before` runs before each tick.
local function ride(world, crafts, seconds, note, before, x, z)
  local touches = 0
  world:on("contact", function()
    touches = touches + 1
  end)
  local every, count = math.floor(world.rate / 30), 0
  for step = 1 - 2 * world.rate, seconds * world.rate do
    before(world.time + world.dt)
    tick(world, crafts, x, z)
    if step > 0 and step % every == 0 then
      count = count + 1
      for _, craft in ipairs(crafts) do
        local gap, least, tilt = hovering.measure(craft.body)
        craft.squares = craft.squares + (gap - 1) ^ 2
        craft.own_squares = (craft.own_squares or 0) + (craft.hover.gap - 1) ^ 2
        note("clearance lost", 1 - least, craft.label)
        note("tilt", tilt, craft.label)
      end
    end
  end
  for _, craft in ipairs(crafts) do
    note("RMS gap error", math.sqrt(craft.squares / count), craft.label)
    note("RMS of its own gap", math.sqrt(craft.own_squares / count), craft.label)
  end
  note("touches", touches, "any")
end

figures("a platform on a sine of 1 m at 1 rad/s", { ["RMS gap error"] = 0.01 }, function(rate, note)
  local world = nadir.world { rate = rate }
  local platform = floor(world, 0, "kinematic")
  ride(world, fleet(world, { 0, 1, 0 }), 13, note, function(time)
    platform:move_to { 0, math.sin(time) - 0.5, 0 }
  end)
end)

local function morphing(rate, seed, note, prepare)
  local world, noise, heights = nadir.world { rate = rate }, nadir.perlin(seed), {}
  local function fill(time)
    for i = 0, 63 do
      heights[i + 1] = 2.1 * noise((i % 8 - 3.5 + 3 * time) / 10, (i // 8 - 3.5 + 3 * time) / 10)
    end
    return heights
  end
  local shape = nadir.heightfield { columns = 8, rows = 8, cell = 1, heights = fill(0) }
  world:body { type = "static", shape = shape }
  ride(world, prepare(world), 30, note, function(time)
    shape:set_heights(fill(time))
  end)
end

local TERRAIN =
  { ["RMS gap error"] = 0.015, ["RMS of its own gap"] = 0.015, tilt = 5, ["clearance lost"] = 0.4 }
figures("morphing terrain", TERRAIN, function(rate, note)
  for seed = 1, 5 do
    morphing(rate, seed, note, function(world)
      return fleet(world, { 0, 1.5, 0 }, nil, seed > 1 and { 400 } or nil)
    end)
  end
end)

figures(
  "morphing terrain, with any one thruster destroyed",
  { touches = 1, ["clearance lost"] = 1 },
  function(rate, note)
    for seed = 1, 5 do
      morphing(rate, seed, note, function(world)
        world:set_collision("default", "default", false)
        local crafts = {}
        for _, layout in ipairs(hovering.LAYOUTS) do
          for lost = 1, #layout > 1 and #layout or 0 do
            local craft = hovering.craft(world, layout, { 0, 1.5, 0 })
            craft.label, craft.squares = ("%d of %d lost"):format(lost, #layout), 0
            craft.thrusters[lost].health = 0
            crafts[#crafts + 1] = craft
          end
        end
        return crafts
      end)
    end
  end
)

figures(
  "20 m/s over hills of 30 m",
  { ["RMS gap error"] = 0.03, ["RMS of its own gap"] = 0.03, touches = 1 },
  function(rate, note)
    for seed = 1, 5 do
      local world, noise = nadir.world { rate = rate }, nadir.perlin(seed)
      local function height(x, z)
        return 2.1 * noise((x + 11) / 30, z / 30)
      end
      world:body {
        type = "static",
        shape = nadir.heightfield { columns = 9, rows = 701, cell = 1, heights = height },
      }
      local crafts =
        fleet(world, { 0, height(0, 330) + 1.2, 330 }, nil, seed > 1 and { 400 } or nil)
      ride(world, crafts, 30, note, function() end, 0, -20)
    end
  end
)

figures(
  "held down for 5 s with the integrator on, then let go",
  { overshoot = 0.1 },
  function(rate, note)
    for _, depth in ipairs { 0.05, 0.1, 0.2, 0.3, 0.5, 0.9 } do
      local world = nadir.world { rate = rate }
      floor(world, 0)
      local crafts = fleet(world, { 0, 1, 0 }, function()
        return { integrator = true }
      end)
      world:run(5, function()
        for _, craft in ipairs(crafts) do
          craft.body.position, craft.body.velocity = { 0, 1.25 - depth, 0 }, { 0, 0, 0 }
        end
      end)
      for _ = 1, 3 * rate do
        tick(world, crafts)
        for _, craft in ipairs(crafts) do
          note("overshoot", craft.body.position.y - 1.25, craft.label .. ", from " .. depth)
        end
      end
    end
  end
)
