---@meta
-- Worlds and their queries. Positions and directions are in world space.

---An axis-aligned box. A corner that is left out is at the edge of the world, 10^9 m away on each
---axis.
---@class (exact) nadir.Bounds
---@field min nadir.Vector? The corner with the lowest x, y and z.
---@field max nadir.Vector? The corner with the highest x, y and z.

---The argument of `nadir.world`, and the `world` field of a level.
---@class (exact) nadir.WorldOptions
---@field gravity nadir.Vector? The gravity outside every field; { 0, -9.81, 0 } m/s² by default.
---@field rate number? Ticks per second, from 10 to 1000. The default is `--rate`, or else 60.
---@field sleep boolean? Whether bodies at rest stop being simulated; true by default.
---@field seed integer? The seed of `math.random`. The default is the value of `--seed`.
---How many threads simulate the world, which affects only its speed. The default is the value of
---`--threads`.
---@field threads integer?
---How many solver steps each tick has. More make contacts and joints stiffer. By default there are
---enough for 240 per second.
---@field substeps integer?
---How long a body has no gravity before it raises "lost_in_space"; 3 s by default.
---@field lost_in_space_time number?
---@field bounds nadir.Bounds? A body whose centre leaves this box raises "out_of_bounds".
---@field name string? A name for the world.

---A body. A vehicle or a character can be given in its place, and means its own body.
---@alias nadir.Member nadir.Body|nadir.Vehicle|nadir.Character

---Chooses the bodies that a query can find.
---@class (exact) nadir.Filter
---@field layers (string|string[])? Finds only bodies on these layers; all layers by default.
---@field ignore (nadir.Member|nadir.Member[])? Skips this body, or these bodies.
---@field sensors boolean? Whether sensors can be found; false by default.

---The filter of a query that uses a shape.
---@class (exact) nadir.ShapeFilter: nadir.Filter
---@field rotation nadir.Quat? The rotation of the query's shape; none by default.

---The argument of `world:explode`.
---@class (exact) nadir.Explosion
---@field position nadir.Vector The centre of the explosion.
---@field radius number How far the explosion reaches, in metres.
---@field impulse number The impulse at the centre, in N·s. It falls linearly to 0 at `radius`.
---@field layers (string|string[])? Pushes only bodies on these layers; all layers by default.
---@field ignore (nadir.Member|nadir.Member[])? Does not push this body, or these bodies.

---Where a ray or a swept shape hit a body.
---@class nadir.Hit
---@field body nadir.Body The body that was hit.
---@field point nadir.Vec3 The point of contact.
---@field normal nadir.Vec3 The surface's normal, which points out of the body.
---@field distance number How far the ray or the shape travelled before the hit, in metres.
---@field surface nadir.Surface? The surface that was hit, if the body has one there.
---@field triangle integer? Which triangle of a mesh or a heightfield was hit, counting from 1.
---@field part integer? Which part of a compound was hit, counting from 1.

---A saved state of a world, which `world:snapshot` returns and `world:restore` takes.
---@class nadir.Snapshot

---A simulation of bodies, which advances in fixed ticks. A property is read-only unless it says
---that it can be set.
---@class nadir.World
---@field gravity nadir.Vector The gravity outside every field. Can be set, which wakes every body.
---@field wind nadir.Vector The air's velocity in m/s, which only wings feel. Can be set.
---@field air_density number The air's density in kg/m³; 1.225 by default. Can be set.
---@field bounds nadir.Bounds A copy of the world's bounds. Can be set, but only as a whole table.
---@field time number The seconds that have been simulated so far.
---@field tick integer The number of ticks that have been taken so far.
---Whether time stands still. Paused, only the level's `step`, the camera and `draw` run, and `time`
---and `tick` do not advance. Can be set.
---@field paused boolean
---How fast the window runs the ticks, from 0.001 to 1000; 1 by default. It never changes `dt`, or
---any result. Can be set.
---@field time_scale number
---@field dt number The length of a tick, in seconds.
---@field rate number The number of ticks per second.
---@field sleep boolean Whether bodies at rest stop being simulated.
---@field seed integer The seed of `math.random`.
---@field threads integer How many threads simulate the world.
---@field substeps integer How many solver steps each tick has.
---@field lost_in_space_time number The seconds without gravity that raise "lost_in_space".
---@field name string? The name that the world was created with.
---@field valid boolean False once the world is destroyed.
local World = {}

