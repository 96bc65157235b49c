-- Recompiles a view's shaders when one of their files is saved.

local Watcher = require "nadir.reload.watcher"
local files = require "nadir.util.files"
local output = require "nadir.util.output"
local system = require "nadir.system"

---Starts watching the files in a shader folder.
---@param view nadir.internal.View
---@param folder string
---@return fun(): string? poll to call in each frame. While a shader is broken, it returns the error
return function(view, folder)
  local watcher = Watcher.new()
  for _, name in ipairs(system.list_folder(folder) or {}) do
    local path = folder .. "/" .. name
    watcher:add { [path] = files.read(path) }
  end
  local alert = nil
  return function()
    local saved = watcher:poll()
    if saved then
      local _, failure = view:reload_shaders()
      if failure then
        alert = failure:gsub("%s+$", "") .. "\nThe old shaders are still in use."
        output.say("%s", alert)
      else
        alert = nil
        output.say("reloaded %s", table.concat(saved, ", "))
      end
    end
    return alert
  end
end
