---@meta
-- Rigid bodies. Positions, directions and velocities are in world space, unless they are said to be
-- in a body's local space.

---How a body moves.
---@alias nadir.BodyType
---| "dynamic" # Gravity, forces and contacts move the body.
---| "kinematic" # The body keeps the velocity that you give it, and nothing pushes it back.
---| "static" # The body moves only if you set its position.

---What the vector that is given to `add_force` means.
---@alias nadir.ForceMode
---| "force" # A force in N, which acts throughout the next tick. This is the default.
---| "acceleration" # An acceleration in m/s², which acts throughout the next tick, at any mass.
---| "impulse" # An impulse in N·s, which acts at once.
---| "velocity_change" # A change of velocity in m/s, which acts at once, at any mass.

---How a contact combines its two bodies' friction or restitution into one value. If the bodies
---choose different rules, the later one in this list wins.
---@alias nadir.Combine "average"|"minimum"|"multiply"|"maximum"

---A set of world axes: a string such as "xz", true for all three, or false for none.
---@alias nadir.Axes string|boolean

---The argument of `world:body`.
---@class (exact) nadir.BodyFields
---@field shape nadir.Shape? The collision shape. Required, unless a vehicle class inherits one.
---@field type nadir.BodyType? The default is "dynamic".
---@field name string? A name for `world:find`. A reload also recognises the body by it.
---@field position nadir.Vector? The position of the shape's origin; { 0, 0, 0 } by default.
---@field rotation nadir.Quat? The default is no rotation.
---@field velocity nadir.Vector? The starting velocity, in m/s.
---@field angular_velocity nadir.Vector? The starting angular velocity, in rad/s.
---@field mass number? The mass in kg. Give either this or `density`.
---@field density number? Sets the mass from the shape's volume; 1000 kg/m³ by default.
---@field friction number? The coefficient of friction; 0.6 by default.
---@field restitution number? How much the body bounces, from 0 to 1; 0 by default.
---@field friction_combine nadir.Combine? If neither body sets this, a contact uses "average".
---@field restitution_combine nadir.Combine? If neither body sets this, a contact uses "maximum".
---@field lock_position nadir.Axes? The world axes along which a dynamic body cannot move.
---@field lock_rotation nadir.Axes? The world axes about which a dynamic body cannot rotate.
---@field center_of_mass nadir.Vector? A point in local space; by default, the shape's own centre.
---If false, the body touches nothing, and no sensor or query finds it. The default is true.
---@field collidable boolean?
---@field inertia nadir.Vector? The principal moments in kg·m²; by default, the shape's.
---@field inertia_rotation nadir.Quat? The local axes of `inertia`; by default, the shape's.
---@field rolling_resistance number? The force that resists rolling, over the load; 0 by default.
---Covers the body wherever its shape has no surface, in place of the body's friction, restitution
---and rolling resistance.
---@field surface nadir.Surface?
---If true, the body collides with nothing, and raises "enter" and "leave" events for the bodies
---that overlap it. Its `shape` is not drawn.
---@field sensor boolean?
---If true, continuous collision detection sweeps the body against dynamic bodies when it is fast,
---as well as against static and kinematic ones.
---@field bullet boolean?
---@field drag number? Linear damping in 1/s: speed decays as e^(-drag t). The default is 0.
---@field angular_drag number? Angular damping in 1/s; 0.05 by default.
---@field gravity_scale number? Multiplies the gravity that acts on the body; 1 by default.
---The name of the collision layer. It is "default" for a dynamic body, and "ground" for any other,
---unless you give one.
---@field layer string?
---@field color nadir.Color? The colour that the body is drawn in.
---@field alpha number? How opaque the body is drawn, from 0 to 1. It replaces the alpha of `color`.
---A model or a shape to draw in place of `shape`, even for a sensor. It cannot be a heightfield.
---@field visual (nadir.Model|nadir.Shape)?
---@field visible boolean? Whether the body is drawn; true by default.
---@field planet nadir.Planet? The planet whose ground this body is part of.
---@field data table? A table of your own values, which becomes `body.data`.

