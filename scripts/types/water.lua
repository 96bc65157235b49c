---@meta
-- Water: volumes that give dynamic bodies buoyancy and drag.

---The argument of `world:water`.
---@class (exact) nadir.WaterFields
---@field name string? A name for `world:find`.
---@field volume nadir.Shape The solid shape that the water fills. Its top is the surface.
---@field position nadir.Vector? The position of the volume's origin; { 0, 0, 0 } by default.
---@field rotation nadir.Quat? The rotation of the volume; none by default.
---A body that the water moves with. `position`, `rotation`, `flow` and `wave_direction` are then in
---its frame. The water does not act on that body, and is destroyed with it.
---@field body (nadir.Body|nadir.Vehicle)?
---@field density number? In kg/m³; 1000 by default.
---@field flow nadir.Vector? The current, in m/s; none by default. `rotation` does not turn it.
---@field drag number? Multiplies all resistance to motion through the water; 1 by default.
---@field wave_height number? The most that a crest is above a trough, in metres; 0 by default.
---@field wave_length number? The distance between crests, in metres; 20 by default.
---@field wave_direction nadir.Vector? Where the waves travel; { 1, 0, 0 } by default.
---The share of `wave_height` that is in shorter waves which cross the main ones, from 0 to 1; 0.4
---by default. 0 gives one sine wave.
---@field wave_chop number?
---@field color nadir.Color? The colour of deep water.

---A volume of water, made by `world:water`. Changing it wakes the bodies in it. A property is
---read-only unless it says that it can be set.
---@class nadir.Water
---@field valid boolean False once the water, or the body that it is on, is destroyed.
---@field world nadir.World The world that the water is in.
---The seconds between crests, which follow from `wave_length` and gravity. It is math.huge if there
---are no waves.
---@field wave_period number
---@field name string? The name for `world:find`. Can be set.
---@field volume nadir.Shape The shape that the water fills. Can be set.
---@field position nadir.Vec3 The position of the volume's origin. Can be set.
---@field rotation nadir.Quat The rotation of the volume. Can be set.
---@field body nadir.Body? The body that the water moves with. Can be set.
---@field density number In kg/m³. Can be set.
---@field flow nadir.Vec3 The current, in m/s. Can be set.
---@field drag number Multiplies all resistance to motion through the water. Can be set.
---@field wave_height number The most that a crest is above a trough, in metres. Can be set.
---@field wave_length number The distance between crests, in metres. Can be set.
---@field wave_direction nadir.Vec3 Where the waves travel. Can be set.
---@field wave_chop number The share of the height that is in crossing waves. Can be set.
---@field color nadir.Vec3 The colour of deep water. Can be set.
local Water = {}

---Removes the water from its world. What floated in it falls.
function Water:destroy() end

---The water at a point, as `world:water_at` returns it.
---@class nadir.WaterSample
---@field water nadir.Water The water that the point is in.
---@field depth number How far the surface is above the point, against gravity, in metres.
---@field surface nadir.Vec3 The point of the surface that is straight above.
---@field velocity nadir.Vec3 The water's velocity, from its flow, its waves and its body.
---@field density number The water's density, in kg/m³.

---What the water does to a body, as `body:water_forces` returns it. All are in world axes.
---@class nadir.WaterForces
---@field center nadir.Vec3 The centre of buoyancy.
---@field buoyancy nadir.Vec3 The buoyant force, in N.
---@field drag nadir.Vec3 The sum of the drag forces, in N.
---@field torque nadir.Vec3 The torque of both about the centre of mass, in N·m.