---Creates a rigid body.
---@param fields nadir.BodyFields
---@return nadir.Body
function World:body(fields) end

---Creates a character that has no class. Move it with its `drive` method.
---@param fields nadir.CharacterFields
---@return nadir.Character
function World:character(fields) end

---Creates an instance of a vehicle class or a character class.
---@param class string|nadir.VehicleClass|nadir.CharacterClass The class, or the name of its module.
---@param options (nadir.SpawnOptions|nadir.CharacterSpawnOptions)?
---@return nadir.Vehicle|nadir.Character
function World:spawn(class, options) end

---Advances the simulation by a number of ticks.
---@param ticks integer? The default is 1.
function World:step(ticks) end

---Advances the simulation by the whole number of ticks that is nearest to `seconds`.
---@param seconds number
---@param each fun()? A function to call before each tick.
function World:run(seconds, each) end

---Returns the object that has this name, or nil. It looks first among bodies, vehicles and
---characters, then among joints, and then among everything else. Of several, it returns the oldest.
---@param name string
---@return any
function World:find(name) end

---Returns every body, oldest first.
---@return nadir.Body[]
function World:bodies() end

---Casts a ray, and returns the nearest hit, or nil. A ray does not hit a shape that it starts
---inside, or the back of a triangle.
---@param origin nadir.Vector
---@param direction nadir.Vector The direction, of any length but zero.
---@param distance number The length of the ray, in metres.
---@param filter nadir.Filter?
---@return nadir.Hit?
function World:raycast(origin, direction, distance, filter) end

---The same as `raycast`, but with numbers in place of vectors, and with nil as the body if there is
---no hit. It allocates nothing, as long as you make the filter table once and reuse it.
---@param x number
---@param y number
---@param z number
---@param dx number
---@param dy number
---@param dz number
---@param distance number
---@param filter nadir.Filter?
---@return nadir.Body? body
---@return number distance
---@return number normal_x
---@return number normal_y
---@return number normal_z
function World:raycast_xyz(x, y, z, dx, dy, dz, distance, filter) end

---Casts a ray through everything, and returns the nearest hit on each body, nearest first.
---@param origin nadir.Vector
---@param direction nadir.Vector
---@param distance number
---@param filter nadir.Filter?
---@return nadir.Hit[]
function World:raycast_all(origin, direction, distance, filter) end

---Sweeps a shape along a line, and returns its first hit, or nil. The shape cannot be a mesh or a
---heightfield. If it starts more than 1 mm inside a body, it hits that body at distance 0, and the
---normal points the way out. If it starts just touching a body, it hits only if it moves inward.
---@param shape nadir.Shape
---@param origin nadir.Vector
---@param direction nadir.Vector
---@param distance number
---@param filter nadir.ShapeFilter?
---@return nadir.Hit?
function World:shapecast(shape, origin, direction, distance, filter) end

---Sweeps a shape as `shapecast` does, and returns the nearest hit on each body, nearest first.
---@param shape nadir.Shape
---@param origin nadir.Vector
---@param direction nadir.Vector
---@param distance number
---@param filter nadir.ShapeFilter?
---@return nadir.Hit[]
function World:shapecast_all(shape, origin, direction, distance, filter) end

---Returns the bodies that a shape at `position` overlaps, oldest first. The shape cannot be a mesh
---or a heightfield. A body with one of those shapes has no inside, so only its surface counts.
---@param shape nadir.Shape
---@param position nadir.Vector
---@param filter nadir.ShapeFilter?
---@return nadir.Body[]
function World:overlap(shape, position, filter) end

---Pushes each dynamic body in range away from a point. The impulse acts at the body's nearest
---point, and bodies in between do not block it.
---@param fields nadir.Explosion
function World:explode(fields) end

---Creates a joint between two bodies, or between a body and the world.
---@param fields nadir.JointFields
---@return nadir.Joint
function World:joint(fields) end

---Returns every joint, oldest first.
---@return nadir.Joint[]
function World:joints() end

---Returns every thruster, oldest first.
---@return nadir.Thruster[]
function World:thrusters() end

---Returns every wheel, oldest first.
---@return nadir.Wheel[]
function World:wheels() end

