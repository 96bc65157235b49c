---@meta nadir.native
-- The C functions that only the Lua library uses. They are not part of the public API. Each section
-- names the files of bindings/lua/ that implement it.

---@class nadir.internal.native
---@field widest_lanes integer the widest SIMD width that the solver can use on this processor
local native = {}

-- Calls and errors: native_calls.c

---Returns "file:line: " for the innermost running function that is the user's and not the
---library's, or "" if there is none. An error message starts with this.
---@return string
function native.location() end

---Returns a traceback of the user's functions in a coroutine, in the form that `try` gives.
---@param thread thread
---@return string
function native.traceback_of(thread) end

---Like `pcall`, but after an error's message it also returns a traceback of the user's functions.
---@param fn function
---@param ... any
---@return boolean ok
---@return any result the first result of `fn`, or its error
---@return string traceback
function native.try(fn, ...) end

---Calls `fn` and returns its results. An error passes through, but its traceback is saved first, so
---that a `native.try` further out reports it even if the error is caught and raised again between.
---@param fn function
---@param ... any
---@return any ...
function native.call_with_traceback(fn, ...) end

---Raises an error that was caught elsewhere, with the traceback that it had there.
---@param problem any
---@param traceback string
function native.raise(problem, traceback) end

---Calls `fn` as a camera or a `draw` function is called. Every world is read-only, poses are
---interpolated, and `math.random` draws from a separate sequence.
---@param blend number how far to interpolate: 0 is before the last tick, and 1 is after it
---@param fn function
---@param ... any
function native.call_read_only(blend, fn, ...) end

---Returns whether a camera or a `draw` function is running. See `native.call_read_only`.
---@return boolean
function native.is_read_only() end

---Wraps a library function that users call. Without this, a tail call such as `return f(x)` removes
---the user's function from the call stack, and an error in `f` cannot give the user's line.
---
---A method with one argument may name a cache. If `self[cache][argument]` is not nil, the wrapper
---returns that value and does not call `fn`. Filling and clearing the cache is up to the caller.
---@generic F: function
---@param fn F
---@param cache string? the name of the field of `self` that holds the cache
---@return F
function native.api_function(fn, cache) end

-- Names: native_names.c

---Like `type`, but gives "vec3", "body" and so on for a value whose metatable has a `__name`.
---@param value any
---@return string
function native.type(value) end

---Returns a number that is smaller for a table, a closure, a coroutine or a userdata that was made
---earlier, and 0 for any other value. `inherit_age` changes it.
---@param value any
---@return integer
function native.age(value) end

---Returns the one of `names` that `word` is most likely a misspelling of, or nil if none is close.
---@param word string
---@param names string[]
---@return string?
function native.nearest_name(word, names) end

---Returns a message such as "unknown field 'mas' (did you mean 'mass'?)". If no name is close and
---there are only a few, the message lists them all.
---@param kind string what the names are, such as "field"
---@param word any the name that was not found
---@param names string[] the valid names
---@return string
function native.unknown_name_message(kind, word, names) end

---Returns the name of each key, button and axis that an action can be bound to.
---@return string[]
function native.control_names() end

-- Worlds: native_world.c, snapshot.c and platform.c

---Sets what each new world has unless its script says otherwise, and seeds `math.random`.
---@param rate number ticks per second
---@param seed integer
---@param threads integer 0 chooses by the number of processors
---@param lanes integer the solver's SIMD width; 0 chooses the widest
function native.set_defaults(rate, seed, threads, lanes) end

---Returns the seed and the rate that a new world has unless its script says otherwise.
---@return integer seed
---@return number rate
function native.get_defaults() end

---Sets the state of `math.random`, which is one integer, and returns the state that it had.
---@param state integer
---@return integer previous
function native.swap_random(state) end

---Returns whether a world's step functions or event handlers are running.
---@param world nadir.World
---@return boolean
function native.is_stepping(world) end

---Returns whether the running tick moves the world, or is a paused one. The first call in a tick
---decides, from `world.paused`.
---@param world nadir.World
---@return boolean
function native.tick_advances(world) end

