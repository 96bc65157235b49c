---@meta
-- Timers, tweens and tasks, which act later or over time. All time is simulated time.

---The options of `world:after`, `world:every` and `world:task`.
---@class (exact) nadir.TimeOptions
---@field name string? A name for `world:find`. A reload also recognises the thing by it.
---The thing ends when its owner is destroyed. The owner is usually a body, a vehicle or a
---character, but can be anything that has `valid`, such as a joint or a task.
---@field owner any?

---A call that is waiting to be made, from `world:after` or `world:every`.
---@class nadir.Timer
---@field valid boolean False once it has made its only call, been destroyed, or lost its owner.
---@field name string? The name for `world:find`.
---@field owner any The thing that it ends with, if any.
local Timer = {}

---Cancels the timer. This does nothing if it has already ended.
function Timer:destroy() end

---How a tween's speed changes: "linear", or "in_", "out_" or "in_out_" followed by "quad", "cubic",
---"quart", "quint", "sine", "expo", "circ", "back", "elastic" or "bounce". An "in_" ease starts
---slowly, and an "out_" ease ends slowly. "in", "out" and "in_out" are short for those of "quad".
---@alias nadir.EaseName string

---The argument of `world:tween`.
---@class (exact) nadir.TweenFields
---A table, or a body or another thing in the world. The tween ends if that thing is destroyed.
---@field target any
---The final value of each field that is to change: a number, a vector, a quat or a colour.
---@field to table
---@field seconds number How long the change takes.
---An ease's name, or a function from the fraction of the time to the fraction of the way. The
---default is "linear".
---@field ease (nadir.EaseName|function)?
---@field name string? A name for `world:find`. A reload also recognises the tween by it.
---@field owner any? The tween also ends when this is destroyed.

---A gradual change of some fields, from `world:tween`.
---@class nadir.Tween
---@field valid boolean False once it has finished, been destroyed, or lost its target or owner.
---@field name string? The name for `world:find`.
---@field owner any The thing that it ends with, if any.
local Tween = {}

---Stops the tween, and leaves its fields as they are. This does nothing if it has already ended.
function Tween:destroy() end

---A function that can wait part of the way through, from `world:task`.
---@class nadir.Task
---@field valid boolean False once it has returned, been destroyed, or lost its owner.
---@field name string? The name for `world:find`.
---@field owner any The thing that it ends with, if any.
local Task = {}

---Ends the task, and closes its `<close>` variables. A task that destroys itself runs on until it
---next waits. This does nothing if the task has already ended.
function Task:destroy() end
