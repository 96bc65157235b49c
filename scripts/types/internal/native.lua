---@meta nadir.native
-- What the bindings give the Lua library. It is no part of the API.

---@class nadir.internal.native
---@field widest_lanes integer
---@field configure fun(rate: number, seed: integer, threads: integer, lanes: integer) defaults
---@field defaults fun(): integer, number the seed and the rate of those
---@field profile fun(world: nadir.World, on: boolean): number[], integer, integer, integer
---@field listen fun(world: nadir.World, wanted: table<string, any>?) the events to deliver
---@field capture fun(roots: table, foreign: table, earlier: table): table, integer, boolean
---@field reinstate fun(heap: table) these two are in bindings/lua/heap.c
---@field snapshot_size fun(snapshot: nadir.Snapshot): integer
---@field free_snapshot fun(snapshot: nadir.Snapshot)
---@field noise fun(seed: number, directions: nadir.Vec3[]): fun(x: number, z: number): number
---@field import fun(path: string, text: string, read: function): nadir.internal.Node[]?, string?
---@field weld function these three are in bindings/lua/import.c
---@field import_heights function
---@field set_callbacks fun(callbacks: nadir.internal.Callbacks)
---@field on_before_tick fun(world: nadir.World, callback: fun()?) runs before each tick's physics
---@field on_after_tick fun(world: nadir.World, callback: fun()?) runs after each tick's events
---@field on_create fun(world: nadir.World, callback: nadir.internal.CreateCallback?) outside ticks
---@field on_any_tick fun(listener: fun(world: nadir.World)?) runs after every tick of any world
---@field rebuilding fun(world: nadir.World?) see bindings/lua/rebuilding.h
---@field new_draw fun(): nadir.Draw
---@field clear_draw fun(draw: nadir.Draw)
---@field see_through fun(draw: nadir.Draw, on: boolean?) for the lines that follow
---@field alert fun(draw: nadir.Draw, text: string)
---@field location fun(): string "file:line: " of the innermost function of the user's, or ""
---@field type fun(value: any): string like `type`, but "vec3", "body" and so on for ours
---@field unknown fun(kind: string, word: any, names: string[]): string a complaint about a name
---@field nearest fun(word: string, names: string[]): string? the name that was probably meant
---@field control_names fun(): string[]
---@field is_observing fun(): boolean whether a camera or `draw` is running
---@field is_stepping fun(world: nadir.World): boolean
---@field observe fun(blend: number, fn: function, ...: any) calls `fn` with every world read-only
---@field swap_random fun(state: integer): integer sets `math.random`'s state, and gives the old
---@field call fun(fn: function, ...: any): ... calls `fn`, and keeps an error's traceback for `try`
---@field storage fun(world: nadir.World): table see scripts/nadir/sim/world_storage.lua
---@field instances fun(world: nadir.World): nadir.internal.InstanceRecord[] a restore replaces it
---@field owner_of fun(body: nadir.Body): any the vehicle or character that has this body, or nil
---@field set_owner fun(body: nadir.Body, owner: table)
---@field next fun(subject: table, key: any): any, any Lua's own, for where order does not matter
---@field set_own_fields fun(character: nadir.Character, fields: table)
---@field stroke fun(draw: nadir.Draw, ...: any) x1, y1, x2, y2, width, color and alpha, in pixels
---@field declare_thruster function see bindings/lua/thruster.h
---@field declare_hover function
---@field declare_field function
---@field declare_planet function
---@field check_thruster_fields fun(fields: table)
---@field check_hover_fields fun(fields: table)
---@field check_body_fields fun(fields: table)
local native = {}

---Like `pcall`, but an error's traceback follows its message.
---@param fn function
---@param ... any
---@return boolean ok
---@return any result
---@return string traceback
function native.try(fn, ...) end

---Wraps a function that users call, so that its errors find their line even after a tail call.
---@generic F: function
---@param fn F
---@param answers string? a field of its first argument, where results may be kept by its second
---@return F
function native.entry(fn, answers) end

---Sends a kinematic body to its next pose, from the one that is due if it has strayed from that.
---@param body nadir.Body
---@param position_due nadir.Vec3
---@param rotation_due nadir.Quat
---@param position nadir.Vec3
---@param rotation nadir.Quat
function native.guide(body, position_due, rotation_due, position, rotation) end

---Makes a body or, given one and its last declaration, applies the fields that have changed since.
---@param world nadir.World
---@param fields table
---@param body nadir.Body?
---@param declaration userdata?
---@param keep_motion boolean? leaves its pose and velocity, even if their fields have changed
---@return nadir.Body
---@return userdata declaration
function native.declare_body(world, fields, body, declaration, keep_motion) end

---Makes a joint or, given one that the same fields made, applies the settings that have changed.
---@param world nadir.World
---@param fields table
---@param of_a userdata? the declaration of the body `fields.a`
---@param of_b userdata?
---@param reloading boolean whether the bodies may have moved since they were declared
---@param joint any
---@param declaration userdata?
---@return nadir.Joint
---@return userdata declaration
function native.declare_joint(world, fields, of_a, of_b, reloading, joint, declaration) end

---Makes a character or, given one and its last declaration, applies the fields that have changed.
---@param world nadir.World
---@param fields table
---@param character nadir.Character?
---@param declaration userdata?
---@return nadir.Character
---@return userdata declaration
function native.declare_character(world, fields, character, declaration) end

return native
