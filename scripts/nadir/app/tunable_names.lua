-- Notices when a value was given for a tunable that no script declares, which is usually a typo.

local check = require "nadir.util.check"
local environment = require "nadir.loader.environment"
local native = require "nadir.native"

local tunable_names = {
  ---@type table<string, true> every name that any script in this process has declared
  seen = {},
}

function environment.on_tunable(name)
  tunable_names.seen[name] = true
end

---@param name string
---@return string? complaint nil if some script has declared the name
function tunable_names.unknown(name)
  local seen = tunable_names.seen
  if not seen[name] then
    return next(seen) and native.unknown_name_message("tunable", name, check.names(seen))
      or ("unknown tunable '%s': no script has called nadir.tune"):format(name)
  end
end

return tunable_names
