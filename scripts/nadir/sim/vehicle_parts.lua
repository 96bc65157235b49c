-- A vehicle's parts, which are its bodies other than the hull, and the joints between them all.

local assembly = require "nadir.sim.assembly"
local body_data = require "nadir.sim.body_data"
local check = require "nadir.util.check"
local core = require "nadir.core"
local native = require "nadir.native"
local vehicle_fields = require "nadir.sim.vehicle_fields"

---A part, a joint or a component that a vehicle has made from an entry in its class.
---@class nadir.internal.Made
---@field object any
---@field declaration userdata
---@field layout string? for a part or a joint: the values that decided where it was put
---@field ends any[]? for a joint: the keys of its two bodies

local vehicle_parts = {}

local HULL = vehicle_fields.HULL
local ZERO, IDENTITY = core.vec3(0, 0, 0), core.quat.identity
local NOTHING = {}

-- The fields that a joint cannot change without being made again.
local JOINT_LAYOUT =
  { "type", "a", "b", "anchor", "anchor_b", "axis", "cone_axis", "suspension_axis", "frame" }

---@param record nadir.internal.ClassRecord
---@param key any a part's key, or else nil or "body" for the hull
---@return nadir.Body
function vehicle_parts.body_of(record, key)
  local part = record.made.parts and record.made.parts[key]
  return part and part.object or record.instance.body
end

---Destroys what a vehicle had made from entries that its class no longer has.
---@param before table<any, nadir.internal.Made>?
---@param now table<any, nadir.internal.Made>
function vehicle_parts.destroy_dropped(before, now)
  for key, old in pairs(before or NOTHING) do
    if not now[key] and old.object.valid then
      old.object:destroy()
    end
  end
end

---Writes some fields as text that is the same only if their values are.
---@param fields table
---@param names string[]
---@return string
local function layout_of(fields, names)
  local words = {}
  for i, name in ipairs(names) do
    local value = fields[name]
    local is_vector, vector = pcall(core.vec3, value or false)
    words[i] = native.type(value) == "quat" and ("%a %a %a %a"):format(value:unpack())
      or is_vector and ("%a %a %a"):format(vector:unpack())
      or tostring(value)
  end
  return table.concat(words, ",")
end

