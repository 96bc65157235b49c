-- A window's own keys and tools. It decides which of them, or the level, each control goes to.

local Console = require "nadir.window.console"
local FreeCamera = require "nadir.window.free_camera"
local Inspector = require "nadir.window.inspector"
local Pacer = require "nadir.window.time_control"
local Profile = require "nadir.window.profile"
local Scrubber = require "nadir.window.scrubber"
local Sliders = require "nadir.window.sliders"
local debug_views = require "nadir.window.debug_views"
local files = require "nadir.util.files"
local help = require "nadir.window.help"
local input = require "nadir.input.input"
local keys = require "nadir.window.hotkeys"
local output = require "nadir.util.output"
local panel = require "nadir.window.panel"
local system = require "nadir.system"
local watch_shaders = require "nadir.window.shaders"

---@class nadir.internal.Desk
---@field session nadir.internal.Session
---@field view nadir.internal.View
---@field screen nadir.internal.ViewInfo
---@field down table<string, boolean> the keys and buttons that are
---@field shows table<string, boolean> panels and debug views, by name
---@field pointer_x number
---@field pointer_y number
---@field pacer nadir.internal.Pacer
---@field console nadir.internal.Console
---@field inspector nadir.internal.Inspector
---@field scrubber nadir.internal.Scrubber
---@field sliders nadir.internal.Sliders
---@field profile nadir.internal.Profile?
---@field free_camera nadir.internal.FreeCamera?
---@field export nadir.internal.Export?
---@field poll_shaders fun(): string?
---@field alert string?
---@field message { text: string, ends: number }?
---@field tapped table<string, true> in this frame
---@field wants_screenshot boolean?
---@field closing boolean?
local Desk = {}
Desk.__index = Desk

local MESSAGE_TIME, EXPORT_SLICE = 4, 0.01 -- s
local IS_MOUSE = { mouse_left = true, mouse_right = true, mouse_wheel = true }
local IS_MOTION = { mouse_x = true, mouse_y = true, mouse_wheel = true }

---@param session nadir.internal.Session
---@param view nadir.internal.View
---@param options nadir.internal.Options
---@param shaders string their folder
---@return nadir.internal.Desk
function Desk.new(session, view, options, shaders)
  local self = setmetatable({ session = session, view = view, screen = view:describe() }, Desk)
  self.down, self.shows, self.tapped, self.pointer_x, self.pointer_y = {}, {}, {}, 0, 0
  self.pacer, self.poll_shaders = Pacer.new(), watch_shaders(view, shaders)
  self.console, self.inspector = Console.new(self), Inspector.new(self)
  self.scrubber, self.sliders = Scrubber.new(self), Sliders.new(self, options.tuning)
  return self
end

---Says something on the screen for a while, and on standard error.
---@param text string
function Desk:tell(text)
  self.message = { text = text, ends = system.clock() + MESSAGE_TIME }
  output.say("%s", text)
end

---@return number y down to which a panel may reach, and not lie under an alert
function Desk:floor()
  return self.screen.height - self.screen.alert_height
end

---@return boolean
function Desk:may_act()
  return not (self.session.options.replay or self.session.options.spectator)
end

---@param control string
---@return boolean
function Desk:is_free(control)
  return not input.binds(self.session.play.input, control)
end

---@return boolean
function Desk:has_alt()
  return self.down.left_alt and self:is_free "left_alt" or false
end

---@return boolean whether the mouse is the tools', even if the level has a use for it
function Desk:is_pointing()
  local shows = self.shows
  return self:has_alt()
    or self.pacer.paused
    or shows.sliders
    or shows.console
    or self.free_camera ~= nil
end

---Lets go of every key for the level, when a tool takes the keyboard.
function Desk:release_keys()
  local live = self.session.play.input
  for control in pairs(live.controls) do
    if not control:find "^pad_" then
      input.receive(live, control, 0)
    end
  end
end

---@param control "pointer_x"|"pointer_y"
---@param value number
function Desk:point(control, value)
  local moved = value - self[control]
  self[control] = value
  if self.inspector.grip and moved ~= 0 then
    self.inspector.grip.moved = true
  end
  if self.free_camera and self.down.mouse_right then
    self.free_camera:drag(
      control == "pointer_x" and moved or 0,
      control == "pointer_y" and moved or 0
    )
  end
end

---@param control string
---@param value number
---@return boolean taken
function Desk:click(control, value)
  if value == 0 then
    if control == "mouse_left" then
      self.sliders:update()
      self.sliders.held, self.inspector.grip = nil, nil
    end
    return false
  elseif self.shows.sliders and self.sliders:press(control, value) then
    return true
  elseif self.free_camera and control == "mouse_wheel" then
    self.free_camera:scroll(value)
  elseif control == "mouse_left" then
    local pointing = self:is_pointing()
      or self:is_free(control) and not self.session.play.input.reads_mouse
    if pointing then
      self.inspector:press()
    end
    return pointing
  end
  return self.free_camera ~= nil
end

