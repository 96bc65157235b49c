---@meta
-- Worlds, and what can be asked of them.

---A box along the world's axes. A corner that is left out is 10^9 m away on each.
---@class (exact) nadir.Bounds
---@field min nadir.Vector?
---@field max nadir.Vector?

---@class (exact) nadir.WorldOptions
---@field gravity nadir.Vector? {0, -9.81, 0} by default
---@field rate number? ticks per second, from 10 to 1000; 60 or `--rate` by default
---@field sleep boolean? whether bodies at rest stop being simulated; true by default
---@field seed integer? starts `math.random` from this; `--seed` by default
---@field threads integer? changes only the speed; `--threads` by default
---@field substeps integer? in each tick; more are stiffer. By default, enough for 240 a second
---@field lost_in_space_time number? seconds without gravity before "lost_in_space"; 3 by default
---@field bounds nadir.Bounds? a body whose centre leaves them raises "out_of_bounds"
---@field name string?

---A body, or something that has one and stands for it.
---@alias nadir.Member nadir.Body|nadir.Vehicle|nadir.Character

---@class (exact) nadir.Filter
---@field layers (string|string[])? only bodies on these layers; all by default
---@field ignore (nadir.Member|nadir.Member[])?
---@field sensors boolean? whether they count; false by default

---@class (exact) nadir.ShapeFilter: nadir.Filter
---@field rotation nadir.Quat? of the shape

---@class (exact) nadir.Explosion
---@field position nadir.Vector
---@field radius number
---@field impulse number newton seconds at the centre, falling evenly to nothing at the radius
---@field layers (string|string[])?
---@field ignore (nadir.Member|nadir.Member[])?

---@class nadir.Hit
---@field body nadir.Body
---@field point nadir.Vec3
---@field normal nadir.Vec3
---@field distance number

---@class nadir.Snapshot

---@class nadir.World
---@field gravity nadir.Vector outside every field. It can be set, which wakes every body
---@field bounds nadir.Bounds a copy; set the whole table to change them
---@field time number seconds simulated so far
---@field tick integer ticks taken so far
---@field dt number seconds in a tick
---@field rate number
---@field sleep boolean
---@field seed integer
---@field threads integer
---@field substeps integer
---@field lost_in_space_time number
---@field name string?
---@field valid boolean false once it is destroyed
local World = {}

---@param fields nadir.BodyFields
---@return nadir.Body
function World:body(fields) end

---@param fields nadir.CharacterFields
---@return nadir.Character
function World:character(fields) end

---@param class string|nadir.VehicleClass|nadir.CharacterClass a class, or its module's name
---@param options (nadir.SpawnOptions|nadir.CharacterSpawnOptions)?
---@return nadir.Vehicle|nadir.Character
function World:spawn(class, options) end

---@param ticks integer? 1 by default
function World:step(ticks) end

---Takes the nearest whole number of ticks.
---@param seconds number
---@param each fun()? runs before every tick
function World:run(seconds, each) end

---The oldest body, vehicle or character with this name, or else joint, or else anything.
---@param name string
---@return any
function World:find(name) end

---Every body, oldest first.
---@return nadir.Body[]
function World:bodies() end

---The nearest hit. A ray does not hit a shape that it starts inside, nor the back of a triangle.
---@param origin nadir.Vector
---@param direction nadir.Vector of any length but zero
---@param distance number
---@param filter nadir.Filter?
---@return nadir.Hit?
function World:raycast(origin, direction, distance, filter) end

---`raycast` in plain numbers. It allocates nothing, if the filter is made once and kept.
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

---The nearest hit on each body, nearest first.
---@param origin nadir.Vector
---@param direction nadir.Vector
---@param distance number
---@param filter nadir.Filter?
---@return nadir.Hit[]
function World:raycast_all(origin, direction, distance, filter) end

---Where a solid shape, moved in a line, first hits. One that starts over 1 mm inside something hits
---it at distance 0, with the normal along the way out. One that only touches must move inward.
---@param shape nadir.Shape
---@param origin nadir.Vector
---@param direction nadir.Vector
---@param distance number
---@param filter nadir.ShapeFilter?
---@return nadir.Hit?
function World:shapecast(shape, origin, direction, distance, filter) end

---@param shape nadir.Shape
---@param origin nadir.Vector
---@param direction nadir.Vector
---@param distance number
---@param filter nadir.ShapeFilter?
---@return nadir.Hit[]
function World:shapecast_all(shape, origin, direction, distance, filter) end

---The bodies that a solid shape overlaps, oldest first. A mesh or heightfield has no inside.
---@param shape nadir.Shape
---@param position nadir.Vector
---@param filter nadir.ShapeFilter?
---@return nadir.Body[]
function World:overlap(shape, position, filter) end

---Pushes each dynamic body away, at its nearest point. Nothing gives shelter.
---@param fields nadir.Explosion
function World:explode(fields) end

---@param fields nadir.JointFields
---@return nadir.Joint
function World:joint(fields) end

---Every joint, oldest first.
---@return nadir.Joint[]
function World:joints() end

---Every thruster, oldest first.
---@return nadir.Thruster[]
function World:thrusters() end

---@param fields nadir.FieldFields
---@return nadir.Field
function World:field(fields) end

---Every field, oldest first.
---@return nadir.Field[]
function World:fields() end

---@param fields nadir.PlanetFields?
---@return nadir.Planet
function World:planet(fields) end

---Every planet, oldest first.
---@return nadir.Planet[]
function World:planets() end

---What a new body would feel there, and from which field.
---@param point nadir.Vector
---@return nadir.Vec3 gravity
---@return nadir.Field? field
function World:gravity_at(point) end

---Says whether bodies on two layers touch and sense each other. At first all do.
---@param layer string
---@param other string
---@param collide boolean
function World:set_collision(layer, other, collide) end

---@param layer string
---@param other string
---@return boolean
function World:collides(layer, other) end

---Calls `handler` after each tick, once for each such event.
---@param event nadir.EventName
---@param handler fun(event: nadir.Event)
---@return nadir.Subscription
function World:on(event, handler) end

---Sixteen hex digits that sum up the physical state.
---@return string
function World:hash() end

---Saves the physical state, with names, joints, fields, contacts and heightfields' forms. It
---holds nothing of scripts' own tables, their handlers, or `math.random`.
---@return nadir.Snapshot
function World:snapshot() end

---Goes back to a snapshot. What was destroyed since is valid again, and what was made since is not.
---@param snapshot nadir.Snapshot
function World:restore(snapshot) end

---Makes the world and everything in it invalid.
function World:destroy() end
