-- Owns a window's tools (the console, sliders, inspector, profiler and the rest), and updates and
-- draws them in each frame. input_routing.lua decides which of them gets each key and click.

local Console = require "nadir.window.console"
local FreeCamera = require "nadir.window.free_camera"
local GamepadMappings = require "nadir.window.gamepad_mappings"
local Gamepads = require "nadir.input.gamepads"
local Inspector = require "nadir.window.inspector"
local Pointer = require "nadir.window.pointer"
local Profiler = require "nadir.window.profile"
local ScenarioExport = require "nadir.window.scenario_export"
local Scrubber = require "nadir.window.scrubber"
local Sliders = require "nadir.window.sliders"
local TimeControl = require "nadir.window.time_control"
local debug_views = require "nadir.window.debug_views"
local files = require "nadir.util.files"
local help = require "nadir.window.help"
local input = require "nadir.input.input"
local output = require "nadir.util.output"
local panel = require "nadir.window.panel"
local picker = require "nadir.window.picker"
local route_input = require "nadir.window.input_routing"
local system = require "nadir.system"
local watch_shaders = require "nadir.window.shaders"

---@class nadir.internal.ToolPanels
---@field session nadir.internal.Session
---@field view nadir.internal.View
---@field title string the window's title, as it was last set
---@field screen nadir.internal.ViewInfo the view's size and statistics at the start of this frame
---@field held table<string, boolean> whether each key and mouse button is held down
---@field tapped table<string, true> the keys pressed in this frame that were not a tool's shortcut
---@field visible table<string, boolean> whether each panel and debug view is turned on, by name
---@field pointer nadir.internal.Pointer
---@field gamepads nadir.internal.Gamepads
---@field gamepad_mappings nadir.internal.GamepadMappings
---@field time_control nadir.internal.TimeControl
---@field console nadir.internal.Console
---@field inspector nadir.internal.Inspector
---@field scrubber nadir.internal.Scrubber
---@field sliders nadir.internal.Sliders
---@field profiler nadir.internal.Profiler? nil while it is turned off
---@field free_camera nadir.internal.FreeCamera? nil while it is turned off
---@field export nadir.internal.ScenarioExport? the scenario that F10 is working on, if any
---@field poll_shaders fun(): string? reloads saved shaders, and returns their error, if any
---@field alert string? an error from the ghost or the shaders, to show on the screen
---@field message { text: string, expires_at: number }? the last message from `notify`
---@field wants_screenshot boolean? whether to save a screenshot when this frame ends
---@field wants_close boolean? whether the user has pressed Escape to close the window
local ToolPanels = {}
ToolPanels.__index = ToolPanels

local MESSAGE_TIME = 4 -- How long a message stays on the screen, in seconds.
local CROWDED_WIDTH = 1100 -- In UI units. On a narrower screen, the sliders reach the middle.
local EXPORT_TIME_PER_FRAME = 0.01 -- In seconds. The export is spread out to keep play smooth.

---@param session nadir.internal.Session
---@param view nadir.internal.View
---@param options nadir.internal.Options
---@param shader_folder string
---@return nadir.internal.ToolPanels
function ToolPanels.new(session, view, options, shader_folder)
  local self = setmetatable({
    session = session,
    view = view,
    title = session:title(),
    screen = view:describe(),
    held = {},
    tapped = {},
    visible = {},
    pointer = Pointer.new(),
    gamepads = Gamepads.new(),
    time_control = TimeControl.new(),
    poll_shaders = watch_shaders(view, shader_folder),
  }, ToolPanels)
  self.console = Console.new(self)
  self.inspector = Inspector.new(self)
  self.scrubber = Scrubber.new(self)
  self.sliders = Sliders.new(self, options.tuning)
  self.gamepad_mappings = GamepadMappings.new(view, function(text)
    self:notify(text)
  end)
  self.gamepad_mappings:load(session.play.source)
  return self
end

---Shows a message on the screen for a few seconds, and prints it on standard error.
---@param text string
function ToolPanels:notify(text)
  self.message = { text = text, expires_at = system.clock() + MESSAGE_TIME }
  output.say("%s", text)
end

---@return number y the lowest that a panel can reach without being covered by an error message
function ToolPanels:usable_bottom()
  return self.screen.height - self.screen.alert_height
end

---@return boolean false while a replay or a scenario is shown, since the user may only watch those
function ToolPanels:can_change_play()
  return not (self.session.options.replay or self.session.options.display_only)
end