---A rigid body, made by `world:body`. Each of the fields that create a body is also a property that
---you can set. A change to how a body moves wakes it. In a camera or in `draw`, the position and
---rotation are the ones being drawn, which are interpolated between two ticks.
---@class nadir.Body: nadir.Animated
---False once the body is destroyed. Using anything else but `name`, `world`, `data` and `owner` is
---then an error.
---@field valid boolean
---@field name string? The name for `world:find`.
---@field world nadir.World The world that the body is in. Read-only.
---A table for your own values, which starts empty. It rewinds, and a reload changes only the values
---that were edited in the `data` field.
---@field data table
---The vehicle or the character that the body belongs to, or nil. Read-only.
---@field owner nadir.Vehicle|nadir.Character|nil
---@field type nadir.BodyType How the body moves.
---@field shape nadir.Shape The collision shape.
---@field position nadir.Vector The position of the shape's origin. Setting it teleports the body.
---@field rotation nadir.Quat The rotation from local space to world space.
---@field velocity nadir.Vector The velocity of the centre of mass, in m/s.
---@field angular_velocity nadir.Vector The angular velocity in rad/s, about the world's axes.
---@field center_of_mass nadir.Vector A point in local space. Set nil to use the shape's own centre.
---@field world_center_of_mass nadir.Vec3 The centre of mass in world space. Read-only.
---@field forward nadir.Vec3 The direction of the body's local -Z axis. Read-only.
---@field up nadir.Vec3 The direction of the body's local +Y axis. Read-only.
---@field right nadir.Vec3 The direction of the body's local +X axis. Read-only.
---@field gravity nadir.Vec3 The gravity on the body in m/s², including `gravity_scale`. Read-only.
---@field field nadir.Field? The gravity field that acts on the body, if any. Read-only.
---@field planet nadir.Planet? The planet whose ground this body is part of.
---@field submerged number The fraction of its volume that is under water, from 0 to 1. Read-only.
---@field awake boolean False while the body sleeps. Set it to true to wake the body.
---@field mass number The mass in kg. It reads as 0 unless the body is dynamic.
---@field density number The density in kg/m³.
---The principal moments in kg·m², which read as 0 unless the body is dynamic. Once set, they stay
---through any change of mass or shape. Set nil to let those decide again.
---@field inertia nadir.Vector
---@field inertia_rotation nadir.Quat The local axes of `inertia`. Set nil for the shape's.
---The force that resists rolling, over the load. A contact uses the larger of its bodies' two.
---@field rolling_resistance number
---@field surface nadir.Surface? What covers the body wherever its shape has no surface.
---@field friction number The coefficient of friction.
---@field restitution number How much the body bounces, from 0 to 1.
---@field drag number Linear damping, in 1/s.
---@field angular_drag number Angular damping, in 1/s.
---@field gravity_scale number Multiplies the gravity that acts on the body.
---@field friction_combine nadir.Combine? The rule for combining friction, or nil for the default.
---@field restitution_combine nadir.Combine? The rule for restitution, or nil for the default.
---@field lock_position nadir.Axes The world axes along which the body cannot move.
---@field lock_rotation nadir.Axes The world axes about which the body cannot rotate.
---@field sensor boolean Whether the body detects overlaps instead of colliding.
---@field bullet boolean Whether the body, when fast, is also swept against dynamic bodies.
---@field layer string The name of the collision layer.
---The colour that the body is drawn in. It reads back as a vec3, without `alpha`. Setting it sets
---`alpha` too, which is 1 if the colour has none.
---@field color nadir.Color
---@field alpha number How opaque the body is drawn, from 0 to 1.
---@field visual (nadir.Model|nadir.Shape)? What is drawn in place of `shape`, if any.
---@field collidable boolean Whether anything can touch, sense or find the body.
---@field visible boolean Whether the body is drawn.
local Body = {}

---One point of contact, from `body:contacts`.
---@class nadir.Contact
---@field other nadir.Body The body that is being touched.
---@field point nadir.Vec3 The point of contact.
---@field normal nadir.Vec3 The contact normal, which points out of `other`.
---The force along the normal in N, at the end of the last tick in which the bodies were awake.
---@field force number
---@field surface nadir.Surface? The surface of `other` at the point, if it has one.
---@field triangle integer? Which triangle of `other` is touched, if it is a mesh or a heightfield.
---@field part integer? Which part of `other` is touched, if it is a compound.
---@field own_surface nadir.Surface? The same as `surface`, for this body.
---@field own_triangle integer? The same as `triangle`, for this body.
---@field own_part integer? The same as `part`, for this body.

---Returns the points at which other bodies press on this one.
---@return nadir.Contact[]
function Body:contacts() end

---Applies a force at the centre of mass. Static and kinematic bodies ignore forces and torques.
---@param force nadir.Vector The force, in world space.
---@param mode nadir.ForceMode? The default is "force".
function Body:add_force(force, mode) end

