---@meta nadir.test
-- The module that `require "nadir.test"` gives. A check that fails ends its scenario.

---@class nadir.test
local t = {}

---A list of values, or a range.
---@alias nadir.SweepAxis (number|boolean|string)[]|{ min: number, max: number, count: integer? }

---@class (exact) nadir.ScenarioOptions: nadir.WorldOptions
---@field rates number[]? it runs once at each
---@field skip (string|boolean)? the reason
---@field timeout number? seconds of real time; 60 by default, and 0 for none
---@field sweep table<string, nadir.SweepAxis>? the tunables that `nadir sweep` varies
---@field best "highest"|"lowest"? of the scores that it returns

---Declares a scenario. It is given a fresh world, and `math.random` starts from the seed.
---@param name string
---@param options nadir.ScenarioOptions
---@param fn fun(world: nadir.World): number? which may return a score, for `nadir sweep`
---@overload fun(name: string, fn: fun(world: nadir.World): number?)
function t.scenario(name, options, fn) end

---Declares a scenario for each case, named by its key, or its `name`, or else its value.
---@param name string
---@param cases table
---@param options nadir.ScenarioOptions
---@param fn fun(world: nadir.World, case: any): number?
---@overload fun(name: string, cases: table, fn: fun(world: nadir.World, case: any): number?)
function t.cases(name, cases, options, fn) end

---Ends the scenario, which neither passes nor fails.
---@param reason string?
function t.skip(reason) end

---Must hold now, after every tick, and at the end. It returns a value, or makes checks of its own.
---@param condition fun(): any
---@param label any
function t.always(condition, label) end

---Must hold now or after some tick, within that many simulated seconds or else by the end.
---@param condition fun(): any
---@param seconds number?
---@param label any
---@overload fun(condition: (fun(): any), label: string)
function t.eventually(condition, seconds, label) end

---Keeps a value for `--plots`: a function's after every tick, or any other now.
---@param name string
---@param value number|boolean|nadir.Vec3|fun(): number|boolean|nadir.Vec3
function t.trace(name, value) end

---Passes for anything but `false` and `nil`.
---@param value any
---@param label any
function t.ok(value, label) end

---Plain tables are compared by their contents, and a vec3 equals the list of its components.
---@param actual any
---@param expected any
---@param label any
function t.equal(actual, expected, label) end

---For vectors, the tolerance is a distance, and for rotations an angle. NaN is near nothing.
---@param actual number|nadir.Vector|nadir.Quat
---@param expected number|nadir.Vector|nadir.Quat
---@param tolerance number
---@param label any
function t.near(actual, expected, tolerance, label) end

---@param a number
---@param b number
---@param label any
function t.less(a, b, label) end

---@param fn function
---@param pattern string? a Lua pattern that the message must hold
---@param label any
---@return any message
function t.raises(fn, pattern, label) end

---@class (exact) nadir.LoadOptions: nadir.WorldOptions
---@field tuning table<string, number|boolean|string>? values for its tunables
---@field rewind number? seconds of history to keep, for `play:rewind`; none by default

---Starts a level in a world of its own, with the scenario's `rate`, `seed` and `threads`.
---@param level string|nadir.Level a path, a level's name, or the level itself
---@param options nadir.LoadOptions? these win over the level's and the scenario's
---@return nadir.Play
function t.load(level, options) end

---@class nadir.Play
---@field world nadir.World stepping it runs the level's `step` too
---@field state table
---@field input nadir.Input
---@field camera nadir.Camera
local Play = {}

---@param seconds number
---@param each fun()? runs before every tick
function Play:run(seconds, each) end

---Does what a save does. If that fails, it raises the error, and everything is as it was.
function Play:reload() end

---What the player does just before one tick.
---@class (exact) nadir.Cue
---@field tick integer? from the call of `perform`; give this or `time`
---@field time number?
---@field set table<string, number|boolean>? actions to hold, as by `input:set`
---@field press table<string, number>? actions to tap, with their values
---@field motion table<string, number>? how far `mouse_x`, `mouse_y` or `mouse_wheel` moves
---@field view number[]? the x, y, z and w of the rotation that `input:view` gives from now on
---@field tune table<string, number|boolean|string>?
---@field console string?
---@field may_fail boolean? whether an error in that line is ignored
---@field drag any[]? a body's name or place in `world:bodies()`, and an x, y, z to pull it to
---@field place any[]? the same, to put it there

---Gives the cues as their ticks come, in place of any that are still waiting.
---@param cues nadir.Cue[]
function Play:perform(cues) end

---Does what a slider does.
---@param name string
---@param value number|boolean|string|nil with nil, the default
function Play:tune(name, value) end

---Does what the console does with a line, and raises its error.
---@param line string
---@return string shown
function Play:console(line) end

---Goes back, with the code and tuning that it has now.
---@param seconds number
---@return number seconds that it went, which is less at the end of the history
function Play:rewind(seconds) end

---After a rewind, plays on with the input that was recorded. `run` takes over from that instead.
---@param seconds number? all that is left, by default
function Play:replay(seconds) end

---After a rewind, the player's place after each tick: as it was, and as `replay` would make it.
---@return { old: nadir.Vec3[], new: nadir.Vec3[] }
function Play:ghost() end

---Runs the level's camera for one frame.
---@param dt number
function Play:update_camera(dt) end

return t
