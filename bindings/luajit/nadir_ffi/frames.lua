-- Copies what a play gives a host to draw into plain tables, which stay valid for ever.

local enums = require "nadir_ffi.declarations"
local values = require "nadir_ffi.values"

local frames = {}

---@class nadir_ffi.BodyState
---@field body nadir_ffi.Body
---@field type "static"|"kinematic"|"dynamic"
---@field position nadir_ffi.Vec3
---@field rotation nadir_ffi.Quat
---@field velocity nadir_ffi.Vec3
---@field angular_velocity nadir_ffi.Vec3
---@field color number[] red, green and blue
---@field shape_id string? the key for a cache of meshes, or nil if the body is not drawn

---<nadir/event.h> says which fields each kind has.
---@class nadir_ffi.Event
---@field kind string such as "contact" or "jump"
---@field tick integer
---@field is_repeat boolean
---@field a nadir_ffi.Body
---@field b nadir_ffi.Body
---@field point nadir_ffi.Vec3
---@field normal nadir_ffi.Vec3
---@field impulse number
---@field speed number

---@class nadir_ffi.Frame
---@field bodies nadir_ffi.BodyState[] all that move
---@field events nadir_ffi.Event[] those since the last frame
---@field scenery_id string changes whenever a static body does
---@field camera { position: nadir_ffi.Vec3, rotation: nadir_ffi.Quat, fov_deg: number }

---@param enum table<string, integer>
---@return table<number, string>
local function names_of(enum)
  local names = {}
  for name, value in pairs(enum) do
    names[value] = name
  end
  return names
end

local BODY_TYPES, EVENT_KINDS = names_of(enums.nd_body_type), names_of(enums.nd_event_kind)

---@param body any an nd_play_body
---@return nadir_ffi.BodyState
function frames.copy_body(body)
  return {
    body = values.from_handle(body.body),
    type = BODY_TYPES[tonumber(body.type)],
    position = values.from_vector(body.pose.position),
    rotation = values.from_quat(body.pose.rotation),
    velocity = values.from_vector(body.velocity.linear),
    angular_velocity = values.from_vector(body.velocity.angular),
    color = { body.color.red, body.color.green, body.color.blue },
    shape_id = body.shape ~= nil and tostring(body.shape_id) or nil,
  }
end

---@param event any an nd_play_event
---@return nadir_ffi.Event
local function copy_event(event)
  return {
    kind = EVENT_KINDS[tonumber(event.kind)] or "other",
    tick = tonumber(event.tick) --[[@as integer]],
    is_repeat = event.is_repeat,
    a = values.from_handle(event.a),
    b = values.from_handle(event.b),
    point = values.from_vector(event.point),
    normal = values.from_vector(event.normal),
    impulse = event.impulse,
    speed = event.speed,
  }
end

---@generic T
---@param array any
---@param count integer
---@param copy fun(item: any): T
---@return T[]
function frames.copy_each(array, count, copy)
  local list = {}
  for i = 1, count do
    list[i] = copy(array[i - 1])
  end
  return list
end

---@param frame any an nd_play_frame
---@return nadir_ffi.Frame
function frames.copy_frame(frame)
  return {
    bodies = frames.copy_each(frame.bodies, frame.body_count, frames.copy_body),
    events = frames.copy_each(frame.events, frame.event_count, copy_event),
    scenery_id = tostring(frame.scenery_id),
    camera = {
      position = values.from_vector(frame.camera.position),
      rotation = values.from_quat(frame.camera.rotation),
      fov_deg = frame.fov_deg,
    },
  }
end

return frames
