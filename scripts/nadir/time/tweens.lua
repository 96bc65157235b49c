-- world:tween, which moves fields of a table or a body smoothly to new values.
--
-- Before the physics, a tween sets each field to its value for the end of the tick. A kinematic
-- body is given the velocity that takes it there instead, so that it carries what stands on it.

local check = require "nadir.util.check"
local easing = require "nadir.time.easing"
local interpolation = require "nadir.time.interpolation"
local jobs = require "nadir.time.jobs"
local native = require "nadir.native"
local scheduler = require "nadir.sim.scheduler"
local world_storage = require "nadir.sim.world_storage"

---One field that a tween changes.
---@class nadir.internal.Track
---@field field any
---@field form any the field's first value, whose form it keeps, such as "#ff8800" for a colour
---@field from any
---@field to any
---@field from_alpha number? for a colour that has an alpha
---@field to_alpha number? without one, a colour keeps the alpha that it has

---@class nadir.internal.Tween: nadir.internal.Job
---@field target any
---@field tracks nadir.internal.Track[]
---@field seconds number
---@field ease fun(t: number): number
---@field location string the script's line that made it
---@field began number?
---@field has_arrived boolean? whether it has run to its end

---What the tweens of one target share.
---@class nadir.internal.Tweened
---@field count integer how many tweens it has
---@field newest table<any, nadir.internal.Tween> by field. Only the newest tween of a field sets it
---@field tick integer? the tick for which `position` and `rotation` were set
---@field position nadir.Vec3? where a kinematic body is going
---@field rotation nadir.Quat?

local tweens = {}

local TWEEN = scheduler.define("tween", "tween")

local FIELDS = check.merge(
  jobs.OPTIONS,
  { target = true, to = "table", seconds = "number", ease = "string or function" }
)

local VALUES = 'a number, a vector, a quat or a colour such as "#ff8800"'

---@type fun(world: nadir.World): table<any, nadir.internal.Tweened>
local tweened_in = world_storage.slot(function()
  return {}
end)

---@param target any
---@param field any
---@return any plain see `interpolation.read`
---@return number? alpha
local function read_field(target, field)
  local plain, alpha = interpolation.read(target[field])
  local kind = native.type(target)
  if field == "color" and (kind == "body" or kind == "character") then
    alpha = (kind == "body" and target or target.body).alpha
  end
  return plain, alpha
end

---@param target any
---@param field any
---@param goal any
---@return nadir.internal.Track
local function read_track(target, field, goal)
  local form, label = target[field], tostring(field)
  local from, from_alpha = read_field(target, field)
  local to, to_alpha = interpolation.read(goal)
  if form == nil then
    check.fail("tween", "the target has no field '%s' to start from", label)
  elseif from == nil then
    check.fail("tween", "the target's %s must be %s, got %s", label, VALUES, native.type(form))
  elseif to == nil then
    check.fail("tween", "to.%s must be %s, got %s", label, VALUES, native.type(goal))
  elseif native.type(from) ~= native.type(to) then
    local format = "to.%s must be a %s, as the target's is, got %s"
    check.fail("tween", format, label, native.type(from), native.type(goal))
  end
  return {
    field = field,
    form = form,
    from = from,
    to = to,
    from_alpha = from_alpha,
    to_alpha = to_alpha,
  }
end

---@param tween nadir.internal.Tween
---@param track nadir.internal.Track
---@param fraction number
---@return any
local function value_of(tween, track, fraction)
  local value = interpolation.between(track.from, track.to, fraction)
  if tween.subject and track.field == "color" and native.type(value) == "vec3" then
    value = interpolation.clamp_color(value)
  end
  local alpha = nil
  if track.to_alpha then
    alpha = interpolation.between(track.from_alpha or 1, track.to_alpha, fraction)
  elseif track.from_alpha then -- Another tween may be changing the alpha.
    alpha = select(2, read_field(tween.target, track.field))
  end
  return interpolation.write(value, track.form, alpha)
end

---@param target any
---@return nadir.Body? body the target, or a vehicle's body, if that is kinematic
local function kinematic_body(target)
  local body = native.type(target) == "vehicle" and target.body or target
  return native.type(body) == "body" and body.type == "kinematic" and body or nil
end

---Sets the fields to their values for the end of the coming tick.
---@param tween nadir.internal.Tween
local function advance(tween)
  local world, target = tween.schedule.world, tween.target
  local tweened, body, tick = tweened_in(world)[target], kinematic_body(target), world.tick + 1
  local fraction = 1
  if tick < tween.due then
    fraction = tween.ease(math.max(tick - tween.began, 0) / (tween.due - tween.began))
    check.type("tween", "what the ease returns", fraction, "number")
  end
  for _, track in ipairs(tween.tracks) do
    local field = track.field
    if tweened.newest[field] == tween then
      local value = value_of(tween, track, fraction)
      if body and (field == "position" or field == "rotation") then
        if tweened.tick ~= tick then
          tweened.tick, tweened.position, tweened.rotation = tick, body.position, nil
        end
        tweened[field] = value
        body:move_to(tweened.position, tweened.rotation)
      else
        target[field] = value
      end
    end
  end
