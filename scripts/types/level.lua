---@meta
-- Levels, their input, and their drawing.

---The name of a key, or of a control on the mouse or a gamepad, such as "w" or "pad_a". It can also
---be a list of such names.
---@alias nadir.ControlNames string|string[]

---A binding for an action whose value runs from -1 to 1.
---@class (exact) nadir.Axis
---@field positive nadir.ControlNames? The controls that move the value toward 1.
---@field negative nadir.ControlNames? The controls that move the value toward -1.

---One player's own controls for each action. An action that is given only keys keeps its gamepad
---controls. `gamepad = false` gives the player no gamepad, so the first is the next player's.
---@alias nadir.PlayerActions table<string, nadir.ControlNames|nadir.Axis|boolean>

---The table that a level's file returns. It can hold fields of your own too.
---@class nadir.Level
---@field title string? The title of the window.
---The camera, whose target is `state.player`. By default, the view frames the level's bodies.
---@field camera nadir.CameraSettings?
---@field sky "day"|"stars"? The background; "day" by default.
---@field world nadir.WorldOptions? The options of the level's world, such as its gravity.
---The controls of each action. These add to the default actions, or replace those of the same name.
---An entry whose key is a number from 1 to 4 holds that player's own controls.
---@field actions table<string|integer, nadir.ControlNames|nadir.Axis|nadir.PlayerActions>?
---@field dead_zone number? The fraction of a stick's or trigger's travel to ignore; 0.2 by default.
---Creates the level's contents. It runs at the start and after each reload, with the same `state`.
---@field build fun(world: nadir.World, state: table)
---Runs before each tick, even while the world is paused.
---@field step fun(world: nadir.World, state: table, dt: number, input: nadir.Input)?
---Runs after each tick's physics, its event handlers and the classes' `after_step`, unless paused.
---@field after_step fun(world: nadir.World, state: table, dt: number)?
---Runs in each frame, to draw lines and text. It can read the world, but not change it.
---@field draw fun(world: nadir.World, state: table, draw: nadir.Draw)?
---Gives each of `state.players`, a list of up to four targets, a camera and a part of the screen.
---`draw` then runs once for each. Two players get "rows", as with `true`, or "columns".
---@field split_screen boolean|"rows"|"columns"|nil
---With `split_screen`: runs once in each frame after `draw`, to draw over the whole screen.
---@field draw_screen fun(world: nadir.World, state: table, draw: nadir.Draw)?

---A player's input, as named actions. An action that nothing has bound or set has the value 0. A
---level and a camera are given player 1's. A class's `step` is given that of the instance's player.
---@class nadir.Input
local Input = {}

---Returns a player's input. Once a level reads a second player's, each has their own gamepad.
---@param number integer|boolean From 1 to 4. `true` is 1.
---@return nadir.Input
function Input:player(number) end

---Returns an action's value. A key gives 1 while it is down, or -1 if it is bound as `negative`. A
---stick or a trigger gives values in between. A value from `input:set` is returned as it is.
---@param action string
---@return number
function Input:value(action) end

---Returns whether the action's value is not 0.
---@param action string
---@return boolean
function Input:held(action) end

---Returns whether the action's value has just changed from 0. Each press, however brief, is seen by
---exactly one tick or, in a camera, one frame.
---@param action string
---@return boolean
function Input:pressed(action) end

---Returns how far the action's mouse axes (in pixels) and wheel (in notches) have moved since the
---last tick or, in a camera, the last frame. Once a script has asked for a mouse axis, a click in
---the window captures the mouse.
---@param action string
---@return number
function Input:motion(action) end

---Returns the camera's rotation in the last frame, for controls that are relative to the screen. It
---is nil before the first frame. A headless run has no frames, unless it calls
---`play:update_camera`. In a split screen, each player has the rotation of their own camera.
---@return nadir.Quat?
function Input:view() end

---Returns the whole screen's size in UI units. It is recorded, so a replay gives the size that was
---played at. With no window it is 1280 by 720.
---@return number width
---@return number height
function Input:screen() end