---@param control string
---@return boolean whether the level leaves this control to the tools, by binding no action to it
function ToolPanels:is_unbound(control)
  return not input.binds(self.session.play.input, control)
end

---@return boolean whether the level binds Escape, and is being played rather than watched
function ToolPanels:level_binds_escape()
  return not self:is_unbound "escape" and self:can_change_play()
end

---@return boolean whether the world is paused, by F6 or by the level
function ToolPanels:is_world_still()
  return self.time_control.paused or self.session.play.world.paused
end

---@return boolean whether left Alt is held as a modifier for the tools
function ToolPanels:is_alt_held()
  return self.held.left_alt == true and self:is_unbound "left_alt"
end

---@return boolean whether the tools take the mouse, even from a level that uses it
function ToolPanels:needs_mouse()
  return self:is_alt_held()
    or self.time_control.paused
    or self.visible.sliders
    or self.visible.console
    or self.free_camera ~= nil
end

---Tells the level that every key and mouse button is up. Call this when a tool takes the keyboard.
function ToolPanels:release_keys()
  input.release_keys(self.session.play.input)
end

function ToolPanels:toggle_profiler()
  if self.profiler then
    self.profiler = nil
  else
    self.profiler = Profiler.new()
  end
end

function ToolPanels:toggle_free_camera()
  if self.free_camera then
    self.free_camera = nil
  else
    self.free_camera = FreeCamera.new(self.session.render_state, self.session.play.world)
  end
  self:release_keys()
end

---Plays a level from its start. If it fails to load, the running level carries on.
---@param source string|table a level's path, or the level itself
function ToolPanels:start_level(source)
  if not (self:can_change_play() and self.session:start(source)) then
    return
  end
  self.scrubber:discard_ghost()
  self.scrubber.is_scrubbing = false
  self.free_camera = nil
  if source == picker then -- The picker reads its keys in ticks, so it must not be paused.
    self.time_control = TimeControl.new()
  end
  self.gamepad_mappings:load(source)
  collectgarbage() -- The old world holds memory and threads that Lua's collector does not count.
end

---Starts the level again from its files. A level that a script has loaded restarts within the same
---play, so that it keeps the state that it was given, and the recording goes on.
function ToolPanels:restart_level()
  local play = self.session.play
  if play.source == play.first_source and next(play.start_state) == nil then
    self:start_level(play.source)
  elseif self:can_change_play() then
    self.scrubber:end_scrub()
    self.session:edit "restart"
    self.gamepad_mappings:load(play.source)
  end
end

---If the picker is running and the user has chosen a level in it, starts that level.
function ToolPanels:start_picked_level()
  local play = self.session.play
  if play.source == picker and play.state.chosen then
    local path = play.state.chosen
    play.state.chosen = nil
    self:start_level(path)
  end
end

---Starts saving what has been played as a scenario, unless an export is already under way.
function ToolPanels:start_export()
  local play = self.session.play
  if not (play.history and play.history.recorder) then
    self:notify "only a level that is being played can be saved as a scenario"
  elseif not self.export then
    local failure, export = self.session.attempt(ScenarioExport.new, play)
    self.export = export
    if failure then
      self:notify "no scenario was saved"
    end
  end
end

---Does some of the export, and tells the user when it has ended.
---@param seconds number about how much real time to spend
---@return boolean ok false if the export has failed
function ToolPanels:advance_export(seconds)
  local failure, path = self.session.attempt(ScenarioExport.advance, self.export, seconds)
  if path then
    self:notify(("saved %s; 'nadir test %s' runs it"):format(path, path))
    self.export = nil
  elseif failure then
    self:notify "no scenario was saved"
    self.export = nil
  end
  return not failure
end

---Closes the window, and then runs any export that is under way to its end.
---@return boolean ok false if the export failed
function ToolPanels:finish_export()
  if not self.export then
    return true
  end
  do
    local _ <close> = self.view
  end
  output.say "finishing the scenario before quitting"
  return self:advance_export(math.huge)
end

---@return integer? direction -1 while Backspace rewinds, 1 while Shift+Backspace goes forward
function ToolPanels:scrub_direction()
  local held = self.held
  -- `tapped` catches a key that went down and up again within one frame.
  local is_pressed = (held.backspace and not self.visible.console) or self.tapped.backspace
  if not (is_pressed and self:is_unbound "backspace" and self.session.play.history) then
    return nil
  end
  return (held.left_shift or held.right_shift) and 1 or -1
end