---@param joints table<any, nadir.internal.Made>
---@param counts_broken boolean
---@return table<any, true> keys those of the bodies that the joints connect to the hull
local function connected_keys(joints, counts_broken)
  local neighbours = {}
  for _, joint in pairs(joints) do
    for side, key in ipairs((counts_broken or joint.object.valid) and joint.ends or NOTHING) do
      neighbours[key] = neighbours[key] or {}
      table.insert(neighbours[key], joint.ends[3 - side])
    end
  end
  local reached, pending = { [HULL] = true }, { HULL }
  for _, key in ipairs(pending) do
    for _, other in ipairs(neighbours[key] or NOTHING) do
      pending[#pending + 1], reached[other] = not reached[other] and other or nil, true
    end
  end
  return reached
end

---The parts that move with the hull: all but those that have broken off or been destroyed.
---@param record nadir.internal.ClassRecord
---@return table<any, nadir.Body> by key
local function attached_parts(record)
  local joints, attached = record.made.joints or NOTHING, {}
  local was_joined, is_joined = connected_keys(joints, true), connected_keys(joints, false)
  for key, part in pairs(record.made.parts or NOTHING) do
    attached[key] = part.object.valid and is_joined[key] == was_joined[key] and part.object or nil
  end
  return attached
end

---Puts a part at a pose in the hull's frame, with a motion relative to the hull.
---@param hull nadir.Body
---@param part nadir.Body
---@param fields table the pose and the velocities, in the hull's frame
---@param is_teleport boolean if not, only the motion is set
local function place(hull, part, fields, is_teleport)
  local rotation = hull.rotation
  if is_teleport then
    part.position = hull:to_world(fields.position or ZERO)
    part.rotation = rotation * (fields.rotation or IDENTITY)
  end
  if part.type ~= "static" then
    part.velocity = hull:point_velocity(part.world_center_of_mass)
      + rotation * (fields.velocity or ZERO)
    part.angular_velocity = hull.angular_velocity + rotation * (fields.angular_velocity or ZERO)
  end
end

---The inverse of `place`.
---@param hull nadir.Body
---@param part nadir.Body
---@return table fields
local function measure(hull, part)
  local inverse = hull.rotation:inverse()
  return {
    position = hull:to_local(part.position),
    rotation = inverse * part.rotation,
    velocity = inverse * (part.velocity - hull:point_velocity(part.world_center_of_mass)),
    angular_velocity = inverse * (part.angular_velocity - hull.angular_velocity),
  }
end

---Sets the hull's position, rotation or a velocity. Each attached part keeps its pose and its
---motion relative to the hull.
---@param record nadir.internal.ClassRecord
---@param property string
---@param value any
function vehicle_parts.move(record, property, value)
  local hull = record.instance.body
  local parts, relative = hull.valid and attached_parts(record) or NOTHING, {}
  for key, part in pairs(parts) do
    relative[key] = measure(hull, part)
  end
  hull[property] = value
  local is_teleport = property == "position" or property == "rotation"
  for key, part in pairs(parts) do
    place(hull, part, relative[key], is_teleport)
  end
end

---@param record nadir.internal.ClassRecord
---@param written table<any, table> the class's parts
---@param hull_fields table
---@return boolean whether a part is new, or has a new place
local function declare_parts(record, written, hull_fields)
  local instance, before, now, has_moved = record.instance, record.made.parts, {}, false
  local origin = assembly.check_vector("body", "position", hull_fields.position or ZERO)
  local rotation = hull_fields.rotation or IDENTITY
  check.type("body", "rotation", rotation, "quat")
  record.made.parts = check.merge(before) -- If a part fails, the new ones can then be destroyed.
  for key, own in pairs(written) do
    local old = before and before[key]
    now[key] = old
    if not old or old.object.valid then
      -- A `build` that runs again sees each body where it is declared, which is in world space.
      local fields = vehicle_fields.merge_body(own, nil)
      fields.position = rotation * (own.position or ZERO) + origin
      fields.rotation, fields.color =
        rotation * (own.rotation or IDENTITY), own.color or hull_fields.color
      local body, declaration = body_data.declare_body(
        instance.world,
        fields,
        old and old.object,
        old and old.declaration,
        true
      )
      native.set_owner(body, instance)
      local layout = layout_of(own, { "position", "rotation" })
      now[key] = { object = body, declaration = declaration, layout = layout }
      record.made.parts[key], has_moved = now[key], has_moved or not old or old.layout ~= layout
    end
  end
  vehicle_parts.destroy_dropped(before, now)
  record.made.parts = now
  return has_moved
end

---@param record nadir.internal.ClassRecord
---@param joint table its fields in the class
---@return string
local function joint_layout(record, joint)
  local parts = record.made.parts
  local a, b = parts[joint.a], parts[joint.b]
  return ("%s;%s;%s"):format(layout_of(joint, JOINT_LAYOUT), a and a.layout, b and b.layout)
end

---Creates or updates a joint. One that broke in play stays broken.
---@param record nadir.internal.ClassRecord
---@param written table its fields in the class
---@param old nadir.internal.Made?
---@return nadir.internal.Made?
local function declare_joint(record, written, old)
  local fields, layout = check.merge(written), joint_layout(record, written)
  fields.a, fields.b =
    vehicle_parts.body_of(record, written.a), vehicle_parts.body_of(record, written.b)
  if not (fields.a.valid and fields.b.valid) or old and not old.object.valid then
    return old
  elseif old and old.layout ~= layout then
    old.object:destroy()
    old = nil
  end
  local world, live, declaration = fields.a.world, old and old.object, old and old.declaration
  live, declaration = native.declare_joint(world, fields, nil, nil, false, live, declaration)
  local ends = { written.a or HULL, written.b or HULL }
  return { object = live, declaration = declaration, layout = layout, ends = ends }
end

---Makes joints while the bodies are at rest in the vehicle's frame, so that a joint's fields need
---no conversion, and it is the same at any pose. Then the hull goes back, with its attached parts.
---@param record nadir.internal.ClassRecord
---@param written table<any, table> the class's parts
---@param poses table<any, table> by key: where each part was before this reload
---@param declare_joints fun()
local function assemble(record, written, poses, declare_joints)
  local hull, attached = record.instance.body, attached_parts(record)
  local function set_pose(body, pose)
    if body.valid then
      body.position, body.rotation = pose.position or ZERO, pose.rotation or IDENTITY
    end
  end
  local hull_pose = { position = hull.position, rotation = hull.rotation }
  set_pose(hull, NOTHING)
  for key, part in pairs(record.made.parts) do
    set_pose(part.object, written[key])
  end
  declare_joints()
  set_pose(hull, hull_pose)
  for key, part in pairs(record.made.parts) do
    if attached[key] or part.object.valid and not poses[key] then
      place(hull, part.object, written[key], true)
    else
      set_pose(part.object, poses[key])
    end
  end
end

---Forgets the joints that a class no longer has between the same two bodies, so that they are not
---taken for ones that broke in play.
---@param record nadir.internal.ClassRecord
---@param written table<any, table> the class's joints
---@return table<any, nadir.internal.Made> kept
local function drop_old_joints(record, written)
  local kept = {}
  for key, old in pairs(record.made.joints or NOTHING) do
    local own = written[key]
    kept[key] = own and (own.a or HULL) == old.ends[1] and (own.b or HULL) == old.ends[2] and old
      or nil
  end
  vehicle_parts.destroy_dropped(record.made.joints, kept)
  record.made.joints = kept
  return kept
end

---Makes a vehicle's parts and joints match its class. If the class has changed how they fit
---together, the parts go back to their places around the hull. Otherwise nothing moves.
---@param record nadir.internal.ClassRecord
---@param vehicle_class table
---@param hull_fields table
function vehicle_parts.apply_class(record, vehicle_class, hull_fields)
  local parts = vehicle_fields.get(vehicle_class, "parts")
  local joints = vehicle_fields.get(vehicle_class, "joints")
  if not (parts or joints or record.made.parts) then
    return
  end
  local before, now = drop_old_joints(record, joints or NOTHING), {}
  local poses = {}
  for key, part in pairs(record.made.parts or NOTHING) do
    local body = part.object
    poses[key] = body.valid and { position = body.position, rotation = body.rotation } or nil
  end
  local has_changed = declare_parts(record, parts or NOTHING, hull_fields)
  for key, own in pairs(joints or NOTHING) do
    local old = before[key]
    has_changed = has_changed
      or not old
      or old.object.valid and old.layout ~= joint_layout(record, own)
  end
  local function declare_joints()
    for key, own in pairs(joints or NOTHING) do
      now[key] = declare_joint(record, own, before[key])
    end
  end
  if has_changed then
    assemble(record, parts or NOTHING, poses, declare_joints)
  else
    declare_joints()
  end
  record.made.joints = now

  for field, written in pairs { parts = parts or false, joints = joints or false } do
    local objects = {}
    for key, made in pairs(record.made[field]) do
      objects[key] = made.object
    end
    vehicle_fields.publish(record, field, written and objects or nil)
  end
end

return vehicle_parts
