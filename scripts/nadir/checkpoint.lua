-- Remembers the contents of tables, so that a reload that fails can be undone in place.

local next = require("nadir.native").next

---Records every table that can be reached from `roots` through keys and values.
---@param roots table[]
---@return fun() restore
return function(roots)
  local saved, waiting = {}, table.move(roots, 1, #roots, 1, {})
  while #waiting > 0 do
    local original = table.remove(waiting)
    if not saved[original] then
      local fields = {}
      saved[original] = { fields = fields, metatable = debug.getmetatable(original) }
      for key, value in next, original do
        fields[key] = value
        waiting[#waiting + 1] = type(key) == "table" and key or nil
        waiting[#waiting + 1] = type(value) == "table" and value or nil
      end
    end
  end

  return function()
    for original, copy in next, saved do
      for key in next, original do
        rawset(original, key, copy.fields[key])
      end
      for key, value in next, copy.fields do
        rawset(original, key, value)
      end
      debug.setmetatable(original, copy.metatable)
    end
  end
end