---@param seconds number real time since the previous frame
function ToolPanels:update_tools(seconds)
  self.scrubber:update(self:scrub_direction(), seconds)
  self.sliders:update()
  if self:is_world_still() then
    self.inspector:move_body "place"
  end
  if self.free_camera and not self.visible.console then
    self.free_camera:fly(self.held, seconds)
  end
  if self.export then
    self:advance_export(EXPORT_TIME_PER_FRAME)
  end
end

---Handles the window's input events and updates the tools. Call this at the start of each frame.
---@param seconds number real time since the previous frame
---@return boolean is_open false once the user has closed the window
function ToolPanels:poll(seconds)
  self.view:bind_escape(self:level_binds_escape())
  local events, is_open = self.view:poll()
  self.screen = self.view:describe()
  self.tapped = {}
  route_input(self, events)
  self:start_picked_level()
  self:update_tools(seconds)
  self.alert = self.poll_shaders()
  if self.scrubber.ghost_error then
    self.alert = "The ghost stops at an error:\n" .. self.scrubber.ghost_error
  end
  return is_open and not self.wants_close
end

---Takes one tick of the session, along with what the tools do in each tick.
function ToolPanels:tick()
  self.scrubber:end_scrub()
  if not self:is_world_still() then
    self.inspector:move_body "drag"
  end
  local play_input = self.session.play.input
  if self:can_change_play() then
    self.pointer:deliver(play_input, self.screen)
  end
  play_input.menu_is_open = false
  if self.profiler then
    self.profiler:time_tick(self.session)
  else
    self.session:tick()
  end
  self.gamepads:count_players(play_input)
end

---Draws a line of text for each mode that is on, such as a pause, and the last message.
---@param draw nadir.Draw
function ToolPanels:draw_status(draw)
  local session, export, message = self.session, self.export, self.message
  local lines = { self.time_control:status_text() }
  -- A scenario's failure is shown as an alert instead.
  lines[#lines + 1] = not session.scenario_failed and session.scenario_result or nil
  lines[#lines + 1] = self.free_camera and FreeCamera.HELP
  lines[#lines + 1] = debug_views.status_text(self.visible)
  if export then
    local percent = 100 * export.ticks_done / math.max(export.tick_count, 1)
    lines[#lines + 1] = ("Making a scenario: %.0f%%"):format(percent)
  end
  if message and system.clock() < message.expires_at then
    lines[#lines + 1] = message.text
  end
  if lines[1] then
    local is_crowded = self.visible.sliders and self.screen.width < CROWDED_WIDTH
    panel.notice(draw, table.concat(lines, "\n"), is_crowded and "top_left" or "top", panel.BRIGHT)
  elseif
    not (self.visible.sliders or self.visible.help or self.visible.console or self.profiler)
  then
    panel.notice(draw, "F1: keys", "top_right")
  end
end

---Draws every tool that is turned on.
---@param draw nadir.Draw
---@param render_state nadir.internal.RenderState the free camera, if it is on, overwrites its pose
function ToolPanels:draw(draw, render_state)
  local free_camera = self.free_camera
  if free_camera then
    render_state.position = free_camera.position
    render_state.rotation = free_camera.rotation
    render_state.fov_deg = free_camera.fov_deg
    render_state.viewports, render_state.viewer = nil, nil
  end
  for _, view in ipairs(render_state.viewports or { render_state }) do
    debug_views.draw(view.draw or draw, self.session.play.world, view.position, self.visible)
  end
  help.draw_hints(draw, self)
  self.inspector:draw(draw)
  self.scrubber:draw(draw)
  if self.profiler then
    self.profiler:draw(draw, self)
  end
  if self.visible.console then
    self.console:draw(draw)
  end
  if self.visible.sliders then
    self.sliders:draw(draw)
  end
  if self.visible.help then
    help.draw(draw, self)
  end
  self:draw_status(draw)
end

---Makes the window's title and mouse capture follow the level, and saves a screenshot if one was
---asked for. Call this after the frame has been rendered.
function ToolPanels:end_frame()
  local session = self.session
  if session:title() ~= self.title then
    self.title = session:title()
    self.view:set_title(self.title)
  end
  -- An error, a pause or a menu releases the mouse, so that the user can point with it.
  local level_uses_mouse = session.play.input.reads_mouse
    and not (session.run_error or session.play.world.paused or session.play.input.menu_is_open)
  self.view:want_mouse(level_uses_mouse and self:can_change_play() and not self:needs_mouse())
  if self.wants_screenshot then
    local path = files.numbered("screenshot", ".png")
    local _, failure = self.view:save(path)
    self.wants_screenshot = false
    self:notify(failure or ("saved " .. path))
  end
end

return ToolPanels
