---@meta
-- Vehicle classes and camera modes.

---The argument of `nadir.vehicle`.
---@class (exact) nadir.VehicleFields
---@field extends (string|nadir.VehicleClass)? The parent class, or the name of its module.
---@field name string? A name by which a reload recognises the class.
---@field body nadir.BodyFields? The body's fields, which are merged over those of the parent class.
---Further bodies, such as a trailer, with their poses in the frame of the vehicle's own body. Like
---`joints`, `wheels`, `wings` and `seats`, they are listed, named and inherited as `thrusters` are.
---@field parts table<integer|string, nadir.BodyFields|false>?
---@field joints table<integer|string, nadir.VehicleJointFields|false>? The joints between them.
---The thrusters, as list entries or under names such as `engine`. The list replaces the parent's
---list. A named thruster is merged over the parent's of that name, and `false` removes it.
---@field thrusters table<integer|string, nadir.ThrusterFields|nadir.OnPart|false>?
---The fields of a hover rig, which are merged over the parent's; `true` for the defaults, or
---`false` for no rig. The rig controls the thrusters that push upward, unless its `thrusters` field
---lists the keys of others.
---@field hover (nadir.HoverFields|boolean)?
---The fields of a flight controller, which are inherited as `hover` is. It controls the thrusters
---that the hover rig does not, unless its `thrusters` field lists their keys.
---@field flight (nadir.FlightFields|boolean)?
---@field wheels table<integer|string, nadir.WheelFields|nadir.OnPart|false>? The wheels.
---The fields of a drivetrain, which are inherited as `hover` is. It drives every wheel of its body,
---unless its `wheels` field lists their keys.
---@field drivetrain (nadir.DrivetrainFields|boolean)?
---@field wings table<integer|string, nadir.WingFields|nadir.OnPart|false>? The wings.
---Further fields of `drive`. Each is a name in the list, or a table or a default under its name.
---@field controls table<integer|string, string|nadir.ControlFields|number|boolean>?
---@field seats table<integer|string, nadir.SeatFields|false>? The one named `driver` drives it.
---The camera for a player who sits in the vehicle, written as a level's is. It is also used if the
---vehicle is `state.player` and the level names no camera.
---@field camera (string|table|false)?
---@field settings table? Values of your own, which are merged over those of the parent class.
---Runs when the vehicle starts to touch another body.
---@field impact fun(self: nadir.Vehicle, impact: nadir.Impact)?
---@field init fun(self: nadir.Vehicle)? Runs once, when an instance is spawned.
---Runs before each tick, after the level's `step`.
---@field step fun(self: nadir.Vehicle, dt: number, input: nadir.Input)?
---Runs after each tick's physics and its event handlers.
---@field after_step fun(self: nadir.Vehicle, dt: number)?

---Puts a class's thruster, wheel, wing, controller or seat on one of its parts.
---@class nadir.OnPart
---@field part (string|integer)? The part's key. By default, it is on the vehicle's own body.

---A joint of a vehicle class. Its points and axes are in the frame of the vehicle's own body.
---@class nadir.VehicleJointFields: nadir.JointSettings
---@field type nadir.JointType The motion that the joint allows.
---@field a (string|integer)? The key of a part. The default, "body", is the vehicle's own body.
---@field b (string|integer)? The key of another part, or "body".
---@field [string] any The other fields of `world:joint`.

---A control that a vehicle class adds to `drive`.
---@class (exact) nadir.ControlFields
---@field min number? The least value; -1 by default.
---@field max number? The greatest value; 1 by default.
---@field default number? The value when `drive` is given none; 0 by default.
---@field action string? The player's action that sets it; by default, the one of the same name.

---A seat of a vehicle class.
---@class (exact) nadir.SeatFields: nadir.OnPart
---@field at nadir.Vector? Where the occupant's feet are, in the body's local space.
---@field rotation nadir.Quat? How the occupant is turned, in the body's local space.
---Where the occupant gets out, in the body's local space. By default, the nearest free place.
---@field exit nadir.Vector?

