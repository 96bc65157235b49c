-- Platforms: kinematic bodies whose pose is a function of the world's time.
--
-- They keep no state, so a snapshot or a reload has nothing to put back. Each is a vehicle within,
-- which is what has it stepped and matched on a reload.

local check = require "nadir.check"
local core = require "nadir.core"
local native = require "nadir.native"
local vehicle = require "nadir.vehicle"

local vec3, quat = core.vec3, core.quat

local RIGHT = vec3(1, 0, 0)

---@param fields table
---@return fun(time: number): nadir.Vec3 offset
local function sine_motion(fields)
  check.fields("platform: sine", fields, { amplitude = true, period = "number", phase = "number" })
  local amplitude, period, phase = vec3(fields.amplitude), fields.period, fields.phase or 0
  if not period or period <= 0 then
    check.fail("platform: sine", "period must be above 0")
  end
  return function(time)
    -- A rotation holds the sine of half its angle, and unlike math.sin is the same everywhere.
    return amplitude * quat.axis_angle(RIGHT, 2 * (2 * math.pi * time / period + phase)):unpack()
  end
end

---@param fields table
---@return fun(time: number): nadir.Vec3 offset
local function path_motion(fields)
  check.fields(
    "platform: path",
    fields,
    { points = "table", speed = "number", wait = "number", closed = "boolean", ease = "boolean" }
  )
  local stops, speed, wait = {}, fields.speed or 0, fields.wait or 0
  for i, point in ipairs(check.list("platform: path", "points", fields.points or {})) do
    stops[i] = vec3(point)
  end
  for i = fields.closed and 0 or #stops - 1, 2, -1 do
    stops[#stops + 1] = stops[i]
  end
  local legs, lap = {}, 0
  for i, from in ipairs(stops) do
    local to = stops[i % #stops + 1]
    legs[i] = { from = from, to = to, start = lap + wait, duration = from:distance(to) / speed }
    lap = legs[i].start + legs[i].duration
  end
  if #stops < 2 or speed <= 0 or wait < 0 or lap == 0 then
    check.fail(
      "platform: path",
      "needs two different points or more, a speed above 0, and no negative wait"
    )
  end
  return function(time)
    time = time % lap
    local leg = legs[1]
    for i = 1, #legs do
      leg = legs[i]
      if time < leg.start + leg.duration then
        break
      end
    end
    local share = leg.duration > 0 and (time - leg.start) / leg.duration or 0
    if share <= 0 or share >= 1 then
      return share <= 0 and leg.from or leg.to
    end
    return leg.from:lerp(leg.to, fields.ease and share * share * (3 - 2 * share) or share)
  end
end

return native.entry(function(world, fields)
  check.type("platform", "the first argument", world, "world")
  check.type("platform", "the second argument", fields, "table")
  if fields.type ~= nil and fields.type ~= "kinematic" then
    check.fail("platform", "a platform is always kinematic: leave type out")
  end
  for _, name in ipairs { "sine", "path", "spin", "position", "rotation" } do
    if fields[name] == false then
      check.fail("platform", "%s must not be false: leave it out", name)
    end
  end
  local body = check.merge(fields, { type = "kinematic" })
  body.sine, body.path, body.spin, body.position, body.rotation = nil, nil, nil, nil, nil
  local sine, path =
    fields.sine and sine_motion(fields.sine), fields.path and path_motion(fields.path)
  local spin, origin, rest =
    vec3(fields.spin or { 0, 0, 0 }),
    vec3(fields.position or { 0, 0, 0 }),
    fields.rotation or quat.identity
  check.type("platform", "rotation", rest, "quat")
  if spin:length() * world.dt >= math.pi then
    check.fail(
      "platform",
      "spin must be under half a turn in a tick, which is %g rad/s",
      math.pi / world.dt
    )
  end

  local axis, rate, tick_rate = spin:normalized { 0, 1, 0 }, spin:length(), world.rate

  ---@return nadir.Vec3, nadir.Quat
  local function pose_at(time)
    local position = sine and origin + sine(time) or origin
    return path and position + path(time) or position,
      rate > 0 and quat.axis_angle(axis, rate * time) * rest or rest
  end

  local due, position_due, rotation_due -- Where it was last sent, kept to save work.
  local class = vehicle.define {
    body = body,
    step = function(self)
      local tick = world.tick
      if due ~= tick then
        position_due, rotation_due = pose_at(tick / tick_rate)
      end
      local position, rotation = pose_at((tick + 1) / tick_rate)
      native.guide(self.body, position_due, rotation_due, position, rotation)
      due, position_due, rotation_due = tick + 1, position, rotation
    end,
  }
  local position, rotation = pose_at(world.time)
  local platform =
    world:spawn(class, { name = body.name, position = position, rotation = rotation })
  native.hooks(world).owners[platform.body] = nil -- To scripts it is only a body.
  return platform.body
end)
