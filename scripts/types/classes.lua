---@meta
-- Vehicle classes and camera modes.

---@class (exact) nadir.VehicleFields
---@field extends (string|nadir.VehicleClass)? a class, or its module's name, to inherit from
---@field name string?
---@field body nadir.BodyFields? laid over those of the class it extends
---A list, which replaces that of the class it extends; and any others by name, laid over its own.
---@field thrusters table<integer|string, nadir.ThrusterFields|false>?
---A rig for the thrusters that push upward, or for those whose keys its `thrusters` lists.
---@field hover (nadir.HoverFields|boolean)?
---@field settings table? your own values, laid over those of the class it extends
---@field impact fun(self: nadir.Vehicle, impact: nadir.Impact)? runs when it begins to touch a body
---@field init fun(self: nadir.Vehicle)? runs once, when an instance is spawned
---Runs before each tick, after the level's `step`.
---@field step fun(self: nadir.Vehicle, dt: number, input: nadir.Input)?

---@class nadir.Impact
---@field other nadir.Body
---@field point nadir.Vec3
---@field normal nadir.Vec3 toward the vehicle
---@field impulse number

---@class nadir.VehicleClass
---@field parent nadir.VehicleClass? the class it extends
---@field body nadir.BodyFields
---@field settings table
---@field [string] any

---@class (exact) nadir.SpawnOptions
---@field name string?
---@field position nadir.Vector?
---@field rotation nadir.Quat?
---@field velocity nadir.Vector?
---@field angular_velocity nadir.Vector?
---@field color nadir.Color?
---@field player boolean? drives it with the actions "throttle", "steer", "brake" and "boost"
---@field settings table? other values for some of the class's

---@class (exact) nadir.DriveFields
---@field throttle number? from -1 to 1
---@field steer number? from -1 to 1; positive turns right
---@field brake (number|boolean)? from 0 to 1
---@field boost (number|boolean)? from 0 to 1

---@class nadir.Controls
---@field throttle number
---@field steer number
---@field brake number
---@field boost number

---An instance of a class. Fields of your own can be set on it, and they survive a reload.
---@class nadir.Vehicle
---@field body nadir.Body
---@field world nadir.World
---@field thrusters table<integer|string, nadir.Thruster> with the keys that its class gives them
---@field hover nadir.Hover if its class has one
---@field controls nadir.Controls as `drive` last set them
---@field settings table its own copy of its class's
---@field player boolean
---@field valid boolean this and the properties below are its body's
---@field name string?
---@field position nadir.Vector
---@field rotation nadir.Quat
---@field velocity nadir.Vector
---@field angular_velocity nadir.Vector
---@field forward nadir.Vec3
---@field up nadir.Vec3
---@field right nadir.Vec3
---@field gravity nadir.Vec3
---@field field nadir.Field?
---@field [string] any
local Vehicle = {}

---Holds until the next call. A field that is left out is 0, and one out of range is clamped.
---@param controls nadir.DriveFields
function Vehicle:drive(controls) end

function Vehicle:destroy() end

---What `state.player` holds, or nil if it holds nothing valid.
---@alias nadir.Target nadir.Member|nil

---@class (exact) nadir.CameraFields
---@field extends (string|nadir.CameraMode)? a mode, or its module's name, to inherit from
---@field name string?
---@field settings table? your own values, laid over those of the mode it extends
---@field init fun(self: nadir.Camera)? runs before the first `update`, and again after a reload
---Runs for each frame, and sets `position`, `rotation` and `fov_deg`. It cannot change the world.
---@field update fun(self: nadir.Camera, target: nadir.Target, dt: number, input: nadir.Input)?

---@class nadir.CameraMode
---@field parent nadir.CameraMode? the mode it extends
---@field settings table
---@field [string] any

---Fields of your own can be set on it, and they survive a reload.
---@class nadir.Camera
---@field world nadir.World
---@field settings table
---@field position nadir.Vector
---@field rotation nadir.Quat it looks along its -Z
---@field planet nadir.Planet? in a play: whose camera has taken over
---@field fov_deg number from the top of the picture to the bottom
---@field [string] any
