---@meta
-- Values belong to no world, and may be kept for ever. Only a heightfield can change.

---A vec3, or a table of three numbers.
---@alias nadir.Vector nadir.Vec3|number[]|{ x: number, y: number, z: number }

---Red, green and blue from 0 to 1, or a string like "#ff8800".
---@alias nadir.Color nadir.Vector|string

---Three finite numbers. Between two vectors, `*` and `/` work on each component.
---@class nadir.Vec3
---@operator add(nadir.Vector): nadir.Vec3
---@operator sub(nadir.Vector): nadir.Vec3
---@operator mul(nadir.Vector|number): nadir.Vec3
---@operator div(nadir.Vector|number): nadir.Vec3
---@operator unm: nadir.Vec3
local Vec3 = {
  -- Declared with @field, these would make the checker refuse `body.position = { 1, 2, 3 }`.
  x = 0.0,
  y = 0.0,
  z = 0.0,
}

---@return number
function Vec3:length() end

---The same direction at length 1. The zero vector gives `fallback`, or with none is an error.
---@param fallback nadir.Vector?
---@return nadir.Vec3
function Vec3:normalized(fallback) end

---@param other nadir.Vector
---@return number
function Vec3:dot(other) end

---@param other nadir.Vector
---@return nadir.Vec3
function Vec3:cross(other) end

---@param other nadir.Vector
---@return number
function Vec3:distance(other) end

---The point that is `fraction` of the way to `other`.
---@param other nadir.Vector
---@param fraction number
---@return nadir.Vec3
function Vec3:lerp(other, fraction) end

---@return number x
---@return number y
---@return number z
function Vec3:unpack() end

---A rotation. `a * b` turns by `b` and then by `a`; `q * v` turns a vector.
---@class nadir.Quat
---@field x number
---@field y number
---@field z number
---@field w number
---@operator mul(nadir.Quat): nadir.Quat
---@operator mul(nadir.Vector): nadir.Vec3
local Quat = {}

---@return nadir.Quat
function Quat:inverse() end

---The rotation that is `fraction` of the way to `other`, by the shorter way round.
---@param other nadir.Quat
---@param fraction number
---@return nadir.Quat
function Quat:slerp(other, fraction) end

---@return number x
---@return number y
---@return number z
---@return number w
function Quat:unpack() end

---@class nadir.QuatLibrary
---@field identity nadir.Quat no rotation
local quat = {}

---Counter-clockwise, seen from the tip of the axis.
---@param axis nadir.Vector of any length but zero
---@param angle number
---@return nadir.Quat
function quat.axis_angle(axis, angle) end

---The rotation that points -Z along `forward`, with +Y as near to `up` as it can be.
---@param forward nadir.Vector
---@param up nadir.Vector? +Y by default
---@return nadir.Quat
function quat.look(forward, up) end

---The shortest rotation that turns one direction into another.
---@param from nadir.Vector
---@param to nadir.Vector
---@return nadir.Quat
function quat.between(from, to) end

---From components, which are scaled to length 1.
---@param x number
---@param y number
---@param z number
---@param w number
---@return nadir.Quat
function quat.new(x, y, z, w) end

---Any number of bodies may share a shape.
---@class nadir.Shape
---@field kind "sphere"|"capsule"|"box"|"hull"|"cylinder"|"compound"|"mesh"|"heightfield"
---@field volume number 0 for a mesh or a heightfield
---@field min nadir.Vec3 the lowest corner of the box around it, in its own frame
---@field max nadir.Vec3 the highest
local Shape = {}

---Morphs a heightfield, on every body that has it. Queries see the new form at once. In the next
---tick the surface moves there, at the velocity that implies, and lifts what rests on it.
---@param heights nadir.Heights
function Shape:set_heights(heights) end