---One of `vehicle.seats`. Its properties are read-only.
---@class nadir.Seat
---@field valid boolean False once the seat or its body has been destroyed.
---@field name string|integer Its key in the class's `seats`.
---@field vehicle nadir.Vehicle The vehicle that it belongs to.
---@field body nadir.Body The body that it is on.
---@field at nadir.Vec3 Where the occupant's feet are, in the body's local space.
---@field rotation nadir.Quat How the occupant is turned, in the body's local space.
---@field exit nadir.Vec3? Where the occupant gets out, in the body's local space.
---@field occupant nadir.Character? The character that sits in it, if any.
local Seat = {}

---Seats a character, from any distance and at any speed. In the seat named `driver`, the
---character's player then drives. It is an error if another character has the seat.
---@param character nadir.Character
function Seat:enter(character) end

---Lets the occupant out, with the velocity of the vehicle.
---@return nadir.Character? character Who got out: nil if the seat was empty, or there is no room.
function Seat:leave() end

---Lets the occupant out, and removes the seat.
function Seat:destroy() end

---A collision, as it is given to a class's `impact` function.
---@class nadir.Impact
---@field body nadir.Body The body that was hit: the instance's own, or one of a vehicle's parts.
---@field other nadir.Body The body that the vehicle or the character hit.
---@field point nadir.Vec3 The point of contact, in world space.
---@field normal nadir.Vec3 The contact normal, which points out of `other`.
---@field impulse number The total impulse along the normal, in N·s.
---@field surface nadir.Surface? The surface of `other` at the point, if it has one.
---@field triangle integer? Which triangle of `other` was hit, if it is a mesh or a heightfield.
---@field part integer? Which part of the shape of `other` was hit, if that is a compound.
---@field own_part integer? Which part of the shape of `body` was hit, if that is a compound.

---A class that `nadir.vehicle` returns, and that `world:spawn` makes instances of.
---@class nadir.VehicleClass
---@field parent nadir.VehicleClass? The class that this one extends.
---@field body nadir.BodyFields The body's fields, including those that the class inherits.
---@field settings table The class's settings, including those that it inherits.
---@field [string] any The other fields that defined the class, and methods of your own.

---The options of `world:spawn` for a vehicle class. They override the class's `body` fields.
---@class (exact) nadir.SpawnOptions
---@field name string? A name for `world:find`. A reload also recognises the vehicle by it.
---@field position nadir.Vector? The starting position of the body.
---@field rotation nadir.Quat? The starting rotation of the body.
---@field velocity nadir.Vector? The starting velocity, in m/s.
---@field angular_velocity nadir.Vector? The starting angular velocity, in rad/s.
---@field color nadir.Color? The colour that the body is drawn in.
---@field visual (nadir.Model|nadir.Shape)? What is drawn in place of the body's shape.
---@field data table? Your own values for `vehicle.body.data`, which are merged over the class's.
---@field player boolean|integer? The player who drives it, from 1 to 4. `true` is player 1.
---@field settings table? Values that replace some of the class's settings, for this instance.

---The argument of `vehicle:drive`.
---@class nadir.DriveFields
---@field throttle number? From -1 for full reverse to 1 for full ahead.
---@field steer number? From -1 for left to 1 for right.
---@field brake (number|boolean)? From 0 to 1. True means 1.
---@field boost (number|boolean)? From 0 to 1. True means 1.
---@field [string] number|boolean|nil The controls that the class declares.

---A vehicle's present controls, for its class's `step` to act on.
---@class nadir.Controls
---@field throttle number From -1 for full reverse to 1 for full ahead.
---@field steer number From -1 for left to 1 for right.
---@field brake number From 0 to 1.
---@field boost number From 0 to 1.
---@field [string] number The controls that the class declares.

