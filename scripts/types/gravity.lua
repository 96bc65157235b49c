---@meta
-- Gravity fields and planets.

---@alias nadir.FieldKind
---| "spherical" # toward its origin
---| "uniform" # along its own -Y
---| "capsule" # toward the nearest point of its Y axis, as far as its volume's runs

---@class (exact) nadir.FieldFields
---@field name string?
---@field kind nadir.FieldKind
---@field volume nadir.Shape any solid. It acts on bodies whose centres are in it
---@field position nadir.Vector? in the world; by default its body's, or the origin
---@field rotation nadir.Quat? likewise
---@field local_position nadir.Vector? instead, in its body's frame
---@field local_rotation nadir.Quat?
---@field scale number? of its volume, axis and `falloff_radius` together; 1 by default
---@field strength number? 9.81 m/s² by default
---@field falloff_radius number? beyond this far from its centre or axis, it is inverse-square
---@field outward boolean? pushes away, for the inside of a hollow world
---@field priority number? the highest wins; 0 by default
---@field planet nadir.Planet? with none, it is a planet of its own
---@field body nadir.Member? that it rides on, does not act on, and is destroyed with

---All but `valid` and `world` can be set.
---@class nadir.Field
---@field valid boolean
---@field world nadir.World
---@field name string?
---@field kind nadir.FieldKind
---@field volume nadir.Shape
---@field position nadir.Vector
---@field rotation nadir.Quat
---@field local_position nadir.Vector
---@field local_rotation nadir.Quat
---@field scale number
---@field strength number
---@field falloff_radius number?
---@field outward boolean
---@field priority number
---@field planet nadir.Planet?
---@field body nadir.Body? setting it leaves the field where it is
local Field = {}

---What it would give there, whether or not it wins; or nil outside its volume.
---@param point nadir.Vector
---@return nadir.Vec3?
function Field:gravity_at(point) end

function Field:destroy() end

---A mode, with values for any of its settings.
---@class nadir.CameraSetUp
---@field mode string|nadir.CameraMode
---@field blend_time number? seconds from the camera before it; 0.8 by default
---@field [string] any

---A name is that of a module in "cameras", or of any module.
---@alias nadir.CameraSettings string|nadir.CameraMode|nadir.CameraSetUp

---@class (exact) nadir.PlanetFields
---@field name string?
---@field camera nadir.CameraSettings? takes over when the player lands on it

---A group of bodies and fields, which join it through their `planet`.
---@class nadir.Planet
---@field valid boolean
---@field world nadir.World
---@field name string?
---@field camera nadir.CameraSettings? can be set
local Planet = {}

---Its bodies and fields stay, with no planet.
function Planet:destroy() end