---Returns the mouse pointer's position in UI units, from the top left corner of the whole screen.
---It is recorded. It is nil with no window, and while the mouse is captured.
---@return number? x
---@return number? y
function Input:pointer() end

---Holds an action at a value until it is set again. Scenarios use this in place of a player.
---@param action string
---@param value number|boolean
function Input:set(action, value) end

---Moves a key, button or axis as its device would, so that a scenario can test a level's bindings.
---A key that is sent to player 1 goes to whichever player the level has given it to.
---@param control string
---@param value number|boolean
function Input:send(control, value) end

---The options of `draw:shape`.
---@class (exact) nadir.OutlineFields
---@field position nadir.Vector? The position of the shape's origin; { 0, 0, 0 } by default.
---@field rotation nadir.Quat? The default is no rotation.
---@field scale number? Multiplies the shape's size; 1 by default.
---@field color nadir.Color? The default is white.

---The options of `draw:plot`.
---@class (exact) nadir.PlotOptions
---@field chart string? The chart's title; by default, the plot's name. Plots can share a chart.
---@field color nadir.Color? By default, the plots of a chart take different colours.
---@field min number? The value at the bottom of the chart; by default, the lowest that is plotted.
---@field max number? The value at the top of the chart; by default, the highest that is plotted.

---The options of `draw:trail`.
---@class (exact) nadir.TrailOptions
---@field seconds number? How much simulated time the trail covers; 5 s by default.
---@field color nadir.Color? The default is white.

---A point of a rectangle: a corner, the middle of a side, or the centre.
---@alias nadir.Anchor
---| "top_left"
---| "top"
---| "top_right"
---| "left"
---| "center"
---| "right"
---| "bottom_left"
---| "bottom"
---| "bottom_right"

---Where something goes on the screen, in UI units from the top left corner.
---@class (exact) nadir.ScreenFields
---@field anchor nadir.Anchor? Which of its own points is put at `x`, `y`; "top_left" by default.
---@field x number? By default, that of the same anchor of the screen.
---@field y number? By default, that of the same anchor of the screen.
---@field margin number? How far those defaults are from the screen's edges; 0 by default.
---@field color nadir.Color? It may have an alpha. The default is white.

---The options of `draw:text` and `draw:measure`. Several lines are aligned as the anchor is.
---@class (exact) nadir.TextFields: nadir.ScreenFields
---@field size number? The height of a line's letters, up to 2000; 19 by default.
---@field wrap number? The width at which lines are broken; by default they are not.
---@field background nadir.Color? The colour of a rounded panel behind the text.
---@field shadow boolean? Whether the text has a drop shadow; true if it has no background.

---The options of `draw:rect`.
---@class (exact) nadir.RectFields: nadir.ScreenFields
---@field width number? By default, the screen's width less the margins.
---@field height number? By default, the screen's height less the margins.
---@field radius number? The radius of its corners; 0 by default.

---The options of `draw:image`, whose `color` multiplies the image's. With only one of `width` and
---`height`, the image keeps its proportions. With neither, each of its pixels takes one UI unit.
---@class (exact) nadir.ImageFields: nadir.ScreenFields
---@field width number?
---@field height number?

---A picture for `draw:image`, which `nadir.load_image` returns.
---@class nadir.Image
---@field width integer In pixels. Read-only.
---@field height integer In pixels. Read-only.

---A row of a menu.
---@class (exact) nadir.MenuItem
---@field text string What the row says, and what `menu:update` returns when it is chosen.
---@field choices any[]? Values that the row steps through. `true` and `false` show as On and Off.
---@field value any The present one of `choices`, at first the first. Without those, any value.
---@field note string? Dimmer text beside a row that has no `choices`.