---A stopped world can be used, but takes no ticks. A destroyed one is as after `world:destroy`,
---and also gives up its threads. Either can be made to run again.
---@param world nadir.World
---@param status "running"|"stopped"|"destroyed"
function native.set_world_status(world, status) end

---Chooses which of a world's events are delivered. The table is kept, not copied.
---@param world nadir.World
---@param wanted table<string, any>? its keys are the events' names; with nil, none are detected
function native.set_wanted_events(world, wanted) end

---Returns the table in which the library's modules keep their data for one world. Use it through
---scripts/nadir/sim/world_storage.lua.
---@param world nadir.World
---@return table
function native.world_storage(world) end

---Returns the list of a world's vehicles, scripted characters and platforms. `world:restore`
---replaces the list with another table, so do not keep it.
---@param world nadir.World
---@return nadir.internal.InstanceRecord[]
function native.instances(world) end

---Returns the vehicle or the character that a body belongs to, or nil.
---@param body nadir.Body
---@return any
function native.owner_of(body) end

---Sets the vehicle that a body belongs to. `world:find` then returns the owner instead of the body.
---@param body nadir.Body
---@param owner table
function native.set_owner(body, owner) end

---Gets or sets whether a character raises "impact" events, which only the library listens for.
---@param character nadir.Character
---@param on boolean?
---@return boolean
function native.report_impacts(character, on) end

---Turns the timing of a world's ticks on or off, and returns what was measured since the last call.
---@param world nadir.World
---@param enabled boolean whether to time the ticks that follow
---@return number[] seconds for each phase of a tick, in the order of nd_phase in nadir/world.h
---@return integer bodies
---@return integer awake_bodies
---@return integer contact_manifolds
function native.profile(world, enabled) end

---Returns roughly how many bytes of memory a snapshot takes.
---@param snapshot nadir.Snapshot
---@return integer
function native.snapshot_size(snapshot) end

---Frees the simulation's state in a snapshot, without waiting for the garbage collector. The
---snapshot cannot be restored afterwards.
---@param snapshot nadir.Snapshot
function native.free_snapshot(snapshot) end

---Gives a platform's kinematic body the velocity that takes it to a target pose in the next tick.
---If the body is not at the pose that is expected now, it is teleported there first.
---@param body nadir.Body
---@param position nadir.Vec3 where the body should be now
---@param rotation nadir.Quat
---@param target_position nadir.Vec3 where the body should be after the tick
---@param target_rotation nadir.Quat
function native.move_platform(body, position, rotation, target_position, target_rotation) end

-- Callbacks: callbacks.c. Each of the last four replaces the function that was set before, and nil
-- removes it.

---Registers the callbacks that serve every world. All of them must be given.
---@param callbacks nadir.internal.Callbacks
function native.set_callbacks(callbacks) end

---Sets the function that runs before the physics of each of a world's ticks.
---@param world nadir.World
---@param callback fun()?
function native.on_before_tick(world, callback) end

---Sets the function that runs within each tick that is not paused, once its events are delivered.
---@param world nadir.World
---@param callback fun()?
function native.on_after_physics(world, callback) end

---Sets the function that runs after each of a world's ticks. It returns the world that takes the
---next tick, for the listener of `on_any_tick`.
---@param world nadir.World
---@param callback (fun(): nadir.World)?
function native.on_after_tick(world, callback) end

---Sets the function that creates a world's objects in place of `world:body` and the like. It is not
---used for an object that a step function or an event handler creates.
---@param world nadir.World
---@param callback nadir.internal.CreateCallback?
function native.on_create(world, callback) end

---Sets the function that runs last after each tick of every world.
---@param callback fun(world: nadir.World)?
function native.on_any_tick(callback) end

-- Declarations: rebuilding.c, and the file of each type.
--
-- A declaration is an opaque record of the fields that an object was last declared with. Without an
-- object, a `declare_` function creates one. Given an object and its previous declaration, it
-- applies only the fields that differ from that declaration, so a reload keeps what play changed.

---Says that a world's `build` is about to run again or, with nil, that it has ended. In between,
---scripts see each body at its declared pose, and queries find only the bodies declared so far.
---@param world nadir.World?
function native.set_rebuilding(world) end