---Returns every drivetrain, oldest first.
---@return nadir.Drivetrain[]
function World:drivetrains() end

---Returns every wing, oldest first.
---@return nadir.Wing[]
function World:wings() end

---Returns every flight controller, oldest first.
---@return nadir.Flight[]
function World:flights() end

---Creates a volume of water.
---@param fields nadir.WaterFields
---@return nadir.Water
function World:water(fields) end

---Returns the water at a point, or nil if the point is dry.
---@param point nadir.Vector
---@return nadir.WaterSample?
function World:water_at(point) end

---Returns every volume of water, oldest first.
---@return nadir.Water[]
function World:waters() end

---Creates a gravity field.
---@param fields nadir.FieldFields
---@return nadir.Field
function World:field(fields) end

---Returns every gravity field, oldest first.
---@return nadir.Field[]
function World:fields() end

---Creates a planet, which has no bodies or fields yet.
---@param fields nadir.PlanetFields?
---@return nadir.Planet
function World:planet(fields) end

---Returns every planet, oldest first.
---@return nadir.Planet[]
function World:planets() end

---Returns the gravity in m/s² that a new body would have at a point, and the field that it comes
---from. Outside every field, the second result is nil.
---@param point nadir.Vector
---@return nadir.Vec3 gravity
---@return nadir.Field? field
function World:gravity_at(point) end

---Sets whether bodies on two layers collide, and whether sensors on either detect the other. At
---first, all layers do. Queries ignore this setting.
---@param layer string
---@param other string
---@param collide boolean
function World:set_collision(layer, other, collide) end

---Returns whether bodies on two layers collide.
---@param layer string
---@param other string
---@return boolean
function World:collides(layer, other) end

---Lets two bodies pass through each other or, with false, collide again. A sensor does not detect a
---body that it ignores. Queries are not affected. The pair is forgotten when either is destroyed.
---@param a nadir.Body|nadir.Vehicle|nadir.Character
---@param b nadir.Body|nadir.Vehicle|nadir.Character
---@param ignore boolean? The default is true.
function World:ignore_collision(a, b, ignore) end

---Adds a handler for an event. After each tick, it is called once for each such event in that tick.
---@param event nadir.EventName
---@param handler fun(event: nadir.Event)
---@return nadir.Subscription
function World:on(event, handler) end

---Calls a function once, at the end of the first tick that reaches this much simulated time from
---now. 0 means the next tick.
---@param seconds number
---@param fn fun()
---@param options nadir.TimeOptions?
---@return nadir.Timer
function World:after(seconds, fn, options) end

---Calls a function each time that this much simulated time has passed. The calls do not drift, and
---a tick that spans several periods makes several calls.
---@param seconds number At least 0.001.
---@param fn fun()
---@param options nadir.TimeOptions?
---@return nadir.Timer
function World:every(seconds, fn, options) end

---Changes fields of a table or a body gradually, from their present values. A kinematic body moves
---by its velocity, so it carries what stands on it. A field follows only its newest tween.
---@param fields nadir.TweenFields
---@return nadir.Tween
function World:tween(fields) end

---Starts a function that can pause in `nadir.wait`, `nadir.wait_until` and `nadir.wait_for`. It
---runs at once until it first waits or, if `build` made it, as soon as `build` has returned.
---@param fn fun()
---@param options nadir.TimeOptions?
---@return nadir.Task
function World:task(fn, options) end

---Starts to play a sound. It changes nothing in the simulation.
---@param sound nadir.Sound
---@param options nadir.SoundOptions?
---@return nadir.SoundSource
function World:sound(sound, options) end

---Returns a hash of the physical state, as sixteen hexadecimal digits. Compare hashes to check that
---two runs gave the same result.
---@return string
function World:hash() end

---Saves the physical state, including names, joints, fields, contacts, the settings of the
---surfaces in use and heightfields' heights.
---It does not save your scripts' tables, handlers, timers or tasks, or the state of `math.random`.
---@return nadir.Snapshot
function World:snapshot() end

---Returns the world to a snapshot. Anything that was destroyed after the snapshot becomes valid
---again, and anything that was created after it becomes invalid.
---@param snapshot nadir.Snapshot
function World:restore(snapshot) end

---Destroys the world, which makes it and everything in it invalid.
function World:destroy() end
