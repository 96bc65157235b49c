---@meta nadir.test
-- The module that `require "nadir.test"` returns, for writing tests. A test is called a scenario,
-- and the first check that fails ends it. A check's optional `label` is shown if the check fails.

---@class nadir.test
local t = {}

---The values that a sweep tries for one tunable: a list, or `count` evenly spaced numbers from
---`min` to `max`. `count` is 5 by default.
---@alias nadir.SweepAxis (number|boolean|string)[]|{ min: number, max: number, count: integer? }

---The options of a scenario, which include those of its world.
---@class (exact) nadir.ScenarioOptions: nadir.WorldOptions
---@field rates number[]? Tick rates in Hz. The scenario runs once at each.
---@field skip (string|boolean)? Skips the scenario. A string gives the reason.
---@field timeout number? The limit on real time; 60 s by default, or 0 for no limit.
---@field sweep table<string, nadir.SweepAxis>? The values that `nadir sweep` tries, by tunable.
---@field best "highest"|"lowest"? Which score `nadir sweep` ranks first; "highest" by default.

---Declares a scenario. Its function is given a fresh world, and `math.random` restarts from the
---seed.
---@param name string
---@param options nadir.ScenarioOptions
---@param fn fun(world: nadir.World): number? The test. It can return a score for `nadir sweep`.
---@overload fun(name: string, fn: fun(world: nadir.World): number?)
function t.scenario(name, options, fn) end

---Declares one scenario for each entry of `cases`, and passes that entry to `fn`. Each is named by
---the entry's key if that is a string, or else by its `name` field, or else by its value.
---@param name string
---@param cases table
---@param options nadir.ScenarioOptions
---@param fn fun(world: nadir.World, case: any): number?
---@overload fun(name: string, cases: table, fn: fun(world: nadir.World, case: any): number?)
function t.cases(name, cases, options, fn) end

---Ends the running scenario as skipped, so that it neither passes nor fails.
---@param reason string?
function t.skip(reason) end

---Checks that a condition holds now, after every later tick, and at the end of the scenario.
---`condition` must return a true value, or else make checks of its own and return nothing.
---@param condition fun(): any
---@param label any
function t.always(condition, label) end

---Checks that a condition holds now or after some later tick. It must do so within `seconds` of
---simulated time or, without `seconds`, by the end of the scenario. This call returns at once.
---@param condition fun(): any
---@param seconds number?
---@param label any
---@overload fun(condition: (fun(): any), label: string)
function t.eventually(condition, seconds, label) end

---Records a value for the report that `--plots` writes. A function is called for its value after
---every tick. Any other value is recorded once, at the present time.
---@param name string
---@param value number|boolean|nadir.Vec3|fun(): number|boolean|nadir.Vec3
function t.trace(name, value) end

---Checks that a value is neither `false` nor `nil`.
---@param value any
---@param label any
function t.ok(value, label) end

---Checks that two values are equal. Plain tables are compared by their contents, and a vec3 equals
---the list of its components.
---@param actual any
---@param expected any
---@param label any
function t.equal(actual, expected, label) end

---Checks that two values differ by at most `tolerance`. For vectors the tolerance is a distance,
---and for rotations it is an angle in radians. NaN always fails.
---@param actual number|nadir.Vector|nadir.Quat
---@param expected number|nadir.Vector|nadir.Quat
---@param tolerance number
---@param label any
function t.near(actual, expected, tolerance, label) end

---Checks that `a < b`.
---@param a number
---@param b number
---@param label any
function t.less(a, b, label) end

---Checks that `fn` raises an error, and returns the error.
---@param fn function
---@param pattern string? A Lua pattern that must match some part of the error's message.
---@param label any
---@return any message
function t.raises(fn, pattern, label) end

---The options of `t.load`, which include those of the level's world.
---@class (exact) nadir.LoadOptions: nadir.WorldOptions
---@field tuning table<string, number|boolean|string>? Values for the level's tunables, by name.
---@field rewind number? How many seconds of history to keep for `play:rewind`; none by default.

---Starts a level in a world of its own, with the scenario's `rate`, `seed` and `threads`.
---@param level string|nadir.Level The level's path, its name, or its table.
---@param options nadir.LoadOptions? These override the options of the level and of the scenario.
---@return nadir.Play
function t.load(level, options) end