---Creates or updates a body.
---@param world nadir.World
---@param fields table as for `world:body`
---@param body nadir.Body?
---@param declaration userdata?
---@param keep_motion boolean? whether to keep the pose and the velocity even if they were edited
---@return nadir.Body
---@return userdata declaration
function native.declare_body(world, fields, body, declaration, keep_motion) end

---Creates or updates a joint. If its type, its bodies or its anchor have changed, the old joint is
---destroyed and a new one is returned.
---@param world nadir.World
---@param fields table as for `world:joint`
---@param of_a userdata? the declaration of the body `fields.a`
---@param of_b userdata? the declaration of the body `fields.b`
---@param reloading boolean whether the bodies may have moved since they were declared
---@param joint nadir.Joint?
---@param declaration userdata?
---@return nadir.Joint
---@return userdata declaration
function native.declare_joint(world, fields, of_a, of_b, reloading, joint, declaration) end

---Creates or updates a character. An update never changes its pose or its velocity.
---@param world nadir.World
---@param fields table as for `world:character`
---@param character nadir.Character?
---@param declaration userdata?
---@return nadir.Character
---@return userdata declaration
function native.declare_character(world, fields, character, declaration) end

---Creates or updates a gravity field.
---@param world nadir.World
---@param fields table as for `world:field`
---@param field nadir.Field?
---@param declaration userdata?
---@param body_declaration userdata? if given, the field is placed by its body's declared pose
---@return nadir.Field
---@return userdata declaration
function native.declare_field(world, fields, field, declaration, body_declaration) end

---Creates a planet, or replaces the camera settings of the given one. It needs no declaration.
---@param world nadir.World
---@param fields table as for `world:planet`
---@param planet nadir.Planet?
---@return nadir.Planet
function native.declare_planet(world, fields, planet) end

---Creates or updates a thruster. If the given thruster is on another body, a new one is returned,
---and the caller must destroy the old one.
---@param world nadir.World
---@param fields table as for `body:thruster`
---@param thruster nadir.Thruster?
---@param declaration userdata?
---@param body nadir.Body the body that the thruster is on
---@return nadir.Thruster
---@return userdata declaration
function native.declare_thruster(world, fields, thruster, declaration, body) end

---Creates or updates a hover rig. If the given rig is on another body, a new one is returned, and
---the caller must destroy the old one.
---@param world nadir.World
---@param fields table as for `body:hover`
---@param hover nadir.Hover?
---@param declaration userdata?
---@param body nadir.Body the body that the rig is on
---@return nadir.Hover
---@return userdata declaration
function native.declare_hover(world, fields, hover, declaration, body) end

---Creates or updates a wheel, as `declare_thruster` does a thruster.
---@param world nadir.World
---@param fields table as for `body:wheel`
---@param old nadir.Wheel?
---@param declaration userdata?
---@param body nadir.Body
---@return nadir.Wheel
---@return userdata declaration
function native.declare_wheel(world, fields, old, declaration, body) end

---Raises if a table has a key that `body:wheel` does not take. The values are not checked.
---@param fields table
function native.check_wheel_fields(fields) end

---Creates or updates a drivetrain, as `declare_thruster` does a thruster.
---@param world nadir.World
---@param fields table as for `body:drivetrain`
---@param old nadir.Drivetrain?
---@param declaration userdata?
---@param body nadir.Body
---@return nadir.Drivetrain
---@return userdata declaration
function native.declare_drivetrain(world, fields, old, declaration, body) end

---Raises if a table has a key that `body:drivetrain` does not take. The values are not checked.
---@param fields table
function native.check_drivetrain_fields(fields) end

---Creates or updates a wing, as `declare_thruster` does a thruster.
---@param world nadir.World
---@param fields table as for `body:wing`
---@param old nadir.Wing?
---@param declaration userdata?
---@param body nadir.Body
---@return nadir.Wing
---@return userdata declaration
function native.declare_wing(world, fields, old, declaration, body) end

---Raises if a table has a key that `body:wing` does not take. The values are not checked.
---@param fields table
function native.check_wing_fields(fields) end

