-- Sends each of a window's input events to one of the tools or, if no tool takes it, to the level.
--
-- The names and values of events are described at nd_control_handler, in nadir/view.h.

local debug_views = require "nadir.window.debug_views"
local hotkeys = require "nadir.window.hotkeys"
local input = require "nadir.input.input"

local IS_CLICK_OR_SCROLL = { mouse_left = true, mouse_right = true, mouse_wheel = true }
-- These controls report a movement, so a value of 1 does not mean that they are held.
local IS_MOTION = { mouse_x = true, mouse_y = true, mouse_wheel = true }

---@param tools nadir.internal.ToolPanels
---@param right number how far the cursor has moved, in UI units
---@param down number
local function on_pointer_moved(tools, right, down)
  if tools.inspector.grab and (right ~= 0 or down ~= 0) then
    tools.inspector.grab.has_moved = true
  end
  if tools.free_camera and tools.held.mouse_right then
    tools.free_camera:drag(right, down)
  end
end

---@param tools nadir.internal.ToolPanels
---@param control string a mouse button, or the wheel
---@param value number
---@return boolean handled whether a tool took the event. The level always sees a release
local function on_click_or_scroll(tools, control, value)
  if value == 0 then
    if control == "mouse_left" then
      tools.sliders:release()
      tools.inspector.grab = nil
    end
    return false
  elseif tools.visible.sliders and tools.sliders:press(control, value) then
    return true
  elseif control == "mouse_left" then
    local level_ignores_mouse = tools:is_unbound(control)
      and not tools.session.play.input.reads_mouse
    if tools:needs_mouse() or level_ignores_mouse then
      tools.inspector:select_at_pointer()
      return true
    end
    return false
  elseif control == "mouse_wheel" and tools.free_camera then
    tools.free_camera:scroll(value)
  end
  return tools.free_camera ~= nil
end

---Closes the open panels or, if there are none, the window. It is for an Escape that the level does
---not take.
---@param tools nadir.internal.ToolPanels
local function on_escape(tools)
  local visible = tools.visible
  local has_panel = visible.console or visible.help or visible.sliders
  tools.wants_close = not (has_panel or tools.inspector:selected_body())
  tools.held.escape = false -- The window reports its release only if the level binds it.
  visible.console, visible.help, visible.sliders = false, false, false
  tools.inspector.body = nil
end

---@param tools nadir.internal.ToolPanels
---@param control string a key that has gone down
---@return boolean handled whether a tool took the event
local function on_key_down(tools, control)
  local visible = tools.visible
  local debug_view = tools:is_alt_held() and debug_views.NAMES[tonumber(control) or 0]
  if control == "escape" and (visible.console or not tools:level_binds_escape()) then
    on_escape(tools)
  elseif visible.console and control ~= "grave" and not control:find "^f%d" then
    tools.console:press(control)
  elseif debug_view then
    visible[debug_view] = not visible[debug_view]
  elseif control == "enter" and tools.time_control.paused and tools.scrubber:is_rewound() then
    tools.time_control.paused = false
    tools.session.repeats_input = true
  elseif hotkeys[control] and tools:is_unbound(control) then
    hotkeys[control](tools)
  else
    tools.tapped[control] = true
    return tools.free_camera ~= nil
  end
  return true
end

---Handles a key, a mouse button or the mouse's movement.
---@param tools nadir.internal.ToolPanels
---@param control string
---@param value number
local function on_control(tools, control, value)
  tools.held[control] = value == 1 and not IS_MOTION[control]
  local handled = false
  if IS_CLICK_OR_SCROLL[control] then
    handled = on_click_or_scroll(tools, control, value)
  elseif tools.held[control] then
    handled = on_key_down(tools, control)
  end
  if control == "mouse_x" then -- It is reported only while the mouse is captured.
    tools.pointer.is_shown = false
  end
  if not handled and tools:can_change_play() then
    if value == 1 and control:find "^mouse_" and not IS_MOTION[control] then
      tools.pointer:note_click()
    end
    input.receive(tools.session.play.input, control, value)
  end
end

---No tool takes a gamepad's events.
---@param tools nadir.internal.ToolPanels
---@param event nadir.internal.GamepadEvent
local function on_gamepad(tools, event)
  if event.control then
    tools.gamepads:move(event.slot, event.control, event.value)
    return
  end
  tools.gamepad_mappings:on_connection(event)
  if event.has_mapping then
    tools.gamepads:connect(event.slot, event.guid)
  else
    tools.gamepads:disconnect(event.slot)
  end
end

---@param tools nadir.internal.ToolPanels
---@param events any[] as from `View.poll`: a control, its value, the next control, and so on
return function(tools, events)
  for i = 1, #events, 2 do
    local control, value = events[i], events[i + 1]
    if control == "typed" then
      -- The key that opens the console also types a character, which is left out.
      local is_console_key = events[i - 2] == "grave" and events[i - 1] == 1
      if tools.visible.console and not is_console_key then
        tools.console.editor:type(math.floor(value))
      end
    elseif control == "gamepad" then
      on_gamepad(tools, value)
    elseif control == "pointer_x" then
      on_pointer_moved(tools, value - tools.pointer.x, 0)
      tools.pointer.x, tools.pointer.is_shown = value, true
    elseif control == "pointer_y" then
      on_pointer_moved(tools, 0, value - tools.pointer.y)
      tools.pointer.y = value
    else
      on_control(tools, control, value)
    end
  end
  tools.gamepad_mappings:report_missing()
  if tools:can_change_play() then
    tools.gamepads:deliver(tools.session.play.input)
  end
end