---The fields of `nadir.menu`.
---@class (exact) nadir.MenuFields
---@field items (string|nadir.MenuItem)[] Its rows. A string is an item with only that `text`.
---@field title string?
---@field selected integer? The row that is selected at first; 1 by default.
---@field back string? What `menu:update` returns for the action "menu_back", a gamepad's B.
---@field player integer|boolean|nil Only this player works it, with no mouse. By default, all do.
---@field anchor nadir.Anchor? Where it lies on the screen; "center" by default.
---@field width number? In UI units; 320 by default.
---@field color nadir.Color? The colour of the selected row.

---A menu that keys, the mouse and gamepads all work. Keep it in the level's state while it is open.
---@class nadir.Menu
---@field items nadir.MenuItem[] Its rows, which a script may change.
---@field selected integer The index of the selected row.
---@field title string?
local Menu = {}

---Reads one tick's input. Call it from the level's `step`, which runs even while the world is
---paused.
---@param input nadir.Input
---@param dt number
---@return string? text The item that has just been chosen or changed, if any.
---@return any value That item's value.
function Menu:update(input, dt) end

---Draws the menu. On a small screen it shrinks, and then scrolls.
---@param draw nadir.Draw
function Menu:draw(draw) end

---The argument of a level's `draw` function. Whatever it draws lasts for one frame.
---@class nadir.Draw
---@field width number The width of the screen, or of this viewport, in UI units. Read-only.
---@field height number Its height. Read-only.
---@field player integer? In a split screen, whose viewport this is. Read-only.
local Draw = {}

---Draws a line between two points in world space.
---@param from nadir.Vector
---@param to nadir.Vector
---@param color nadir.Color? The default is white.
function Draw:line(from, to, color) end

---Draws an arrow between two points in world space, with its head at `to`.
---@param from nadir.Vector
---@param to nadir.Vector
---@param color nadir.Color? The default is white.
function Draw:arrow(from, to, color) end

---Draws a shape's edges.
---@param shape nadir.Shape
---@param fields nadir.OutlineFields
function Draw:shape(shape, fields) end

---Adds a value to a scrolling plot of the last 8 simulated seconds. Call it in every frame: a frame
---without the call clears the plot.
---@param name string
---@param value number
---@param options nadir.PlotOptions?
function Draw:plot(name, value, options) end

---Draws the recent path of a body, a vehicle or a character, with a gap where it was teleported. To
---draw the path of any other point, give a name and the point. Call it in every frame: a frame
---without the call clears the trail.
---@param subject nadir.Member
---@param options nadir.TrailOptions?
---@overload fun(self: nadir.Draw, name: string, at: nadir.Vector, options: nadir.TrailOptions?)
function Draw:trail(subject, options) end

---Adds a line of text to the column at the top left of the window. With `x` and `y`, it draws the
---text that many pixels from the top left corner instead. Those pixels grow with the display's
---scale, as the text does. With a table of fields, the text can have any size and anchor.
---@param text string|number
---@param color nadir.Color?
---@overload fun(self: nadir.Draw, text: string|number, x: number, y: number, color: nadir.Color?)
---@overload fun(self: nadir.Draw, text: string|number, fields: nadir.TextFields)
function Draw:text(text, color) end

---Returns the size that `draw:text` would cover with these fields, its background included.
---@param text string|number
---@param fields nadir.TextFields?
---@return number width
---@return number height
function Draw:measure(text, fields) end

---Draws a filled rectangle on the screen.
---@param fields nadir.RectFields
function Draw:rect(fields) end

---Draws an image on the screen.
---@param image nadir.Image
---@param fields nadir.ImageFields?
function Draw:image(image, fields) end

---Returns the mouse pointer's position, or nil if it is not over this screen or viewport. This is
---for drawing only: what decides play must use `input:pointer`.
---@return number? x
---@return number? y
function Draw:pointer() end

---Draws text at a point in world space, in front of everything.
---@param text string|number
---@param position nadir.Vector
---@param color nadir.Color?
function Draw:label(text, position, color) end

---Adds a labelled bar, such as a health bar, to the column at the top left of the window.
---@param text string|number
---@param share number How full the bar is, from 0 to 1.
---@param color nadir.Color?
function Draw:bar(text, share, color) end
