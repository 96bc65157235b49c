-- Makes a hull from the points of its right half.

local nadir = require "nadir"

---@param half number[][]
---@return nadir.Shape
return function(half)
  local points = {}
  for _, point in ipairs(half) do
    table.insert(points, point)
    table.insert(points, { -point[1], point[2], point[3] })
  end
  return nadir.hull(points)
end
