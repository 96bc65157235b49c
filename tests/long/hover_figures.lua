-- Checks the figures in docs/hover.md, for each thruster layout at each tick rate. Each limit is
-- the bound that the page states, so change the two together. With FIGURES set in the environment,
-- the measured values are printed.

package.path = debug.getinfo(1, "S").source:match "^@(.*)long/" .. "api/?.lua;" .. package.path
local hovering = require "hovering"
local nadir = require "nadir"
local t = require "nadir.test"

local vec3 = nadir.vec3

-- Declares a scenario that calls `fn(rate, report)` at each tick rate. `fn` reports measurements
-- with `report(figure, value, label)`. The largest value of each figure must be under
-- `limits[figure]`.
local function figures_scenario(name, limits, fn)
  t.scenario(name, function()
    local worst, where = {}, {}
    for _, rate in ipairs(hovering.RATES) do
      fn(rate, function(figure, value, label)
        -- NaN counts as the worst value. No number compares above NaN, so none replaces it.
        if value ~= value or value > (worst[figure] or -math.huge) then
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

-- Makes a craft of each layout and mass at one position, where they pass through each other. The
-- masses are 40, 400 and 40,000 kg by default. `fields`, if given, returns each rig's fields.
local function make_crafts(world, position, fields, masses)
  world:set_collision("default", "default", false)
  local crafts = {}
  for _, layout in ipairs(hovering.LAYOUTS) do
    for _, mass in ipairs(masses or { 40, 400, 40000 }) do
      local craft = hovering.craft(world, layout, position, fields and fields(), { mass = mass })
      craft.label, craft.squared_error = ("%d thrusters, %d kg"):format(#layout, mass), 0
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

-- Takes one tick, with each craft's horizontal velocity held at `x` and `z`.
local function tick(world, crafts, x, z)
  for _, craft in ipairs(crafts) do
    hovering.set_horizontal_velocity(craft.body, x, z)
  end
  world:step()
end

figures_scenario(
  "a hull dropped from 3 m above its ride height, level or tilted, settles with no overshoot",
  { ["settling time"] = 0.97, overshoot = 1e-5 },
  function(rate, report)
    for _, axis in ipairs { false, vec3(1, 0, 0), vec3(0, 0, 1), vec3(-1, 0, 1) } do
      local world = nadir.world { rate = rate }
      floor(world, 0)
      local crafts = make_crafts(world, { 0, 4, 0 })
      for _, craft in ipairs(crafts) do
        craft.body.rotation = axis and nadir.quat.axis_angle(axis, math.rad(20))
          or nadir.quat.identity
      end
      for _ = 1, 4 * rate do
        tick(world, crafts)
        for _, craft in ipairs(crafts) do
          local height_error = craft.body:to_world({ 0, -0.25, 0 }).y - 1
          report("settling time", math.abs(height_error) > 0.05 and world.time or 0, craft.label)
          report("overshoot", -height_error, craft.label)
        end
      end
    end
  end
)

figures_scenario(
  "a hull left alone for 10 minutes stays still, at y = 0 and at y = 500",
  { ["gap error"] = 1e-5, speed = 1e-5 },
  function(rate, report)
    for _, y in ipairs { 0, 500 } do
      local world = nadir.world { rate = rate }
      floor(world, y)
      local crafts = make_crafts(world, { 0, y + 1.3, 0 }, nil, { 400 })
      for _, craft in ipairs(crafts) do
        craft.body.lock_position = "xz"
      end
      world:run(600)
      for _, craft in ipairs(crafts) do
        report("gap error", math.abs(craft.body.position.y - 0.25 - y - 1), craft.label)
        report(
          "speed",
          craft.body.velocity:length() + 2 * craft.body.angular_velocity:length(),
          craft.label
        )
      end
    end
  end
)

-- Lets the crafts settle for 2 s, and then reports how they ride for `seconds`, sampled 30 times a
-- second. `before` runs before each tick, and is given the time at the end of that tick.
local function ride(world, crafts, seconds, report, before, x, z)
  local touches = 0
  world:on("contact", function()
    touches = touches + 1
  end)
  local sample_interval, count = math.floor(world.rate / 30), 0
  for step = 1 - 2 * world.rate, seconds * world.rate do
    before(world.time + world.dt)
    tick(world, crafts, x, z)
    if step > 0 and step % sample_interval == 0 then
      count = count + 1
      for _, craft in ipairs(crafts) do
        local gap, smallest_gap, tilt = hovering.measure(craft.body)
        craft.squared_error = craft.squared_error + (gap - 1) ^ 2
        craft.reported_squared_error = (craft.reported_squared_error or 0)
          + (craft.hover.gap - 1) ^ 2
        report("clearance lost", 1 - smallest_gap, craft.label)
        report("tilt", tilt, craft.label)
      end
    end
  end
  for _, craft in ipairs(crafts) do
    report("RMS gap error", math.sqrt(craft.squared_error / count), craft.label)
    report("RMS error of hover.gap", math.sqrt(craft.reported_squared_error / count), craft.label)
  end
  report("touches", touches, "any")
end

figures_scenario(
  "a hull follows a platform that rises and falls by 1 m at 1 rad/s",
  { ["RMS gap error"] = 0.0015 },
  function(rate, report)
    local world = nadir.world { rate = rate }
    local platform = floor(world, 0, "kinematic")
    ride(world, make_crafts(world, { 0, 1, 0 }), 13, report, function(time)
      platform:move_to { 0, math.sin(time) - 0.5, 0 }
    end)
  end
)

-- Rides the crafts that `prepare(world)` returns over Perlin terrain that moves under them.
local function ride_morphing_terrain(rate, seed, report, prepare)
  local world, noise, heights = nadir.world { rate = rate }, nadir.perlin(seed), {}
  local function fill(time)
    for i = 0, 63 do
      heights[i + 1] = 2.1 * noise((i % 8 - 3.5 + 3 * time) / 10, (i // 8 - 3.5 + 3 * time) / 10)
    end
    return heights
  end
  local shape = nadir.heightfield { columns = 8, rows = 8, cell = 1, heights = fill(0) }
  world:body { type = "static", shape = shape }
  ride(world, prepare(world), 30, report, function(time)
    shape:set_heights(fill(time))
  end)
end

-- The crafts ride at 1 m, so losing under 0.2 m leaves a clearance of over 0.80 m.
local TERRAIN = {
  ["RMS gap error"] = 0.011,
  ["RMS error of hover.gap"] = 0.011,
  tilt = 2.4,
  ["clearance lost"] = 0.2,
}
figures_scenario("a hull follows morphing terrain", TERRAIN, function(rate, report)
  for seed = 1, 5 do
    ride_morphing_terrain(rate, seed, report, function(world)
      return make_crafts(world, { 0, 1.5, 0 }, nil, seed > 1 and { 400 } or nil)
    end)
  end
end)

figures_scenario(
  "a hull stays clear of morphing terrain with any one thruster destroyed",
  { touches = 1, ["clearance lost"] = 0.2 },
  function(rate, report)
    for seed = 1, 5 do
      ride_morphing_terrain(rate, seed, report, function(world)
        world:set_collision("default", "default", false)
        local crafts = {}
        for _, layout in ipairs(hovering.LAYOUTS) do
          for lost = 1, #layout > 1 and #layout or 0 do
            local craft = hovering.craft(world, layout, { 0, 1.5, 0 })
            craft.label, craft.squared_error = ("%d of %d lost"):format(lost, #layout), 0
            craft.thrusters[lost].health = 0
            crafts[#crafts + 1] = craft
          end
        end
        return crafts
      end)
    end
  end
)

figures_scenario(
  "a hull follows hills 30 m wide at 20 m/s without touching them",
  { ["RMS gap error"] = 0.01, ["RMS error of hover.gap"] = 0.01, touches = 1 },
  function(rate, report)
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
        make_crafts(world, { 0, height(0, 330) + 1.2, 330 }, nil, seed > 1 and { 400 } or nil)
      ride(world, crafts, 30, report, function() end, 0, -20)
    end
  end
)

figures_scenario(
  "a hull held down for 5 s with the integrator on barely overshoots when released",
  { overshoot = 0.053 },
  function(rate, report)
    for _, depth in ipairs { 0.05, 0.1, 0.2, 0.3, 0.5, 0.9 } do
      local world = nadir.world { rate = rate }
      floor(world, 0)
      local crafts = make_crafts(world, { 0, 1, 0 }, function()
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
          report("overshoot", craft.body.position.y - 1.25, craft.label .. ", from " .. depth)
        end
      end
    end
  end
)

t.scenario("cargo of the hull's own mass lowers the hull by 6.5 to 9.3 cm", function()
  -- A continuous spring of 2 Hz would give g / (4 pi)^2, which is 6.2 cm.
  for rate, sag in pairs { [30] = 0.093, [60] = 0.076, [240] = 0.065 } do
    local world = nadir.world { rate = rate }
    floor(world, 0)
    local crafts = make_crafts(world, { 0, 1, 0 })
    world:run(4, function()
      for _, craft in ipairs(crafts) do
        craft.body:add_force({ 0, -9.81, 0 }, "acceleration")
      end
    end)
    for _, craft in ipairs(crafts) do
      t.near(1.25 - craft.body.position.y, sag, 0.0005, ("%s at %d Hz"):format(craft.label, rate))
    end
  end
end)

t.scenario("a surface that is tilted 73 degrees from the hull is not ground", function()
  for degrees, is_ground in pairs { [72] = true, [73] = false } do
    local world = nadir.world { gravity = { 0, 0, 0 } }
    local slope = floor(world, 0)
    slope.rotation = nadir.quat.axis_angle({ 0, 0, 1 }, math.rad(degrees))
    slope.position = slope.rotation * { 0, -0.5, 0 }
    local hull = world:body { shape = nadir.sphere(0.1), position = { 0, 1, 0 } }
    local rig = hull:hover { thrusters = { hull:thruster { at = { 0, 0, 0 } } } }
    world:step()
    t.equal(rig.grounded, is_ground, degrees)
  end
end)

-- The test lab's table in docs/hover.md: the RMS error in height on each ground, in cm, and the
-- greatest tilt on the terrain, in degrees. An undamped spring keeps bouncing off the ground, which
-- is chaotic, so it has only a lower bound. On the terrain it overturns.
local LEAST_UNDAMPED_ERROR = 50
local TEST_LAB = {
  ["single"] = { undamped = true },
  ["single, PID"] = { 0.2, 1.8, 11.1, tilt = 18 },
  ["modular"] = { undamped = true },
  ["modular, PID"] = { 0.2, 1.8, 4.4, tilt = 3 },
  ["rig"] = { 0.0, 0.1, 2.1, tilt = 1 },
}

t.scenario("the test lab's set-ups give the figures in the manual", function()
  local setups, measure = require "testlab.setups", require "testlab.measure"
  local play, squared_error, tilts, ticks = t.load "testlab", {}, {}, 0
  play:run(5)
  play:run(30, function()
    ticks = ticks + 1
    for _, crafts in ipairs(play.state.crafts) do
      for _, craft in ipairs(crafts) do
        local gap, tilt = measure(craft.body)
        squared_error[craft] = (squared_error[craft] or 0) + (gap - 1) ^ 2
        tilts[craft] = math.max(tilts[craft] or 0, tilt)
      end
    end
  end)
  t.equal(#setups, 5)
  for column, setup in ipairs(setups) do
    local expected = TEST_LAB[setup.name]
    for ground = 1, expected.undamped and 2 or 3 do
      local centimetres = 100 * math.sqrt(squared_error[play.state.crafts[ground][column]] / ticks)
      if expected.undamped then
        t.less(LEAST_UNDAMPED_ERROR, centimetres, setup.name)
      else
        t.near(centimetres, expected[ground], 0.05, setup.name)
      end
    end
    local terrain_tilt = tilts[play.state.crafts[3][column]]
    if expected.tilt then
      t.near(terrain_tilt, expected.tilt, 0.5, setup.name)
    else
      t.less(90, terrain_tilt, setup.name .. " overturns")
    end
  end
end)
