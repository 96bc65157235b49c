---@meta
-- Thrusters, hover rigs and PID controllers.

---The argument of `body:thruster`.
---@class (exact) nadir.ThrusterFields
---@field name string? A name for `world:find`.
---The mounting point, in the body's local space. Required, unless a vehicle class inherits it.
---@field at nadir.Vector?
---@field direction nadir.Vector? The direction of the force in local space; { 0, 1, 0 } by default.
---The force at full throttle, in N. By default, the thrusters of a hover rig share the rig's
---`strength` times the body's weight, and any other thruster has the body's weight. That weight is
---for 9.81 m/s², or for the local gravity if that is stronger.
---@field max_force number?
---@field throttle number? The fraction of `max_force` to use, from 0 to 1; 0 by default.
---@field health number? Scales the force to model damage, from 0 to 1; 1 by default.
---A rotor's reaction torque on the body, about `direction`, in N·m for each N of thrust. Its sign
---is opposite for rotors that turn opposite ways, and the default is 0.
---@field torque_ratio number?

---A thruster, made by `body:thruster`. In each tick it pushes its body with a force of
---`throttle * health * max_force`. It is destroyed with its body. A property is read-only unless it
---says that it can be set.
---@class nadir.Thruster
---@field valid boolean False once the thruster or its body is destroyed.
---@field world nadir.World The world that the thruster is in.
---@field body nadir.Body The body that the thruster pushes.
---@field hover nadir.Hover? The hover rig that controls the thruster, if any.
---@field flight nadir.Flight? The flight controller that controls the thruster, if any.
---@field force number The force in the last tick, in N.
---The distance in metres to the ground under the thruster in the last tick, if a rig controls it.
---It is math.huge if no ground was in range.
---@field gap number
---@field name string? The name for `world:find`. Can be set.
---@field at nadir.Vec3 The mounting point, in the body's local space. Can be set.
---@field direction nadir.Vec3 The direction of the force, in the body's local space. Can be set.
---@field max_force number The force at full throttle, in N. Can be set.
---@field throttle number From 0 to 1. Can be set, unless a rig or a flight controller sets it.
---@field health number Scales the force, from 0 to 1. Can be set.
---@field torque_ratio number The reaction torque in N·m for each N of thrust. Can be set.
local Thruster = {}

---Removes the thruster from its body.
function Thruster:destroy() end

---How a hover rig controls its thrusters.
---@alias nadir.HoverMode
---| "coordinated" # The rig computes one lift, pitch and roll, and shares them among the thrusters.
---| "independent" # Each thruster has its own ray and PID, and carries a fixed part of the weight.

---The argument of `body:hover`, and the `hover` field of a vehicle class.
---@class (exact) nadir.HoverFields
---@field name string? A name for `world:find`.
---The thrusters to control. `body:hover` requires a list of thrusters, or of the fields for new
---ones. A vehicle class can list keys of its `thrusters`, and by default uses those that push
---upward.
---@field thrusters (nadir.Thruster|nadir.ThrusterFields|integer|string)[]?
---@field mode nadir.HoverMode? The default is "coordinated".
---@field height number? How high the thrusters' mounting points ride; 1 m by default.
---@field range number? The length of the rays; by default, the larger of 3 m and 3 × `height`.
---@field frequency number? The frequency of the spring that the rig acts as; 2 Hz by default.
---@field damping number? The spring's damping ratio. The default, 1, is critical damping.
---The most angular acceleration that the rig adds where its thrusters cannot level the body;
---20 rad/s² by default. `false` turns it off.
---@field stabiliser (number|boolean)?
---The most acceleration, in m/s², with which the rig can pull the body toward the ground. It also
---cancels the part of gravity that acts along the ground. `true` means 40, and the default is off.
---@field magnetic (number|boolean)?
---More acceleration, in m/s², with which the rig can pull the body toward the ground. Unlike
---`magnetic`, it does not cancel any gravity. The default is 0.
---@field downforce number?
---How many times the body's weight the thrusters can lift, if they have no `max_force`; 6 by
---default.
---@field strength number?
---If true, the rig regains its height under cargo of up to twice the body's mass. The default is
---false.
---@field integrator boolean?
---The roll to hold relative to the ground, from -1 to 1 radians. Positive lowers the right side.
---@field bank number?
---The pitch to hold relative to the ground, from -1 to 1 radians. Positive raises the nose.
---@field pitch number?
---@field ground_layers (string|string[])? The layers that the rays can hit; "ground" by default.
---@field push_ground boolean? Whether the thrust pushes back on dynamic ground; true by default.
---@field enabled boolean? Whether the rig runs; true by default.