---A running level, which `t.load` returns. When it changes level or restarts, `world`, `state` and
---`camera` are replaced.
---@class nadir.Play
---@field world nadir.World The level's world. Stepping it also runs the level's `step`.
---@field state table The `state` table that the level's functions are given.
---@field input nadir.Input The level's input. Use its `set` method in place of a player.
---@field camera nadir.Camera The camera, which changes only when `update_camera` is called.
---@field cameras nadir.Camera[] Each player's camera in a split screen. The first is `camera`.
---@field level_changes integer How many times it has changed level or restarted.
---@field has_quit boolean Whether a script has called `nadir.quit`. It then takes no more ticks.
local Play = {}

---Runs the level for the whole number of ticks that is nearest to `seconds`. Paused ticks count.
---It carries on through a change of level, and ends early if a script quits.
---@param seconds number
---@param each fun()? A function to call before each tick.
function Play:run(seconds, each) end

---Reloads the scripts, as saving a file does. If the reload fails, this undoes it and raises the
---error.
function Play:reload() end

---Scripted input for `play:perform`: what a player does just before one tick.
---@class (exact) nadir.Cue
---@field tick integer? When the cue is due, in ticks after the call. Give either this or `time`.
---@field time number? When the cue is due, in seconds after the call.
---Whom `set`, `press`, `motion` and `view` are for, from 1 to 4; player 1 by default.
---@field player integer|boolean?
---@field set table<string, number|boolean>? Actions to hold at these values, as `input:set` does.
---@field press table<string, number>? Actions to tap, with the value of each tap.
---@field motion table<string, number>? How far to move `mouse_x`, `mouse_y` or `mouse_wheel`.
---The rotation for `input:view` to return from this tick on, as x, y, z and w.
---@field view number[]?
---@field tune table<string, number|boolean|string>? New values for tunables, by name.
---@field restart boolean? Restarts the level at once, with the state that it began with.
---@field console string? A line to run in the console.
---@field may_fail boolean? If true, an error in the `console` line is ignored.
---Pulls a body toward a point, as dragging with the mouse does. Give `{ body, x, y, z }`, where
---`body` is the body's name or its index in `world:bodies()`.
---@field drag any[]?
---@field place any[]? Teleports a body to a point. Give `{ body, x, y, z }`, as for `drag`.

---Schedules cues, each of which is applied when the level reaches its tick. They replace any cues
---that are still waiting. This call takes no ticks itself.
---@param cues nadir.Cue[]
function Play:perform(cues) end

---Sets a tunable, as its slider does.
---@param name string
---@param value number|boolean|string|nil The new value, or nil to restore the default.
function Play:tune(name, value) end

---Runs a line in the console, and returns the text that the console would show. If the line fails,
---this raises its error.
---@param line string
---@return string shown
function Play:console(line) end

---Goes back in time, and keeps the present code and tuning. It needs the `rewind` option of
---`t.load`.
---@param seconds number
---@return number seconds that it went back, which is fewer if the history is too short
function Play:rewind(seconds) end

---After a rewind, runs forward again with the input that was recorded. To discard that input and
---take control, call `run` instead.
---@param seconds number? How long to run; by default, to the end of the recorded input.
function Play:replay(seconds) end

---After a rewind, returns two paths of the player's position after each tick. `old` is the path
---that was recorded, and `new` is the one that `replay` would give with the present code and
---tuning.
---@return { old: nadir.Vec3[], new: nadir.Vec3[] }
function Play:ghost() end

---Saves the play as it is now: its world, all that its scripts keep, their code and tuning, and
---what the input holds. It needs no `rewind` option.
---@return nadir.Checkpoint
function Play:checkpoint() end

---Puts the play back as it was at a checkpoint. Every table and body that existed then is the same
---value again. Checkpoints can be restored any number of times, and in any order.
---@param checkpoint nadir.Checkpoint
function Play:restore(checkpoint) end

---A saved play, which `play:checkpoint` returns.
---@class nadir.Checkpoint
---@field valid boolean False once it has been destroyed.
local Checkpoint = {}

---Frees the checkpoint's memory now. Otherwise the garbage collector frees it.
function Checkpoint:destroy() end

---Runs the level's camera for one frame of `dt` seconds, and updates `play.camera`.
---@param dt number
function Play:update_camera(dt) end

return t
