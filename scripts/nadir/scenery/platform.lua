-- Platforms: kinematic bodies whose pose is a function of the world's time.
--
-- The pose depends on nothing else, so a snapshot or a reload has no state to put back.

local body_data = require "nadir.sim.body_data"
local check = require "nadir.util.check"
local core = require "nadir.core"
local declarations = require "nadir.sim.declarations"
local instances = require "nadir.sim.instances"
local native = require "nadir.native"
local world_scripts = require "nadir.sim.world_scripts"

local vec3, quat = core.vec3, core.quat

local X_AXIS = vec3(1, 0, 0)
local MOTION_FIELDS = { "sine", "path", "spin", "position", "rotation" }

---@param fields table
---@return fun(time: number): nadir.Vec3 offset
local function sine_motion(fields)
  check.fields("platform: sine", fields, { amplitude = true, period = "number", phase = "number" })
  local amplitude, period, phase = vec3(fields.amplitude), fields.period, fields.phase or 0
  if not period or period <= 0 then
    check.fail("platform: sine", "period must be above 0")
  end
  return function(time)
    -- The x of a rotation about X is the sine of half its angle. Unlike math.sin, it has the same
    -- bits on every system.
    return amplitude * quat.axis_angle(X_AXIS, 2 * (2 * math.pi * time / period + phase)):unpack()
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
  local legs, period = {}, 0
  for i, from in ipairs(stops) do
    local to = stops[i % #stops + 1]
    legs[i] = { from = from, to = to, start = period + wait, duration = from:distance(to) / speed }
    period = legs[i].start + legs[i].duration
  end
  if #stops < 2 or speed <= 0 or wait < 0 or period == 0 then
    check.fail(
      "platform: path",
      "needs two different points or more, a speed above 0, and no negative wait"
    )
  end
  return function(time)
    time = time % period
    local leg = legs[1]
    for i = 1, #legs do
      leg = legs[i]
      if time < leg.start + leg.duration then
        break
      end
    end
    local fraction = leg.duration > 0 and (time - leg.start) / leg.duration or 0
    if fraction <= 0 or fraction >= 1 then
      return fraction <= 0 and leg.from or leg.to
    end
    return leg.from:lerp(
      leg.to,
      fields.ease and fraction * fraction * (3 - 2 * fraction) or fraction
    )
  end
end

---@param world nadir.World
---@param fields table
---@return fun(time: number): nadir.Vec3, nadir.Quat pose_at
local function read_motion(world, fields)
  for _, name in ipairs(MOTION_FIELDS) do
    if fields[name] == false then
      check.fail("platform", "%s must not be false: leave it out", name)
    end
  end
  local sine = fields.sine and sine_motion(fields.sine)
  local path = fields.path and path_motion(fields.path)
  local spin, origin = vec3(fields.spin or { 0, 0, 0 }), vec3(fields.position or { 0, 0, 0 })
  local rest = fields.rotation or quat.identity
  check.type("platform", "rotation", rest, "quat")
  if spin:length() * world.dt >= math.pi then
    local fastest = math.pi / world.dt
    check.fail("platform", "spin must be under half a turn in a tick, which is %g rad/s", fastest)
  end

  local axis, rate = spin:normalized { 0, 1, 0 }, spin:length()
  return function(time)
    local position = sine and origin + sine(time) or origin
    return path and position + path(time) or position,
      rate > 0 and quat.axis_angle(axis, rate * time) * rest or rest
  end
end

---Makes the step function, which sends the body to its pose at the end of the coming tick.
---@param world nadir.World
---@param pose_at fun(time: number): nadir.Vec3, nadir.Quat
---@return fun(self: { body: nadir.Body })
local function make_step(world, pose_at)
  local rate = world.rate
  local cached_tick, start_position, start_rotation -- The last tick's target, to save work.
  return function(self)
    local tick = world.tick
    if cached_tick ~= tick then
      start_position, start_rotation = pose_at(tick / rate)
    end
    local position, rotation = pose_at((tick + 1) / rate)
    native.move_platform(self.body, start_position, start_rotation, position, rotation)
    cached_tick, start_position, start_rotation = tick + 1, position, rotation
  end
end

return native.api_function(function(world, fields)
  check.type("platform", "the first argument", world, "world")
  check.type("platform", "the second argument", fields, "table")
  if fields.type ~= nil and fields.type ~= "kinematic" then
    check.fail("platform", "a platform is always kinematic: leave type out")
  end
  local pose_at, body = read_motion(world, fields), check.merge(fields, { type = "kinematic" })
  body.sine, body.path, body.spin = nil, nil, nil
  body.position, body.rotation = pose_at(world.time)

  local function update(record)
    local platform = record.instance
    platform.body, record.declaration =
      body_data.declare_body(world, body, platform.body, record.declaration, true)
    platform.step = make_step(world, pose_at)
  end
  local function create()
    local record = { kind = "platform", instance = {} }
    update(record)
    instances.add(world, record)
    world_scripts.enable(world)
    return record
  end
  return declarations.instance(world, "platform", body.name, create, update).instance.body
end)