---@param control string
---@return boolean taken
function Desk:press(control)
  local shows, view = self.shows, self:has_alt() and debug_views.NAMES[tonumber(control) or 0]
  if control == "escape" then
    self.closing = not (shows.console or shows.help or shows.sliders or self.inspector:subject())
    shows.console, shows.help, shows.sliders, self.inspector.body = false, false, false, nil
  elseif shows.console and control ~= "grave" and not control:find "^f%d" then
    self.console:press(control)
    return not control:find "^pad_"
  elseif view then
    shows[view] = not shows[view]
  elseif control == "enter" and self.pacer.paused and self.scrubber:is_rewound() then
    self.pacer.paused, self.session.following = false, true
  elseif keys[control] and self:is_free(control) then
    keys[control](self)
  else
    self.tapped[control] = true
    return self.free_camera ~= nil and not control:find "^pad_"
  end
  return true
end

---@param control string
---@param value number
---@param previous string? the control before it
function Desk:route(control, value, previous)
  if control == "typed" then
    if self.shows.console and previous ~= "grave" then
      self.console:type(math.floor(value))
    end
    return
  elseif control == "pointer_x" or control == "pointer_y" then
    return self:point(control --[[@as "pointer_x"]], value)
  end
  self.down[control] = value == 1 and not IS_MOTION[control]
  local taken = IS_MOUSE[control] and self:click(control, value)
    or not IS_MOUSE[control] and self.down[control] and self:press(control)
  if not taken and self:may_act() then
    input.receive(self.session.play.input, control, value)
  end
end

---@param seconds number
function Desk:update_tools(seconds)
  local down, typing = self.down, self.shows.console
  local rewinding = (down.backspace and not typing or self.tapped.backspace)
    and self:is_free "backspace"
    and self.session.play.history
  self.scrubber:update(
    rewinding and ((down.left_shift or down.right_shift) and 1 or -1) or nil,
    seconds
  )
  self.sliders:update()
  if self.pacer.paused then
    self.inspector:pull "place"
  end
  if self.free_camera and not typing then
    self.free_camera:fly(down, seconds)
  end
  if self.export then
    local failure, path = self.session.attempt(self.export.advance, self.export, EXPORT_SLICE)
    if failure or path then
      self:tell(
        path and ("saved %s; 'nadir test %s' runs it"):format(path, path) or "no scenario was saved"
      )
      self.export = nil
    end
  end
end

---Takes the controls that have moved, at the start of a frame.
---@param seconds number of real time since the last
---@return boolean open
function Desk:poll(seconds)
  local controls = self.view:poll()
  self.screen, self.tapped = self.view:describe(), {}
  for i = 1, controls and #controls or 0, 2 do
    ---@cast controls any[]
    self:route(controls[i], controls[i + 1], controls[i - 1] == 1 and controls[i - 2] or nil)
  end
  keys.follow_picker(self)
  self:update_tools(seconds)
  local shader_error = self.poll_shaders()
  self.alert = self.scrubber.ghost_error
      and "The ghost stops at an error:\n" .. self.scrubber.ghost_error
    or shader_error
  return controls ~= nil and not self.closing
end

function Desk:tick()
  self.scrubber:settle()
  if not self.pacer.paused then
    self.inspector:pull "drag"
  end
  if self.profile then
    self.profile:time_tick(self.session)
  else
    self.session:tick()
  end
end

---@param draw nadir.Draw
---@param shown nadir.internal.Shown which it may give another camera
function Desk:draw(draw, shown)
  local free, message = self.free_camera, self.message
  if free then
    shown.position, shown.rotation, shown.fov_deg = free.position, free.rotation, free.fov_deg
  end
  for _, notice in pairs {
    self.pacer:describe(),
    not self.session.has_failed and self.session.verdict or nil,
    free and FreeCamera.KEYS,
    self.export and ("Making a scenario: %.0f%%"):format(
      100 * self.export.done / math.max(self.export.ticks, 1)
    ),
    message and system.clock() < message.ends and message.text or nil,
  } do
    draw:text(notice, panel.BRIGHT)
  end
  debug_views.draw(draw, self.session.play.world, shown.position, self.shows)
  self.inspector:draw(draw)
  self.scrubber:draw(draw)
  if self.profile then
    self.profile:draw(draw, self)
  end
  help.draw(draw, self)
  for _, name in ipairs { "console", "sliders" } do
    if self.shows[name] then
      self[name]:draw(draw)
    end
  end
end

function Desk:end_frame()
  local session = self.session
  -- An error lets the mouse go, so that the user can reach the editor.
  local is_wanted = session.play.input.reads_mouse and not session.run_error and self:may_act()
  self.view:want_mouse(is_wanted and not self:is_pointing())
  if self.wants_screenshot then
    local path = files.numbered("screenshot", ".png")
    local _, failure = self.view:save(path)
    self.wants_screenshot = false
    self:tell(failure or ("saved " .. path))
  end
end

function Desk:toggle_profile()
  self.profile = not self.profile and Profile.new() or nil
end

function Desk:toggle_free_camera()
  self.free_camera = not self.free_camera
      and FreeCamera.new(self.session.shown, self.session.play.world)
    or nil
  self:release_keys()
end

return Desk
