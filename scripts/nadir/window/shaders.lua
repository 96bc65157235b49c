-- Rebuilds a view's shaders when one of their files is saved.

local Watcher = require "nadir.reload.watcher"
local files = require "nadir.util.files"
local output = require "nadir.util.output"
local system = require "nadir.system"

---@param view nadir.internal.View
---@param folder string
---@return fun(): string? poll which gives the error, for as long as they are broken
return function(view, folder)
  local watcher, alert = Watcher.new(), nil
  for _, name in ipairs(system.list_folder(folder) or {}) do
    watcher:add { [folder .. "/" .. name] = files.read(folder .. "/" .. name) }
  end
  return function()
    local saved = watcher:poll()
    if saved then
      local _, failure = view:reload_shaders()
      alert = failure and failure:gsub("%s+$", "") .. "\nThe old shaders are still in use."
      output.say("%s", alert or ("reloaded " .. table.concat(saved, ", ")))
    end
    return alert
  end
end
