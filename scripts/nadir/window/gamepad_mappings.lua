-- Loads further gamepad mappings, and tells the user about a gamepad that has none.
--
-- A mapping is a line in SDL's format that says which of a device's buttons and axes is which.

local files = require "nadir.util.files"
local project = require "nadir.loader.project"
local system = require "nadir.system"

---@class nadir.internal.GamepadMappings
---@field view nadir.internal.View
---@field notify fun(text: string)
---@field sources { name: string, text: string }[] what was last loaded, in order
---@field unmapped table<integer, nadir.internal.GamepadEvent> by slot: how each was connected
---@field has_changed boolean? whether `sources` or `unmapped` has, since `report_missing`
---@field reported table<string, true> the messages that have been given
local GamepadMappings = {}
GamepadMappings.__index = GamepadMappings

local FILE, VARIABLE = "gamecontrollerdb.txt", "SDL_GAMECONTROLLERCONFIG"

---@param view nadir.internal.View
---@param notify fun(text: string) shows a message to the user
---@return nadir.internal.GamepadMappings
function GamepadMappings.new(view, notify)
  local fields = { view = view, notify = notify, sources = {}, unmapped = {}, reported = {} }
  return setmetatable(fields, GamepadMappings)
end

---@param message string
function GamepadMappings:report_once(message)
  if not self.reported[message] then
    self.reported[message] = true
    self.notify(message)
  end
end

---@param name string where the text is from
---@param text string
function GamepadMappings:add(name, text)
  if text:find("\0", 1, true) then
    self:report_once(name .. " is not UTF-8 text, so it is left out: save it as UTF-8")
    return
  end
  -- GLFW skips a line unless its GUID comes first, so remove a byte-order mark and indentation.
  text = ("\n" .. text:gsub("^\239\187\191", "")):gsub("\n[ \t]+", "\n"):sub(2)
  self.view:add_gamepad_mappings(text)
  table.insert(self.sources, { name = name, text = text })
end

---Loads the files in the working folder, the level's project and the level's folder, and then the
---environment's mappings. A later mapping for a device replaces an earlier one.
---@param source string|table the level's path, or the level itself
function GamepadMappings:load(source)
  local folders = type(source) == "string" and project.folders_of(source) or {}
  self.sources, self.has_changed = {}, true
  local previous = nil
  for _, folder in ipairs { "", folders[2] or "", folders[1] or "" } do
    if folder ~= previous and system.is_file(folder .. FILE) then
      previous = folder
      local text, cause = files.read(folder .. FILE)
      if text then
        self:add(folder .. FILE, text)
      else
        self:report_once("cannot read " .. cause)
      end
    end
  end
  self:add(VARIABLE, os.getenv(VARIABLE) or "")
end

---@param guid string
---@return string advice on how to give this device a mapping
function GamepadMappings:advice_for(guid)
  for i = #self.sources, 1, -1 do
    local source = self.sources[i]
    local position = source.text:lower():find(guid, 1, true)
    if position then
      local _, lines_before = source.text:sub(1, position):gsub("\n", "")
      return (
        "Line %d of %s has its GUID, but is malformed,\n"
        .. "is for another platform, or names a control that the pad lacks"
      ):format(lines_before + 1, source.name)
    end
  end
  return ("Add a line for it to %s in the project's folder and\npress F5, or set %s"):format(
    FILE,
    VARIABLE
  )
end

---@param event nadir.internal.GamepadEvent a gamepad has been connected or disconnected
function GamepadMappings:on_connection(event)
  self.unmapped[event.slot] = event.guid and not event.has_mapping and event or nil
  self.has_changed = true
end

---Tells the user about each device that has no mapping. Call this after a poll's events, which show
---what the last `load` has mended.
function GamepadMappings:report_missing()
  if not self.has_changed then
    return
  end
  self.has_changed = false
  local format = "the gamepad '%s' has no mapping, so it does nothing.\nIts GUID is %s.\n%s"
  for _, device in pairs(self.unmapped) do
    local name = device.name:gsub("%c", " ")
    self:report_once(format:format(name, device.guid, self:advice_for(device.guid)))
  end
end

return GamepadMappings