---Creates or updates a flight controller, as `declare_thruster` does a thruster.
---@param world nadir.World
---@param fields table as for `body:flight`
---@param old nadir.Flight?
---@param declaration userdata?
---@param body nadir.Body
---@return nadir.Flight
---@return userdata declaration
function native.declare_flight(world, fields, old, declaration, body) end

---Raises if a table has a key that `body:flight` does not take. The values are not checked.
---@param fields table
function native.check_flight_fields(fields) end

---Creates or updates a water volume, as `declare_thruster` does a thruster.
---@param world nadir.World
---@param fields table as for `world:water`
---@param old nadir.Water?
---@param declaration userdata?
---@return nadir.Water
---@return userdata declaration
function native.declare_water(world, fields, old, declaration) end

---Raises if a table has a key that `world:water` does not take. The values are not checked.
---@param fields table
function native.check_water_fields(fields) end

---Raises if a table has a key that `world:body` does not take. The values are not checked.
---@param fields table
function native.check_body_fields(fields) end

---Creates or updates a surface.
---@param world nil a surface belongs to no world
---@param fields nadir.SurfaceFields
---@param surface nadir.Surface?
---@param declaration userdata?
---@return nadir.Surface surface
---@return userdata declaration
function native.declare_surface(world, fields, surface, declaration) end

---Raises if a table has a key that `body:thruster` does not take. The values are not checked.
---@param fields table
function native.check_thruster_fields(fields) end

---Raises if a table has a key that `body:hover` does not take. The values are not checked.
---@param fields table
function native.check_hover_fields(fields) end

---Gives a character a table for its script's fields. Any name that is not a built-in member of the
---character is then read from and written to that table, whose metatable can supply a class.
---@param character nadir.Character
---@param fields table
function native.set_script_fields(character, fields) end

-- Scripts' state: state_capture.c and script.c

---A copy of the state that scripts keep. state_capture.h says what each object's copy is.
---@class nadir.internal.Capture
---@field copies table<any, any> by object. A table's copy has its contents, and must not be changed
---@field metatables table<table, table> by table
---@field large table<any, true> the long strings and the large shapes that were counted
---@field worlds nadir.World[] those that were reached. Each needs a snapshot as well
---@field copy_bytes integer about how much memory the copies take
---@field kept_bytes integer about how much the originals take, which the capture keeps alive
---@field shared_bytes integer how much of those two the previous capture has too
---@field uncopied string? something that was reached and cannot be copied, such as "an open file"

---Copies everything that can change and can be reached from the values in `roots`: tables, scripts'
---functions, coroutines, iterators and PID controllers.
---@param roots table
---@param excluded table its keys are objects that are neither copied nor looked into
---@param previous nadir.internal.Capture? an unchanged object shares its copy with this
---@return nadir.internal.Capture
function native.capture_state(roots, excluded, previous) end

---Gives each object in a capture the contents that it had then. The objects are changed in place,
---so every reference to them stays valid.
---@param capture nadir.internal.Capture
function native.restore_state(capture) end

---Lua's original `next`. It is quicker than the global one, which sorts the keys, but its order
---changes from run to run. Use it only where the order cannot affect anything.
---@param subject table
---@param key any
---@return any key
---@return any value
function native.unordered_next(subject, key) end

---Gives `new` the place of `old` in the order in which `pairs` and `next` visit keys.
---@param new any
---@param old any
function native.inherit_age(new, old) end

-- Drawing: draw.c. All but the first two can be called only from a `draw` function.

---Creates an empty draw object, which collects the lines and text of a frame.
---@return nadir.Draw
function native.new_draw() end

---Removes everything from a draw object.
---@param draw nadir.Draw
function native.clear_draw(draw) end

---Sets whether the lines that are drawn after this call show through bodies.
---@param draw nadir.Draw
---@param enabled boolean?
function native.set_see_through(draw, enabled) end

---Shows a message on a red panel across the bottom of the screen.
---@param draw nadir.Draw
---@param text string
function native.draw_alert(draw, text) end

---Draws a thick line on the screen, over any text drawn before it. Positions and the width are in
---pixels.
---@param draw nadir.Draw
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param width number
---@param color nadir.Color
---@param alpha number from 0 for invisible to 1 for opaque
function native.draw_screen_line(draw, x1, y1, x2, y2, width, color, alpha) end