end

---A tween runs with no script on the call stack, so an error gets the line that made the tween.
---@param tween nadir.internal.Tween
---@return boolean
function TWEEN.poll(tween)
  local ok, message = pcall(advance, tween)
  if not ok then
    scheduler.finish(tween)
    error(("%stween: %s"):format(tween.location, tostring(message):gsub("^tween: ", "")), 0)
  end
  return true
end

---Takes the tween's fields over from older tweens, and makes it due at its end.
---@param tween nadir.internal.Tween
local function attach(tween)
  local world = tween.schedule.world
  local all = tweened_in(world)
  local tweened = all[tween.target] or { count = 0, newest = {} }
  all[tween.target], tweened.count = tweened, tweened.count + 1
  for _, track in ipairs(tween.tracks) do
    local rival = tweened.newest[track.field]
    tweened.newest[track.field] = rival and rival.serial > tween.serial and rival or tween
  end
  scheduler.sleep(tween, tween.began, tween.seconds)
  if tween.due <= world.tick then -- It needs one tick in which to set its fields.
    scheduler.sleep(tween, world.tick, 0)
  end
end

---@param tween nadir.internal.Tween
function TWEEN.release(tween)
  if not tween.began then
    return
  end
  local all = tweened_in(tween.schedule.world)
  local tweened = all[tween.target]
  for _, track in ipairs(tween.tracks) do
    if tweened.newest[track.field] == tween then
      tweened.newest[track.field] = nil
    end
  end
  tweened.count = tweened.count - 1
  all[tween.target] = tweened.count > 0 and tweened or nil
end

---@param tween nadir.internal.Tween
function TWEEN.start(tween)
  for _, track in ipairs(tween.tracks) do -- A `build` may have changed the target since.
    local from, from_alpha = read_field(tween.target, track.field)
    track.from, track.from_alpha = from or track.from, from_alpha
  end
  tween.began = scheduler.now(tween)
  attach(tween)
  scheduler.poll(tween)
end

---@param tween nadir.internal.Tween
function TWEEN.wake(tween)
  tween.has_arrived = true
  scheduler.finish(tween)
end

---After a reload, a tween keeps its start, and takes everything else from the new script. If
---`build` has made the table of a finished tween anew, the table gets the final values.
---@param tween nadir.internal.Tween
---@param fields nadir.internal.Tween
local function update(tween, fields)
  if tween.has_ended then
    local is_remade = tween.has_arrived and not fields.subject and tween.target ~= fields.target
    for _, track in ipairs(is_remade and fields.tracks or {}) do
      fields.target[track.field] = value_of(fields, track, 1)
    end
    tween.target = fields.target
    return
  end
  local starts = {}
  for _, track in ipairs(tween.target == fields.target and tween.tracks or {}) do
    starts[track.field] = track
  end
  for _, track in ipairs(fields.tracks) do
    local start = starts[track.field]
    if start and native.type(start.from) == native.type(track.to) then
      track.from, track.from_alpha = start.from, start.from_alpha
    end
  end
  TWEEN.release(tween)
  tween.target, tween.subject, tween.tracks = fields.target, fields.subject, fields.tracks
  tween.seconds, tween.ease, tween.location = fields.seconds, fields.ease, fields.location
  attach(tween)
end

---Implements world:tween.
---@param world nadir.World
---@param fields any
---@return nadir.internal.Job
function tweens.tween(world, fields)
  check.fields("tween", fields, FIELDS)
  local target, ease = fields.target, fields.ease or "linear"
  local is_thing = jobs.can_be_destroyed(target)
  if not is_thing and type(target) ~= "table" then
    local format = "target must be a table, a body or another thing in a world, got %s"
    check.fail("tween", format, native.type(target))
  end
  check.type("tween", "to", fields.to, "table")
  jobs.check_seconds("tween", fields.seconds)
  if type(ease) == "string" and not easing[ease] then
    check.fail("tween", "%s", native.unknown_name_message("ease", ease, check.names(easing)))
  end
  local tracks = {}
  for field, goal in pairs(fields.to) do
    tracks[#tracks + 1] = read_track(target, field, goal)
  end
  return jobs.make(world, TWEEN, { name = fields.name, owner = fields.owner }, {
    target = target,
    subject = is_thing and native.type(target) ~= "table" and target or nil,
    tracks = tracks,
    seconds = fields.seconds + 0.0,
    ease = easing[ease] or ease,
    location = native.location(),
  }, update)
end

return tweens
