---@meta
-- Vectors, rotations, colours and shapes. These values belong to no world, so you can keep them for
-- as long as you like. They are immutable, except for a heightfield's heights.

---A vec3, or a table of three numbers such as `{ 1, 2, 3 }`.
---@alias nadir.Vector nadir.Vec3|number[]|{ x: number, y: number, z: number }

---Red, green and blue from 0 to 1, or a string such as "#ff8800". A fourth number is alpha, as in
---`{ 1, 0.5, 0, 0.5 }` or "#ff880080": 0 is invisible, and 1, the default, is opaque.
---@alias nadir.Color nadir.Vector|{ r: number, g: number, b: number, a: number? }|string

---A vector of three finite numbers, made by `nadir.vec3`. Between two vectors, `*` and `/` work on
---each component separately.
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

---Returns the vector's length.
---@return number
function Vec3:length() end

---Returns the vector of length 1 that has the same direction. For the zero vector it returns
---`fallback`, or raises an error if there is no fallback.
---@param fallback nadir.Vector?
---@return nadir.Vec3
function Vec3:normalized(fallback) end

---Returns the dot product.
---@param other nadir.Vector
---@return number
function Vec3:dot(other) end

---Returns the cross product, by the right-hand rule.
---@param other nadir.Vector
---@return nadir.Vec3
function Vec3:cross(other) end

---Returns the distance between two points.
---@param other nadir.Vector
---@return number
function Vec3:distance(other) end

---Returns the point that is `fraction` of the way from this one to `other`.
---@param other nadir.Vector
---@param fraction number Not clamped, so a value below 0 or above 1 extrapolates.
---@return nadir.Vec3
function Vec3:lerp(other, fraction) end

---Returns the three components.
---@return number x
---@return number y
---@return number z
function Vec3:unpack() end

---A rotation, stored as a unit quaternion. `a * b` rotates by `b` and then by `a`, and `q * v`
---rotates a vector.
---@class nadir.Quat
---@field x number
---@field y number
---@field z number
---@field w number
---@operator mul(nadir.Quat): nadir.Quat
---@operator mul(nadir.Vector): nadir.Vec3
local Quat = {}

---Returns the rotation that undoes this one.
---@return nadir.Quat
function Quat:inverse() end

---Returns the rotation that is `fraction` of the way from this one to `other`, by the shorter arc.
---@param other nadir.Quat
---@param fraction number Not clamped, so a value below 0 or above 1 extrapolates.
---@return nadir.Quat
function Quat:slerp(other, fraction) end

---Returns the four components.
---@return number x
---@return number y
---@return number z
---@return number w
function Quat:unpack() end

---The functions in `nadir.quat`, which make rotations.
---@class nadir.QuatLibrary
---@field identity nadir.Quat The rotation that changes nothing.
local quat = {}

---Returns a rotation about an axis. Seen from the tip of the axis, a positive angle turns
---counter-clockwise.
---@param axis nadir.Vector The axis, of any length but zero.
---@param angle number The angle in radians.
---@return nadir.Quat
function quat.axis_angle(axis, angle) end

---Returns the rotation that points -Z along `forward`, with +Y as near to `up` as it can be.
---@param forward nadir.Vector
---@param up nadir.Vector? The default is +Y.
---@return nadir.Quat
function quat.look(forward, up) end

---Returns the shortest rotation that turns one direction into another.
---@param from nadir.Vector
---@param to nadir.Vector
---@return nadir.Quat
function quat.between(from, to) end

---Makes a rotation from a quaternion's components, which it scales to length 1.
---@param x number
---@param y number
---@param z number
---@param w number
---@return nadir.Quat
function quat.new(x, y, z, w) end

---The geometry of a body, made by a function such as `nadir.box`. Any number of bodies can share
---one shape. Its properties are read-only.
---@class nadir.Shape
---@field kind "sphere"|"capsule"|"box"|"hull"|"cylinder"|"compound"|"mesh"|"heightfield"
---@field volume number The volume in m³. A mesh or a heightfield has 0.
---@field min nadir.Vec3 The lowest corner of the shape's bounding box, in its local space.
---@field max nadir.Vec3 The highest corner of the shape's bounding box, in its local space.
local Shape = {}

---Changes a heightfield's heights, on every body that uses it. Queries see the new heights at once.
---During the next tick the surface moves from the old heights to the new, and lifts whatever rests
---on it, so a large change throws things.
---@param heights nadir.Heights
function Shape:set_heights(heights) end