-- The HUD: hud/

---Sets what a draw object knows of its screen, in UI units.
---@param draw nadir.Draw
---@param width number
---@param height number
---@param pointer_x number?
---@param pointer_y number?
---@param player integer? whose viewport it is, in a split screen
function native.set_draw_screen(draw, width, height, pointer_x, pointer_y, player) end

---Returns whether a draw object's size or pointer has been read since the last call.
---@param draw nadir.Draw
---@return boolean
function native.take_screen_reads(draw) end

---Makes an image from a file's contents, without decoding its pixels.
---@param path string
---@param bytes string
---@return nadir.Image? image
---@return string? failure
function native.new_image(path, bytes) end

-- Scenery: import.c and noise.c

---Parses a glTF, GLB, OBJ or STL file.
---
---`read` returns the contents of a file that this one refers to, or nil if there is none. It must
---keep that string alive until the import ends. An error in `read` counts as a missing file.
---@param path string its extension chooses the format
---@param contents string
---@param read fun(path: string): string?
---@return nadir.internal.Node[]? nodes in depth-first order, or nil if the file is bad
---@return string? failure why the file is bad
function native.import_nodes(path, contents, read) end

---Makes one shape from imported triangles.
---@param pieces table[] each has `position` and `corners`, and may have `surface` and `both_sides`
---@param origin nadir.Vec3 the point of the imported scene that becomes the shape's origin
---@param scale nadir.Vec3
---@param convex boolean? whether to make a convex hull instead of a mesh
---@return nadir.Shape? shape nil if no shape can be made
---@return integer|string result how many triangles had no area, or why there is no shape
function native.shape_from_pieces(pieces, origin, scale, convex) end

---Makes a heightfield from a PNG image, with one sample for each pixel.
---@param contents string
---@param cell number the distance between samples, in metres
---@param low number the height of a black pixel
---@param high number the height of a white pixel
---@return nadir.Shape? shape nil if no heightfield can be made
---@return string? failure why there is no heightfield
function native.import_heightfield(contents, cell, low, high) end

---Makes a function that gives two-dimensional Perlin noise.
---@param seed number a whole number
---@param directions nadir.Vec3[] 256 unit vectors in the XZ plane, to use as gradients
---@return fun(x: number, z: number): number
function native.new_perlin(seed, directions) end

---Makes a quat of four floats as they are, without normalising them.
---@param x number
---@param y number
---@param z number
---@param w number
---@return nadir.Quat
function native.float_quat(x, y, z, w) end

---Forgets which bodies are touching or out of bounds, as if events had been off until now.
---@param world nadir.World
function native.restart_events(world) end

---Reads a sound file's header. The samples are decoded only if a mixer needs them.
---@param contents string
---@return nadir.Sound?
---@return string? failure
function native.open_sound(contents) end

-- Models: models/

---Imports a model's file. The arguments are as for `import_nodes`.
---@param path string
---@param contents string
---@param read fun(path: string): string?
---@return userdata? file nil if the file is bad
---@return string? failure
function native.import_model(path, contents, read) end

---Makes a model from a file. Besides the options of `nadir.load_model`, `node` may be an index from
---1, and `children = false` leaves out the nodes under it.
---@param file userdata
---@param options table
---@return nadir.Model
function native.place_model(file, options) end

---@param world nadir.World
---@return nadir.Body[] bodies in no particular order
function native.bodies_with_models(world) end

---A node of a model at rest, in the local space of a body that shows it.
---@class nadir.internal.RestNode
---@field name string
---@field parent nadir.internal.RestNode?
---@field position nadir.Vec3
---@field center nadir.Vec3 the mean of the vertices that it moves, or else its position

---@param model nadir.Model
---@return nadir.internal.RestNode[] nodes all those of the model's file, parents first
function native.rest_pose(model) end

---@param body nadir.Body
---@return userdata? pose its model as it is now, or nil if it shows none
function native.capture_pose(body) end

---Has the next frame, and only that one, draw some captured poses.
---@param poses userdata[]
---@param color nadir.Color
function native.show_ghosts(poses, color) end

return native
