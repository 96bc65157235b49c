---@meta nadir.test
-- The module that `require "nadir.test"` gives. A check that fails ends its scenario.

---@class nadir.test
local t = {}

---Declares a scenario. It is given a fresh world, and `math.random` starts from the seed.
---@param name string
---@param fn fun(world: nadir.World)
---@overload fun(name: string, options: nadir.WorldOptions, fn: fun(world: nadir.World))
function t.scenario(name, fn) end

---Passes for anything but `false` and `nil`.
---@param value any
---@param label any
function t.ok(value, label) end

---Plain tables are compared by their contents, and a vec3 equals the list of its components.
---@param actual any
---@param expected any
---@param label any
function t.equal(actual, expected, label) end

---For vectors, the tolerance is a distance. NaN is near nothing.
---@param actual number|nadir.Vector
---@param expected number|nadir.Vector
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

---Starts a level in a world of its own, with the scenario's `rate`, `seed` and `threads`.
---@param level string|nadir.Level a path, a level's name, or the level itself
---@param options nadir.WorldOptions? these win over the level's and the scenario's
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

---Runs the level's camera for one frame.
---@param dt number
function Play:update_camera(dt) end

return t