---Applies a force at a point. Away from the centre of mass, the force also turns the body.
---@param force nadir.Vector The force, in world space.
---@param point nadir.Vector The point, in world space.
---@param mode nadir.ForceMode? The default is "force".
function Body:add_force_at(force, point, mode) end

---Applies a torque. Its unit is N·m with the mode "force", rad/s² with "acceleration", N·m·s with
---"impulse", and rad/s with "velocity_change".
---@param torque nadir.Vector The torque, in world space.
---@param mode nadir.ForceMode? The default is "force".
function Body:add_torque(torque, mode) end

---Returns the velocity of a point that is fixed to the body. For a heightfield, that includes the
---motion that `set_heights` gives its surface.
---@param point nadir.Vector The point, in world space.
---@return nadir.Vec3
function Body:point_velocity(point) end

---Converts a point from the body's local space to world space.
---@param point nadir.Vector
---@return nadir.Vec3
function Body:to_world(point) end

---Converts a point from world space to the body's local space.
---@param point nadir.Vector
---@return nadir.Vec3
function Body:to_local(point) end

---Gives a kinematic body the velocity that brings it to this pose in the next tick, so that it
---carries whatever rests on it. The body reports that velocity until the tick after, and then
---stops.
---@param position nadir.Vector
---@param rotation nadir.Quat? By default, the rotation does not change.
function Body:move_to(position, rotation) end

---Adds a thruster to the body.
---@param fields nadir.ThrusterFields
---@return nadir.Thruster
function Body:thruster(fields) end

---Adds a hover rig, which controls some of the body's thrusters to hold it above the ground.
---@param fields nadir.HoverFields
---@return nadir.Hover
function Body:hover(fields) end

---Adds a wheel, with its suspension and its tyre, to the body.
---@param fields nadir.WheelFields
---@return nadir.Wheel
function Body:wheel(fields) end

---Adds an engine, with gears and differentials, that drives some of the body's wheels.
---@param fields nadir.DrivetrainFields
---@return nadir.Drivetrain
function Body:drivetrain(fields) end

---Adds a wing to the body.
---@param fields nadir.WingFields
---@return nadir.Wing
function Body:wing(fields) end

---Adds a flight controller, which shares a force and a torque among some of the body's thrusters.
---@param fields nadir.FlightFields
---@return nadir.Flight
function Body:flight(fields) end

---Returns what the water does to the body in its present pose and motion, or nil if it is dry.
---@return nadir.WaterForces?
function Body:water_forces() end

---Removes the body from the world, with its joints, its attached fields, and its thrusters, hover
---rigs, wheels, drivetrains, wings and flight controllers.
function Body:destroy() end

---Returns `position` as three numbers, without allocating a vector.
---@return number x
---@return number y
---@return number z
function Body:position_xyz() end

---Returns `velocity` as three numbers, without allocating a vector.
---@return number x
---@return number y
---@return number z
function Body:velocity_xyz() end

---Returns `angular_velocity` as three numbers, without allocating a vector.
---@return number x
---@return number y
---@return number z
function Body:angular_velocity_xyz() end

---The same as `add_force`, but with numbers in place of vectors, so it allocates nothing.
---@param x number
---@param y number
---@param z number
---@param mode nadir.ForceMode?
function Body:add_force_xyz(x, y, z, mode) end

---The same as `add_force_at`, but with numbers in place of vectors, so it allocates nothing.
---@param x number
---@param y number
---@param z number
---@param point_x number
---@param point_y number
---@param point_z number
---@param mode nadir.ForceMode?
function Body:add_force_at_xyz(x, y, z, point_x, point_y, point_z, mode) end

---The same as `add_torque`, but with numbers in place of vectors, so it allocates nothing.
---@param x number
---@param y number
---@param z number
---@param mode nadir.ForceMode?
function Body:add_torque_xyz(x, y, z, mode) end

---The same as `point_velocity`, but with numbers in place of vectors, so it allocates nothing.
---@param x number
---@param y number
---@param z number
---@return number x
---@return number y
---@return number z
function Body:point_velocity_xyz(x, y, z) end

---The same as `to_world`, but with numbers in place of vectors, so it allocates nothing.
---@param x number
---@param y number
---@param z number
---@return number x
---@return number y
---@return number z
function Body:to_world_xyz(x, y, z) end

---The same as `to_local`, but with numbers in place of vectors, so it allocates nothing.
---@param x number
---@param y number
---@param z number
---@return number x
---@return number y
---@return number z
function Body:to_local_xyz(x, y, z) end
