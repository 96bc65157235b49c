---@meta
-- Thrusters, hover rigs and the PID.

---@class (exact) nadir.ThrusterFields
---@field name string?
---@field at nadir.Vector? in the body's frame. Required, unless a class inherits it
---@field direction nadir.Vector? of the push, in the body's frame; {0, 1, 0} by default
---Newtons. By default a rig's thrusters share its `strength`, and any other has the body's weight.
---A weight is under 9.81 m/s², or the gravity there if that is more.
---@field max_force number?
---@field throttle number? 0 by default
---@field health number? 1 by default

---It pushes with `throttle * health * max_force`, and is destroyed with its body.
---@class nadir.Thruster
---@field valid boolean
---@field world nadir.World
---@field body nadir.Body
---@field hover nadir.Hover? that drives it
---@field force number in the last tick
---@field gap number under it in the last tick, if a rig drives it; math.huge with none in range
---@field name string? this and the rest can be set
---@field at nadir.Vec3
---@field direction nadir.Vec3
---@field max_force number
---@field throttle number from 0 to 1; a rig sets its own thrusters'
---@field health number from 0 to 1
local Thruster = {}

function Thruster:destroy() end

---@alias nadir.HoverMode
---| "coordinated" # one demand for lift, pitch and roll, shared among the thrusters
---| "independent" # each has its own ray and PID, and a fixed share of the weight

---@class (exact) nadir.HoverFields
---@field name string?
---@field thrusters (nadir.Thruster|nadir.ThrusterFields|integer|string)[]? required, but in a class
---@field mode nadir.HoverMode? "coordinated" by default
---@field height number? of the mounts over the ground; 1 by default
---@field range number? of its rays; 3 by default, or three times `height` if that is more
---@field frequency number? 2 Hz by default
---@field damping number? 1, which is critical, by default
---@field stabiliser (number|boolean)? the most that it turns the hull by; 20 rad/s² by default
---@field magnetic (number|boolean)? the most that it pulls with; `true` is 40 m/s². Off by default
---@field downforce number? a further pull that it may use, which leaves gravity alone; 0 by default
---@field strength number? how many times its weight its thrusters can lift; 6 by default
---@field integrator boolean? learns to carry cargo of up to twice the body's mass; off by default
---@field bank number? the tilt to hold against the ground, right side down; from -1 to 1
---@field pitch number? likewise, nose up
---@field ground_layers (string|string[])? "ground" by default
---@field push_ground boolean? its thrust pushes back on dynamic ground; true by default
---@field enabled boolean? true by default

---What it has sensed is from the start of the last tick.
---@class nadir.Hover
---@field valid boolean
---@field world nadir.World
---@field body nadir.Body
---@field grounded boolean whether any of its rays found ground
---@field ground nadir.Body? under the nearest
---@field gap number to the fitted plane, at the middle of the mounts; math.huge in the air
---@field ground_normal nadir.Vec3 of that plane; in the air, against gravity
---@field ground_velocity nadir.Vec3 of the ground that it is over, or last was
---@field name string? this and the rest can be set
---@field thrusters nadir.Thruster[]
---@field mode nadir.HoverMode
---@field height number
---@field range number
---@field frequency number
---@field damping number
---@field stabiliser number|boolean
---@field magnetic number|boolean
---@field downforce number
---@field strength number
---@field integrator boolean
---@field bank number
---@field pitch number
---@field ground_layers string|string[]
---@field push_ground boolean
---@field enabled boolean
local Hover = {}

---Its thrusters stay, with their throttles shut.
function Hover:destroy() end

---A gain that is left out is 0, and a limit that is left out is none.
---@class (exact) nadir.PidFields
---@field p number?
---@field i number? for each second
---@field d number? in seconds
---@field min number? of the output
---@field max number?

---It belongs to no world, so a snapshot does not hold it. A rewind puts it back.
---@class nadir.Pid: nadir.PidFields
---@field integral number its share of the output; read-only
local Pid = {}

---The derivative is that of `value` alone, and is 0 in the first call, so there is never a kick.
---The integral does not grow past what the limits let through.
---@param target number
---@param value number
---@param dt number
---@return number output
function Pid:update(target, value, dt) end

function Pid:reset() end
