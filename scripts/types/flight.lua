---@meta
-- Flight controllers.

---The argument of `body:flight`, and the `flight` field of a vehicle class.
---@class (exact) nadir.FlightFields
---@field name string? A name for `world:find`.
---The thrusters to control. `body:flight` requires a list of thrusters, or of the fields for new
---ones. A vehicle class can list keys of its `thrusters`, and by default uses those on its hull
---that no hover rig has.
---@field thrusters (nadir.Thruster|nadir.ThrusterFields|integer|string)[]?
---@field enabled boolean? If false, the thrusters are off; true by default.

---A flight controller, made by `body:flight`. It sets the throttles of some thrusters so that
---together they give a force and a torque. Its vectors are in the body's local space, and torques
---are about the centre of mass. A property is read-only unless it says that it can be set.
---@class nadir.Flight
---@field valid boolean False once the controller or its body is destroyed.
---@field world nadir.World The world that the controller is in.
---@field body nadir.Body The body that the thrusters push.
---@field demanded_force nadir.Vec3 The force that was last asked for, in N.
---@field demanded_torque nadir.Vec3 The torque that was last asked for, in N·m.
---@field force nadir.Vec3 The force that the thrusters gave in the last tick, in N.
---@field torque nadir.Vec3 The torque that the thrusters gave in the last tick, in N·m.
---@field name string? The name for `world:find`. Can be set.
---@field thrusters nadir.Thruster[] The thrusters that it controls. Can be set.
---@field enabled boolean If false, the thrusters are off. Can be set.
local Flight = {}

---Asks for a force and a torque in every tick, until the next call. If the thrusters cannot give
---both, the torque comes first.
---@param force nadir.Vector? In N, in the body's local space; zero by default.
---@param torque nadir.Vector? In N·m about the centre of mass, in local space; zero by default.
function Flight:demand(force, torque) end

---Removes the controller. Its thrusters remain, with their throttles at 0.
function Flight:destroy() end