---An instance of a vehicle class, made by `world:spawn`.
---@class nadir.Vehicle: nadir.Animated
---@field body nadir.Body The vehicle's body.
---@field world nadir.World The world that the vehicle is in.
---@field thrusters table<integer|string, nadir.Thruster> The thrusters, under the class's keys.
---@field hover nadir.Hover The hover rig, or nil if the class has none.
---@field flight nadir.Flight The flight controller, or nil if the class has none.
---@field wheels table<integer|string, nadir.Wheel> The wheels, or nil if the class has none.
---@field drivetrain nadir.Drivetrain The drivetrain, or nil if the class has none.
---@field wings table<integer|string, nadir.Wing> The wings, or nil if the class has none.
---@field parts table<integer|string, nadir.Body> Its further bodies, or nil if the class has none.
---@field joints table<integer|string, nadir.Joint> The joints, or nil if the class has none.
---@field seats table<integer|string, nadir.Seat> The seats, or nil if the class has none.
---@field controls nadir.Controls The controls that `drive` last set.
---@field settings table The instance's own copy of its class's settings.
---@field player boolean|integer The player who drives it, or false. `true` is player 1. Can be set.
---@field valid boolean The same as `body.valid`.
---@field name string? The same as `body.name`.
---@field visual (nadir.Model|nadir.Shape)? The same as `body.visual`.
---@field position nadir.Vector The same as `body.position`. Setting it moves the parts too.
---@field rotation nadir.Quat The same as `body.rotation`. Setting it turns the parts too.
---@field velocity nadir.Vector The same as `body.velocity`. Setting it changes the parts' too.
---@field angular_velocity nadir.Vector The same as `body.angular_velocity`.
---@field forward nadir.Vec3 The same as `body.forward`.
---@field up nadir.Vec3 The same as `body.up`.
---@field right nadir.Vec3 The same as `body.right`.
---@field gravity nadir.Vec3 The same as `body.gravity`.
---@field field nadir.Field? The same as `body.field`.
---@field [string] any A vehicle can hold fields of your own. They survive a reload.
local Vehicle = {}

---Sets the vehicle's controls, which stay until the next call. A control that is left out takes its
---default, which is 0 unless the class gives another. One that is out of range is clamped.
---@param controls nadir.DriveFields
function Vehicle:drive(controls) end

---Removes the vehicle from the world, with its body and its parts.
function Vehicle:destroy() end

---What a camera follows: `state.player`, or nil if there is no player or it has been destroyed.
---@alias nadir.Target nadir.Member|nil

---The argument of `nadir.camera`.
---@class (exact) nadir.CameraFields
---@field extends (string|nadir.CameraMode)? The parent mode, or the name of its module.
---@field name string? A name by which a reload recognises the mode.
---@field settings table? Values of your own, which are merged over those of the parent mode.
---@field init fun(self: nadir.Camera)? Runs before the first `update`, and again after a reload.
---Runs in each frame, to set the camera's `position`, `rotation` and `fov_deg`. It can read the
---world, but not change it.
---@field update fun(self: nadir.Camera, target: nadir.Target, dt: number, input: nadir.Input)?

---A class of camera, which `nadir.camera` returns. Give it as the `camera` of a level or a planet.
---@class nadir.CameraMode
---@field parent nadir.CameraMode? The mode that this one extends.
---@field settings table The mode's settings, including those that it inherits.
---@field [string] any The fields that defined the mode, and methods of your own.

---A running camera: the `self` of a mode's functions, and `play.camera` in a scenario.
---@class nadir.Camera
---@field world nadir.World The world that the camera looks at.
---@field settings table The settings of the camera's mode.
---@field position nadir.Vector The camera's position, in world space.
---@field rotation nadir.Quat The camera's rotation. It looks along its local -Z.
---@field planet nadir.Planet? On `play.camera`: the planet whose camera is in use, if any.
---@field fov_deg number The vertical field of view, from 1 to 179 degrees. It starts at 60.
---@field [string] any A camera can hold fields of your own. They survive a reload.