---A hover rig, made by `body:hover`. It sets the throttles of some thrusters to hold their body
---above the ground. What it reports about the ground is from the start of the last tick. A property
---is read-only unless it says that it can be set.
---@class nadir.Hover
---@field valid boolean False once the rig or its body is destroyed.
---@field world nadir.World The world that the rig is in.
---@field body nadir.Body The body that the rig holds up.
---@field grounded boolean Whether any of the rig's rays hit ground.
---@field ground nadir.Body? The body of the nearest hit, or nil in the air.
---The distance in metres from the middle of the mounting points to the plane that is fitted to the
---rays' hits. It is math.huge in the air.
---@field gap number
---@field ground_normal nadir.Vec3 The fitted plane's normal. In the air, it points against gravity.
---The velocity of the ground below, or of the last ground. It includes that of a conveyor.
---@field ground_velocity nadir.Vec3
---@field ground_surface nadir.Surface? The surface at the nearest hit, if it has one.
---@field name string? The name for `world:find`. Can be set.
---@field thrusters nadir.Thruster[] The thrusters that the rig controls. Can be set.
---@field mode nadir.HoverMode How the rig controls its thrusters. Can be set.
---@field height number How high the mounting points ride, in metres. Can be set.
---@field range number The length of the rays, in metres. Can be set.
---@field frequency number The spring's frequency, in Hz. Can be set.
---@field damping number The spring's damping ratio. Can be set.
---@field stabiliser number|boolean The most added levelling in rad/s², or false if off. Can be set.
---@field magnetic number|boolean The most magnetic pull in m/s², or false if off. Can be set.
---@field downforce number The most extra pull toward the ground, in m/s². Can be set.
---@field strength number How many times the body's weight the thrusters can lift. Can be set.
---@field integrator boolean Whether the rig compensates for cargo. Can be set.
---@field bank number The roll to hold relative to the ground, in radians. Can be set.
---@field pitch number The pitch to hold relative to the ground, in radians. Can be set.
---@field ground_layers string|string[] The layers that the rays can hit. Can be set.
---@field push_ground boolean Whether the thrust pushes back on dynamic ground. Can be set.
---@field enabled boolean Whether the rig runs. Can be set.
local Hover = {}

---Removes the rig. Its thrusters remain, with their throttles at 0.
function Hover:destroy() end

---The argument of `nadir.pid`. The error is the target minus the measured value.
---@class (exact) nadir.PidFields
---@field p number? The proportional gain, which multiplies the error; 0 by default.
---@field i number? The integral gain, which multiplies the error summed over seconds; 0 by default.
---@field d number? The derivative gain, which opposes the value's change per second; 0 by default.
---@field min number? The lowest output; no limit by default.
---@field max number? The highest output; no limit by default.

---A PID controller, made by `nadir.pid`. Its gains and limits can be set. It belongs to no world,
---so `world:snapshot` does not save it, but a rewind does restore it.
---@class nadir.Pid: nadir.PidFields
---@field integral number The integral term's present contribution to the output. Read-only.
local Pid = {}

---Advances the controller, and returns its output. The derivative term uses the change in `value`
---and not in the error, and is 0 in the first call, so a new target causes no spike. The integral
---stops growing while the output is at a limit (anti-windup).
---@param target number The value that is wanted.
---@param value number The value that is measured.
---@param dt number The seconds since the last update, which must be above 0.
---@return number output
function Pid:update(target, value, dt) end

---Clears the integral and the previous value. The gains and limits stay.
function Pid:reset() end
