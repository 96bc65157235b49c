---@meta
-- Levels, and what their functions are given.

---The name of a key, or of a control on the mouse or a gamepad, or a list of them.
---@alias nadir.ControlNames string|string[]

---@class (exact) nadir.Axis
---@field positive nadir.ControlNames?
---@field negative nadir.ControlNames?

---What a level's file returns. It may hold fields of its own too.
---@class nadir.Level
---@field title string? shown on the window
---@field camera nadir.CameraSettings? it follows `state.player`
---@field sky "day"|"stars"? "day" by default
---@field world nadir.WorldOptions?
---@field actions table<string, nadir.ControlNames|nadir.Axis>? laid over the default ones
---@field dead_zone number? the share of a stick's or trigger's travel to ignore; 0.2
---Runs at the start, and again after every save.
---@field build fun(world: nadir.World, state: table)
---Runs before each tick.
---@field step fun(world: nadir.World, state: table, dt: number, input: nadir.Input)?
---Runs for each frame, and cannot change the world.
---@field draw fun(world: nadir.World, state: table, draw: nadir.Draw)?

---Named actions. One that nothing has bound or set is 0.
---@class nadir.Input
local Input = {}

---1 while a key of the action is down, -1 for a negative key, between those for a stick or a
---trigger, or what `set` gave.
---@param action string
---@return number
function Input:value(action) end

---Whether the value is not 0.
---@param action string
---@return boolean
function Input:held(action) end

---True in the one tick (or, for a camera, frame) after the value leaves 0, however brief the tap.
---@param action string
---@return boolean
function Input:pressed(action) end

---How far the action's mouse axes (in pixels) and wheel (in notches) have moved since the last
---tick or, for a camera, frame. Once a script asks for an axis, a click takes the mouse.
---@param action string
---@return number
function Input:motion(action) end

---How the camera was turned in the last frame, for controls that are relative to the screen. It
---is nil until there has been a frame, and a headless run has none.
---@return nadir.Quat?
function Input:view() end

---Holds an action at a value until it is set again, as a player would. For scenarios.
---@param action string
---@param value number|boolean
function Input:set(action, value) end

---Moves a key, button or axis as its device would, to try out bindings. For scenarios.
---@param control string
---@param value number|boolean
function Input:send(control, value) end

---@class (exact) nadir.OutlineFields
---@field position nadir.Vector?
---@field rotation nadir.Quat?
---@field scale number?
---@field color nadir.Color?

---@class (exact) nadir.PlotOptions
---@field chart string? plots with the same one share it
---@field color nadir.Color?
---@field min number? of the chart; by default it fits the values
---@field max number?

---@class (exact) nadir.TrailOptions
---@field seconds number? of simulated time that it reaches back; 5 by default
---@field color nadir.Color?

---@class nadir.Draw
local Draw = {}

---@param from nadir.Vector
---@param to nadir.Vector
---@param color nadir.Color? white by default
function Draw:line(from, to, color) end

---@param from nadir.Vector
---@param to nadir.Vector
---@param color nadir.Color?
function Draw:arrow(from, to, color) end

---Draws a shape's edges.
---@param shape nadir.Shape
---@param fields nadir.OutlineFields
function Draw:shape(shape, fields) end

---Adds a value to a plot of the last 8 simulated seconds, which lasts while each frame does so.
---@param name string
---@param value number
---@param options nadir.PlotOptions?
function Draw:plot(name, value, options) end

---Draws the path that something has taken, for as long as each frame does so. A subject's
---trail has a gap where it was teleported.
---@param subject nadir.Member
---@param options nadir.TrailOptions?
---@overload fun(self: nadir.Draw, name: string, at: nadir.Vector, options: nadir.TrailOptions?)
function Draw:trail(subject, options) end

---Adds a line to the column at the top left or, with `x` and `y`, puts text that many pixels from
---the top left corner. Those pixels grow with the display's scale, as the text does.
---@param text string|number
---@param color nadir.Color?
---@overload fun(self: nadir.Draw, text: string|number, x: number, y: number, color: nadir.Color?)
function Draw:text(text, color) end

---Puts text over a place in the world. Nothing hides it.
---@param text string|number
---@param position nadir.Vector
---@param color nadir.Color?
function Draw:label(text, position, color) end

---Adds a bar with text on it to the column at the top left.
---@param text string|number
---@param share number how full it is, from 0 to 1
---@param color nadir.Color?
function Draw:bar(text, share, color) end
