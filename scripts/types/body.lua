---@meta
-- Rigid bodies.

---@alias nadir.BodyType
---| "dynamic" # moved by gravity, forces and contacts
---| "kinematic" # keeps the velocity it is given, and nothing pushes it back
---| "static" # never moves by itself

---@alias nadir.ForceMode
---| "force" # newtons, for the next tick; the default
---| "acceleration" # the same, whatever the mass
---| "impulse" # newton seconds, at once
---| "velocity_change" # the same, whatever the mass

---Where two bodies ask for different ways, the later in this list wins.
---@alias nadir.Combine "average"|"minimum"|"multiply"|"maximum"

---Some of the world's axes, such as "xz", or true for all three.
---@alias nadir.Axes string|boolean

---@class (exact) nadir.BodyFields
---@field shape nadir.Shape? required, unless a vehicle class inherits it
---@field type nadir.BodyType? "dynamic" by default
---@field name string?
---@field position nadir.Vector? of the shape's origin
---@field rotation nadir.Quat?
---@field velocity nadir.Vector?
---@field angular_velocity nadir.Vector?
---@field mass number? give this or `density`
---@field density number? 1000 kg/m^3 by default
---@field friction number? 0.6 by default
---@field restitution number? from 0, the default, to 1
---@field friction_combine nadir.Combine? if neither body of a contact says, the average
---@field restitution_combine nadir.Combine? if neither says, the maximum
---@field lock_position nadir.Axes? along which a dynamic body cannot move
---@field lock_rotation nadir.Axes? about which it cannot turn
---@field center_of_mass nadir.Vector? in its own frame; the shape's by default
---@field sensor boolean? it raises "enter" and "leave", touches nothing, and shows no shape
---@field bullet boolean? when fast, it is swept against dynamic bodies too
---@field drag number? 1/s, 0 by default: speed falls by a factor of e every 1/drag seconds
---@field angular_drag number? 1/s, 0.05 by default
---@field gravity_scale number? 1 by default
---@field layer string? "default" for a dynamic body, and "ground" for the others
---@field color nadir.Color?
---@field visual nadir.Shape? drawn in place of `shape`, even on a sensor; any but a heightfield
---@field visible boolean? true by default
---@field planet nadir.Planet? that it is ground of

---Each field that makes a body is also a property that can be set. Changing how a body moves
---wakes it. In a camera or `draw`, the pose is the one that is drawn, between two ticks.
---@class nadir.Body
---@field valid boolean false once it is destroyed, when all but `name` and `world` are errors
---@field name string?
---@field world nadir.World read-only
---@field type nadir.BodyType
---@field shape nadir.Shape
---@field position nadir.Vector of the shape's origin; setting it teleports the body
---@field rotation nadir.Quat
---@field velocity nadir.Vector of the centre of mass
---@field angular_velocity nadir.Vector in world axes
---@field center_of_mass nadir.Vector in its own frame; setting nil gives the shape's back
---@field world_center_of_mass nadir.Vec3 read-only
---@field forward nadir.Vec3 its -Z in the world; read-only, as are `up` and `right`
---@field up nadir.Vec3
---@field right nadir.Vec3
---@field gravity nadir.Vec3 that acts on it, with its `gravity_scale`
---@field field nadir.Field? that gives that
---@field planet nadir.Planet? that it is ground of; can be set
---@field awake boolean can be set to true
---@field mass number 0 unless the body is dynamic
---@field density number
---@field friction number
---@field restitution number
---@field drag number
---@field angular_drag number
---@field gravity_scale number
---@field friction_combine nadir.Combine?
---@field restitution_combine nadir.Combine?
---@field lock_position nadir.Axes
---@field lock_rotation nadir.Axes
---@field sensor boolean
---@field bullet boolean
---@field layer string
---@field color nadir.Color
---@field visual nadir.Shape?
---@field visible boolean
local Body = {}

---@class nadir.Contact
---@field other nadir.Body
---@field point nadir.Vec3
---@field normal nadir.Vec3 out of the other body
---@field force number newtons along that, at the end of the last tick that the two were awake

---The points at which other bodies press on it.
---@return nadir.Contact[]
function Body:contacts() end

---Pushes at the centre of mass. Static and kinematic bodies ignore every push.
---@param force nadir.Vector in world axes
---@param mode nadir.ForceMode?
function Body:add_force(force, mode) end

---@param force nadir.Vector
---@param point nadir.Vector in the world
---@param mode nadir.ForceMode?
function Body:add_force_at(force, point, mode) end

---With "acceleration" or "velocity_change", the vector is in rad/s^2 or rad/s.
---@param torque nadir.Vector in world axes
---@param mode nadir.ForceMode?
function Body:add_torque(torque, mode) end

---How fast the body's material moves at a point in the world, a morphing surface included.
---@param point nadir.Vector
---@return nadir.Vec3
function Body:point_velocity(point) end

---@param point nadir.Vector in the body's frame
---@return nadir.Vec3
function Body:to_world(point) end

---@param point nadir.Vector in the world
---@return nadir.Vec3
function Body:to_local(point) end

---A kinematic body arrives in the next tick, at the velocity that implies, carrying its load.
---It reports that velocity until the tick after, and then stops.
---@param position nadir.Vector
---@param rotation nadir.Quat? unchanged by default
function Body:move_to(position, rotation) end

---@param fields nadir.ThrusterFields
---@return nadir.Thruster
function Body:thruster(fields) end

---@param fields nadir.HoverFields
---@return nadir.Hover
function Body:hover(fields) end

function Body:destroy() end

---`position` in plain numbers. It allocates nothing.
---@return number x
---@return number y
---@return number z
function Body:position_xyz() end

---`velocity` in plain numbers. It allocates nothing.
---@return number x
---@return number y
---@return number z
function Body:velocity_xyz() end

---`angular_velocity` in plain numbers. It allocates nothing.
---@return number x
---@return number y
---@return number z
function Body:angular_velocity_xyz() end

---`add_force` in plain numbers. It allocates nothing.
---@param x number
---@param y number
---@param z number
---@param mode nadir.ForceMode?
function Body:add_force_xyz(x, y, z, mode) end

---`add_force_at` in plain numbers. It allocates nothing.
---@param x number
---@param y number
---@param z number
---@param point_x number
---@param point_y number
---@param point_z number
---@param mode nadir.ForceMode?
function Body:add_force_at_xyz(x, y, z, point_x, point_y, point_z, mode) end

---`add_torque` in plain numbers. It allocates nothing.
---@param x number
---@param y number
---@param z number
---@param mode nadir.ForceMode?
function Body:add_torque_xyz(x, y, z, mode) end

---`point_velocity` in plain numbers. It allocates nothing.
---@param x number
---@param y number
---@param z number
---@return number x
---@return number y
---@return number z
function Body:point_velocity_xyz(x, y, z) end

---`to_world` in plain numbers. It allocates nothing.
---@param x number
---@param y number
---@param z number
---@return number x
---@return number y
---@return number z
function Body:to_world_xyz(x, y, z) end

---`to_local` in plain numbers. It allocates nothing.
---@param x number
---@param y number
---@param z number
---@return number x
---@return number y
---@return number z
function Body:to_local_xyz(x, y, z) end
