-- What each of the window's shortcut keys does. If the level binds a key, the level gets it.

local picker = require "nadir.window.picker"

---@type table<string, fun(tools: nadir.internal.ToolPanels)> by the key's name
local hotkeys = {}

function hotkeys.f1(tools)
  tools.visible.help = not tools.visible.help
end

function hotkeys.f2(tools)
  tools.visible.sliders = not tools.visible.sliders
end

function hotkeys.f3(tools)
  tools:toggle_profiler()
end

function hotkeys.f4(tools)
  tools:start_level(picker)
end

function hotkeys.f5(tools)
  tools:restart_level()
end

-- Resuming after a rewind gives control back to the player.
function hotkeys.f6(tools)
  tools.time_control:toggle_pause()
  tools.session.repeats_input = false
end

-- A single step after a rewind uses the input that was recorded for that tick.
function hotkeys.f7(tools)
  tools.time_control:step()
  tools.session.repeats_input = tools.scrubber:is_rewound()
end

function hotkeys.f8(tools)
  tools.time_control:cycle_speed()
end

function hotkeys.f9(tools)
  tools:toggle_free_camera()
end

function hotkeys.f10(tools)
  tools:start_export()
end

function hotkeys.f11(tools)
  tools.view:toggle_full_screen()
end

function hotkeys.f12(tools)
  tools.wants_screenshot = true
end

-- "grave" is the ` key.
function hotkeys.grave(tools)
  tools.visible.console = not tools.visible.console
  tools:release_keys()
end

return hotkeys
