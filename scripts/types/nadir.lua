---@meta nadir
-- The module that `require "nadir"` gives.
--
-- Units are metres, kilograms and seconds. Axes are right-handed, with +Y up and -Z forward. Angles
-- are in radians, unless a name ends in `_deg`.

---@class nadir: nadir.Helpers
---@field quat nadir.QuatLibrary
local nadir = {}

---@param x number
---@param y number
---@param z number
---@return nadir.Vec3
---@overload fun(value: nadir.Vector): nadir.Vec3
function nadir.vec3(x, y, z) end

---A box with these full sizes, centred on its origin.
---@param x number
---@param y number
---@param z number
---@return nadir.Shape
---@overload fun(size: nadir.Vector): nadir.Shape
function nadir.box(x, y, z) end

---@param radius number
---@return nadir.Shape
function nadir.sphere(radius) end

---A capsule along Y.
---@param radius number
---@param height number including both caps
---@return nadir.Shape
function nadir.capsule(radius, height) end

---A cylinder along Y.
---@param radius number
---@param height number
---@return nadir.Shape
function nadir.cylinder(radius, height) end

---@class (exact) nadir.Part
---@field shape nadir.Shape any but a mesh or a heightfield
---@field position nadir.Vector?
---@field rotation nadir.Quat?

---One shape made of several, all of one density. Where parts overlap, the overlap is weighed twice.
---@param parts nadir.Part[]
---@return nadir.Shape
function nadir.compound(parts) end

---A list with x running fastest, or a function of x and z in metres from the middle.
---@alias nadir.Heights number[]|fun(x: number, z: number): number

---@class (exact) nadir.HeightfieldFields
---@field columns integer samples along x
---@field rows integer samples along z
---@field cell number? metres between samples; 1 by default
---@field heights nadir.Heights

---Ground over a grid that is centred on its origin, for a static or kinematic body.
---@param fields nadir.HeightfieldFields
---@return nadir.Shape
function nadir.heightfield(fields) end

---The smallest convex shape around the points. One with over 256 corners is simplified to 256.
---@param points nadir.Vector[] at least four, not all in a plane
---@return nadir.Shape
function nadir.hull(points) end

---@class (exact) nadir.MeshFields
---@field vertices nadir.Vector[]
---Three indices, from 1, for each triangle: counter-clockwise seen from the side that collides.
---@field triangles integer[]

---A triangle mesh, for a static or kinematic body.
---@param fields nadir.MeshFields
---@return nadir.Shape
function nadir.mesh(fields) end

---@class (exact) nadir.ImportOptions
---@field scale (number|nadir.Vector)? which may mirror
---@field node string? only the node or OBJ object of this name and its children, about its origin

---A mesh from a glTF, GLB, OBJ or STL file, for a static or kinematic body or as a `visual`.
---@param path string
---@param options nadir.ImportOptions?
---@return nadir.Shape
function nadir.load_mesh(path, options) end

---The convex hull of such a file, for any body.
---@param path string
---@param options nadir.ImportOptions?
---@return nadir.Shape
function nadir.load_hull(path, options) end

---@class (exact) nadir.SceneOptions
---@field scale (number|nadir.Vector)?
---@field position nadir.Vector?
---@field rotation nadir.Quat?
---@field body nadir.BodyFields? further fields for each body

---@class nadir.Spawn
---@field name string
---@field position nadir.Vec3
---@field rotation nadir.Quat

---Each is a list, and also has the first of each name under that name.
---@class nadir.Scene
---@field bodies table<integer|string, nadir.Body>
---@field spawns table<integer|string, nadir.Spawn> the named empties

---Makes a static body of each node that has triangles, with the node's name and base colour.
---@param world nadir.World
---@param path string
---@param options nadir.SceneOptions?
---@return nadir.Scene
function nadir.load_scene(world, path, options) end

---@class (exact) nadir.HeightImageOptions
---@field cell number? metres between pixels; 1 by default
---@field low number? the height of black; 0 by default
---@field high number? the height of white; 1 by default

---A heightfield from an 8- or 16-bit PNG. The top of the picture is toward -Z.
---@param path string
---@param options nadir.HeightImageOptions?
---@return nadir.Shape
function nadir.load_heightfield(path, options) end

---@param options nadir.WorldOptions?
---@return nadir.World
function nadir.world(options) end

---Defines a vehicle class. Methods of your own go on the class that it returns.
---@param fields nadir.VehicleFields
---@return nadir.VehicleClass
function nadir.vehicle(fields) end

---Defines a camera mode. Methods of your own go on the mode that it returns.
---@param fields nadir.CameraFields
---@return nadir.CameraMode
function nadir.camera(fields) end

---@param fields nadir.CharacterClassFields
---@return nadir.CharacterClass
function nadir.character(fields) end

---A whole sheet, as a plain table: the defaults, with these figures laid over them.
---@param fields nadir.MetricsFields?
---@return nadir.Metrics
function nadir.metrics(fields) end

---@param fields nadir.PidFields
---@return nadir.Pid
function nadir.pid(fields) end

---@class (exact) nadir.TuneOptions
---@field min number?
---@field max number?
---@field step number? of its slider; a whole one, with a whole `min`, gives integers
---@field choices (number|string)[]? the only values that it may have

---Gives a value that a slider, `--set` and a saved tuning can change. If it was asked for while the
---scripts loaded or `build` ran, a change reloads them.
---@generic Value: number|boolean|string
---@param name string
---@param default Value
---@param options nadir.TuneOptions?
---@return Value
function nadir.tune(name, default, options) end

---Adds a console command. Each word after its name is an argument: a number, a boolean or a string.
---What it returns is shown.
---@param name string
---@param help string
---@param run fun(world: nadir.World, state: table, ...: any): any
---@overload fun(name: string, run: fun(world: nadir.World, state: table, ...: any): any)
function nadir.command(name, help, run) end

---Like `type`, but "vec3", "body", "character", "vehicle" and so on for Nadir's own.
---@param value any
---@return string
function nadir.type(value) end

return nadir
