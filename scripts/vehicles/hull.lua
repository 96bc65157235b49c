-- Makes a symmetric convex hull from the points of its right half, by mirroring them in X.
-- For example: shape = require "vehicles.hull" { { 1, 0, -2 }, { 1, 0, 2 }, { 0.5, 1, 0 } }

local nadir = require "nadir"

---@param half number[][] a list of { x, y, z }
---@return nadir.Shape
return function(half)
  local points = {}
  for _, point in ipairs(half) do
    table.insert(points, point)
    table.insert(points, { -point[1], point[2], point[3] })
  end
  return nadir.hull(points)
end
