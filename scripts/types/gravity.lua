---@meta
-- Gravity fields and planets. At most one field acts on a body, in place of the world's gravity.

---The direction in which a field pulls.
---@alias nadir.FieldKind
---| "spherical" # Toward the field's origin.
---| "uniform" # Along the field's local -Y.
---| "capsule" # Toward the nearest point of a segment on the local Y axis, which `volume` sets.

---The argument of `world:field`.
---@class (exact) nadir.FieldFields
---@field name string? A name for `world:find`. A reload also recognises the field by it.
---@field kind nadir.FieldKind The direction in which the field pulls.
---The region of the field: any shape but a mesh or a heightfield. The field acts on bodies whose
---centres are inside it. A "capsule" field pulls toward the axis of a capsule volume, or toward the
---extent along Y of any other volume.
---@field volume nadir.Shape
---@field position nadir.Vector? The position in world space; by default `body`'s, or the origin.
---@field rotation nadir.Quat? The rotation in world space; by default `body`'s, or none.
---@field local_position nadir.Vector? The position relative to `body`, in place of `position`.
---@field local_rotation nadir.Quat? The rotation relative to `body`, in place of `rotation`.
---@field scale number? Scales the volume, its axis and `falloff_radius` together; 1 by default.
---@field strength number? The acceleration that the field gives; 9.81 m/s² by default.
---Beyond this many metres from the field's centre or axis, gravity weakens with the square of the
---distance. By default it does not weaken.
---@field falloff_radius number?
---@field outward boolean? If true, the field pushes away, as for the inside of a hollow world.
---@field priority number? Where fields overlap, the highest priority wins. The default is 0.
---@field planet nadir.Planet? The field's planet. Without one, it counts as a planet of its own.
---A body to attach the field to. The field moves with that body, does not pull on it, and is
---destroyed with it.
---@field body nadir.Member?

---A region with its own gravity, made by `world:field`. Every property but `valid` and `world` can
---be set.
---@class nadir.Field
---@field valid boolean False once the field is destroyed.
---@field world nadir.World The world that the field is in.
---@field name string? The name for `world:find`.
---@field kind nadir.FieldKind The direction in which the field pulls.
---@field volume nadir.Shape The region in which the field acts.
---@field position nadir.Vector The position in world space.
---@field rotation nadir.Quat The rotation in world space.
---@field local_position nadir.Vector The position relative to `body`.
---@field local_rotation nadir.Quat The rotation relative to `body`.
---@field scale number Scales the volume, its axis and `falloff_radius` together.
---@field strength number The acceleration that the field gives, in m/s².
---@field falloff_radius number? The distance beyond which gravity weakens, or nil if it never does.
---@field outward boolean Whether the field pushes away instead of pulling.
---@field priority number Where fields overlap, the highest priority wins.
---@field planet nadir.Planet? The planet that the field belongs to, if any.
---The body that the field is attached to. Setting it does not move the field.
---@field body nadir.Body?
local Field = {}

---Returns this field's gravity at a point in world space, even if another field would win there.
---Returns nil if the point is outside the field's volume.
---@param point nadir.Vector
---@return nadir.Vec3?
function Field:gravity_at(point) end

---Removes the field from the world.
function Field:destroy() end

---A camera mode with values for some of its settings, such as `{ mode = "top_down", height = 15 }`.
---@class nadir.CameraSetUp
---@field mode string|nadir.CameraMode The mode, or its name.
---@field blend_time number? How long the blend from the previous camera takes; 0.8 s by default.
---@field [string] any A value for one of the mode's settings.

---The `camera` of a level or a planet: a mode, a mode's name, or a table of a mode and settings. A
---name such as "chase" means the module "cameras.chase" if there is one, or else the module
---"chase".
---@alias nadir.CameraSettings string|nadir.CameraMode|nadir.CameraSetUp

---The argument of `world:planet`.
---@class (exact) nadir.PlanetFields
---@field name string? A name for `world:find`. A reload also recognises the planet by it.
---@field camera nadir.CameraSettings? The camera to use once the player lands on the planet.

---A group of ground bodies and gravity fields, made by `world:planet`. To add a body or a field to
---the group, set its `planet`.
---@class nadir.Planet
---@field valid boolean False once the planet is destroyed.
---@field world nadir.World The world that the planet is in.
---@field name string? The name for `world:find`. Can be set.
---@field camera nadir.CameraSettings? The camera to use once the player lands. Can be set.
local Planet = {}

---Removes the planet. Its bodies and fields remain, and belong to no planet.
function Planet:destroy() end
