---@meta nadir
-- The module that `require "nadir"` returns.
--
-- Units are metres, kilograms and seconds. Axes are right-handed, with +Y up and -Z forward. Angles
-- are in radians, unless a name ends in `_deg`.

---@class nadir: nadir.Helpers
---@field quat nadir.QuatLibrary The functions that make rotations.
---@field host table<string, function?> The functions that a host program has given to scripts.
---@field simulation_revision integer Goes up when a release changes the physics.
local nadir = {}

---Makes a vector from three numbers, or from a table of them.
---@param x number
---@param y number
---@param z number
---@return nadir.Vec3
---@overload fun(value: nadir.Vector): nadir.Vec3
function nadir.vec3(x, y, z) end

---Makes a box that is centred on its origin. The sizes are full lengths, and not half extents.
---@param x number
---@param y number
---@param z number
---@return nadir.Shape
---@overload fun(size: nadir.Vector): nadir.Shape
function nadir.box(x, y, z) end

---Loads a PNG or JPEG file for `draw:image`. It is found as a module is, and saving it reloads the
---level. Each side can have up to 4096 pixels.
---@param path string
---@return nadir.Image
function nadir.load_image(path) end

---Makes a menu.
---@param fields nadir.MenuFields
---@return nadir.Menu
function nadir.menu(fields) end

---Makes a sphere that is centred on its origin.
---@param radius number
---@return nadir.Shape
function nadir.sphere(radius) end

---Makes a capsule along Y that is centred on its origin.
---@param radius number
---@param height number The whole height, including both caps.
---@return nadir.Shape
function nadir.capsule(radius, height) end

---Makes a cylinder along Y that is centred on its origin.
---@param radius number
---@param height number
---@return nadir.Shape
function nadir.cylinder(radius, height) end

---One part of a compound shape.
---@class (exact) nadir.Part
---@field shape nadir.Shape Any shape but a mesh or a heightfield.
---@field position nadir.Vector? The part's position in the compound; { 0, 0, 0 } by default.
---@field rotation nadir.Quat? The part's rotation in the compound; none by default.
---@field density number? The part's density in kg/m³; by default, that of the body.
---@field surface nadir.Surface? What the part is covered with; by default, what the body is.

---Makes one shape from several. Where two parts overlap, the mass of the overlap is counted twice.
---@param parts nadir.Part[]
---@return nadir.Shape
function nadir.compound(parts) end

---A heightfield's heights, in metres. Give a list in which x varies fastest, one row after another,
---or a function of x and z in metres from the centre.
---@alias nadir.Heights number[]|fun(x: number, z: number): number

---The argument of `nadir.heightfield`.
---@class (exact) nadir.HeightfieldFields
---@field columns integer The number of samples along x.
---@field rows integer The number of samples along z.
---@field cell number? The distance between samples; 1 m by default.
---@field heights nadir.Heights The height of each sample.
---The surface of each cell, or false for that of the body. There are `columns - 1` by `rows - 1`
---cells. Give a list in the order of `heights`, or a function of each cell's centre.
---@field surfaces ((nadir.Surface|false)[]|fun(x: number, z: number): nadir.Surface|false|nil)?
---Whether each cell is a hole, which has no triangles. It has the same forms as `surfaces`.
---@field holes (boolean[]|fun(x: number, z: number): boolean?)?

---Makes terrain from a grid of heights that is centred on the origin. Only a static or kinematic
---body can use it.
---@param fields nadir.HeightfieldFields
---@return nadir.Shape
function nadir.heightfield(fields) end

---Makes the smallest convex shape around the points. A hull of over 256 vertices is simplified.
---@param points nadir.Vector[] At least four points, which must not all be in one plane.
---@return nadir.Shape
function nadir.hull(points) end

---The argument of `nadir.mesh`.
---@class (exact) nadir.MeshFields
---@field vertices nadir.Vector[] The positions of the vertices.
---Three indices into `vertices` for each triangle, counting from 1. A triangle collides only on the
---side from which its corners run counter-clockwise.
---@field triangles integer[]
---@field surfaces (nadir.Surface|false)[]? One for each triangle, or false for that of the body.

---Makes a triangle mesh. Only a static or kinematic body can use it as its `shape`.
---@param fields nadir.MeshFields
---@return nadir.Shape
function nadir.mesh(fields) end

---Makes a surface, for a body, a compound's part, a mesh's triangles or a heightfield's cells.
---@param fields nadir.SurfaceFields
---@return nadir.Surface
function nadir.surface(fields) end

---The options of `nadir.load_mesh` and `nadir.load_hull`.
---@class (exact) nadir.ImportOptions
---@field scale (number|nadir.Vector)? Scales the mesh; 1 by default. A negative factor mirrors it.
---Loads only the node or OBJ object of this name and its children, relative to that node's origin.
---@field node string?

---The options of `nadir.load_mesh`.
---@class (exact) nadir.MeshOptions: nadir.ImportOptions
---Whether triangles also collide from behind: all of them, or with "material", those whose material
---is double-sided. The default is false.
---@field double_sided (boolean|"material")?

---Loads a triangle mesh from a glTF, GLB, OBJ or STL file. Use it as the `shape` of a static or
---kinematic body, or as the `visual` of any body. The file is looked for where modules are.
---@param path string
---@param options nadir.MeshOptions?
---@return nadir.Shape
function nadir.load_mesh(path, options) end

---Loads the convex hull of the mesh in a glTF, GLB, OBJ or STL file. Any body can use it.
---@param path string
---@param options nadir.ImportOptions?
---@return nadir.Shape
function nadir.load_hull(path, options) end

---Loads a WAV or an Ogg Vorbis file, for `world:sound`. Saving the file reloads it.
---@param path string
---@return nadir.Sound
function nadir.load_sound(path) end

