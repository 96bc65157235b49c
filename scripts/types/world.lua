---@meta
-- Worlds, and what can be asked of them.

---@class (exact) nadir.WorldOptions
---@field gravity nadir.Vector? {0, -9.81, 0} by default
---@field rate number? ticks per second, from 10 to 1000; 60 or `--rate` by default
---@field sleep boolean? whether bodies at rest stop being simulated; true by default
---@field seed integer? starts `math.random` from this; `--seed` by default
---@field threads integer? changes only the speed; `--threads` by default
---@field name string?

---@class (exact) nadir.Filter
---@field layers (string|string[])? only bodies on these layers; all by default
---@field ignore (nadir.Body|nadir.Vehicle|(nadir.Body|nadir.Vehicle)[])?

---@class nadir.Hit
---@field body nadir.Body
---@field point nadir.Vec3
---@field normal nadir.Vec3
---@field distance number

---@class nadir.Snapshot

---@class nadir.World
---@field gravity nadir.Vector can be set, which wakes every body
---@field time number seconds simulated so far
---@field tick integer ticks taken so far
---@field dt number seconds in a tick
---@field rate number
---@field sleep boolean
---@field seed integer
---@field threads integer
---@field name string?
---@field valid boolean false once it is destroyed
local World = {}

---@param fields nadir.BodyFields
---@return nadir.Body
function World:body(fields) end

---@param class string|nadir.VehicleClass a class, or the name of a module that returns one
---@param options nadir.SpawnOptions?
---@return nadir.Vehicle
function World:spawn(class, options) end

---@param ticks integer? 1 by default
function World:step(ticks) end

---Takes the nearest whole number of ticks.
---@param seconds number
---@param each fun()? runs before every tick
function World:run(seconds, each) end

---The oldest body or vehicle with this name.
---@param name string
---@return nadir.Body|nadir.Vehicle|nil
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

---Sixteen hex digits that sum up each body's shape, mass, pose, velocity and sleep.
---@return string
function World:hash() end

---Saves the physical state. It holds nothing of scripts' own tables, nor of `math.random`.
---@return nadir.Snapshot
function World:snapshot() end

---Goes back to a snapshot. What was destroyed since is valid again, and what was made since is not.
---@param snapshot nadir.Snapshot
function World:restore(snapshot) end

---Makes the world and everything in it invalid.
function World:destroy() end