---The options of `nadir.load_scene`.
---@class (exact) nadir.SceneOptions
---@field scale (number|nadir.Vector)? Scales the scene; 1 by default. A negative factor mirrors it.
---@field position nadir.Vector? Where to put the scene's origin; { 0, 0, 0 } by default.
---@field rotation nadir.Quat? Rotates the scene about its origin.
---More fields for every body, except `shape`, `position` and `rotation`.
---@field body nadir.BodyFields?
---@field double_sided (boolean|"material")? Whether meshes collide from behind, as for `load_mesh`.

---A named node that is not a mesh, bone, camera or light (an "empty" in Blender). It marks a place.
---@class nadir.Spawn
---@field name string The node's name.
---@field position nadir.Vec3 The node's position, in world space.
---@field rotation nadir.Quat The node's rotation, in world space.
---@field data table The node's custom properties.

---The result of `nadir.load_scene`. Each of its tables is a list, and can also be indexed by a
---node's name. If several nodes share a name, the name gives the first.
---@class nadir.Scene
---@field bodies table<integer|string, nadir.Body> The bodies that were created.
---@field spawns table<integer|string, nadir.Spawn> The named empties.
---@field surfaces table<integer|string, nadir.Surface> One for each material, by its name.

---Loads a scene from a mesh file. Each node that has triangles becomes a static body, with the
---node's name and look, and its custom properties as `data`. The custom properties `sensor`,
---`hull`, `dynamic` and `visual_only` change what kind of body it is.
---@param world nadir.World
---@param path string
---@param options nadir.SceneOptions?
---@return nadir.Scene
function nadir.load_scene(world, path, options) end

---The options of `nadir.load_heightfield`.
---@class (exact) nadir.HeightImageOptions
---@field cell number? The distance between pixels; 1 m by default.
---@field low number? The height of a black pixel; 0 by default.
---@field high number? The height of a white pixel; 1 m by default.

---Loads a heightfield from an 8- or 16-bit PNG. The top of the image is toward -Z.
---@param path string
---@param options nadir.HeightImageOptions?
---@return nadir.Shape
function nadir.load_heightfield(path, options) end

---Creates an empty world. A level or a scenario is given a world, so only extra ones need this.
---@param options nadir.WorldOptions?
---@return nadir.World
function nadir.world(options) end

---Defines a vehicle class, for `world:spawn`. Add methods of your own to the class that it returns.
---@param fields nadir.VehicleFields
---@return nadir.VehicleClass
function nadir.vehicle(fields) end

---Defines a camera mode. Add methods of your own to the mode that it returns.
---@param fields nadir.CameraFields
---@return nadir.CameraMode
function nadir.camera(fields) end

---Defines a character class, for `world:spawn`. Add methods of your own to the class that it
---returns.
---@param fields nadir.CharacterClassFields
---@return nadir.CharacterClass
function nadir.character(fields) end

---Returns a plain table of every character metric, with the default for any that `fields` leaves
---out.
---@param fields nadir.MetricsFields?
---@return nadir.Metrics
function nadir.metrics(fields) end

---Creates a PID controller.
---@param fields nadir.PidFields
---@return nadir.Pid
function nadir.pid(fields) end

---The options of `nadir.tune`.
---@class (exact) nadir.TuneOptions
---@field min number? The lowest value that is allowed.
---@field max number? The highest value that is allowed.
---@field step number? The slider's step. If this and `min` are whole numbers, it gives integers.
---@field choices (number|string)[]? The only values that are allowed.

---Declares a tunable, and returns its present value. A slider, `--set` or a saved tuning can change
---a tunable without an edit to the script. If this is called at a file's top level or in `build`,
---changing the value reloads the scripts.
---@generic Value: number|boolean|string
---@param name string
---@param default Value
---@param options nadir.TuneOptions?
---@return Value
function nadir.tune(name, default, options) end

---Adds a console command. `run` is given the world, the level's `state`, and each word that was
---typed after the command's name, as a number, a boolean or a string. The console shows what it
---returns.
---@param name string
---@param help string The description that the `help` command shows.
---@param run fun(world: nadir.World, state: table, ...: any): any
---@overload fun(name: string, run: fun(world: nadir.World, state: table, ...: any): any)
function nadir.command(name, help, run) end

---Starts another level when this tick has ended, in a new world. The old world is destroyed.
---@param level string|nadir.Level The level's name, its path, or its table.
---@param state table? The new level's `state` starts as a copy of this, without the old world's
---bodies and other objects. By default it starts empty.
function nadir.load_level(level, state) end

---Starts the level again when this tick has ended, in a new world.
---@param state table? As for `load_level`. By default, the state that the level began with.
function nadir.restart(state) end

---Ends the play when this tick has ended. The window closes, and a headless run or `play:run` ends.
function nadir.quit() end

---Pauses the running task for some simulated time. A series of waits does not drift.
---@param seconds number? With none, or under 0.001, the task goes on in the next tick.
function nadir.wait(seconds) end

---Pauses the running task until a function returns a true value, and returns that value. The
---function is called at once, and then before the physics of each tick. A task passes only one
---`wait_until` in a tick.
---@param condition fun(): any
---@return any
function nadir.wait_until(condition) end

---Pauses the running task until the next event of a kind, and returns the event. Given a timer, a
---tween or a task instead, it pauses until that has ended.
---@param event nadir.EventName|nadir.Timer|nadir.Tween|nadir.Task
---@param filter any A body or another thing that the event must name, or a function of the event.
---@return nadir.Event
function nadir.wait_for(event, filter) end

---Works as Lua's `type` does, but names Nadir's own types: "vec3", "body", "vehicle" and so on.
---@param value any
---@return string
function nadir.type(value) end

return nadir
