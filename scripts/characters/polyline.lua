-- Distances along a path of straight segments, which is given as a list of points.

local vec3 = require("nadir").vec3

local polyline = {}

---Calls `visit` for each segment that has a length, until it returns true.
---@param points nadir.Vector[]
---@param visit fun(from: nadir.Vec3, direction: nadir.Vec3, length: number, start: number): any
local function each_segment(points, visit)
  local start = 0
  for i = 2, type(points) == "table" and #points or 0 do
    local from = vec3(points[i - 1])
    local length = from:distance(points[i])
    if length > 0 and visit(from, (vec3(points[i]) - from) / length, length, start) then
      return
    end
    start = start + length
  end
  if start == 0 then
    error("a path must be a list of at least two different points", 3)
  end
end

---Returns the point at a distance along the path. Beyond either end, the path goes straight on.
---@param points nadir.Vector[]
---@param distance number
---@return nadir.Vec3 point
---@return nadir.Vec3 direction the path's direction there
---@return boolean is_within whether the point is between the ends
function polyline.at(points, distance)
  local point, tangent, is_within
  each_segment(points, function(from, direction, length, start)
    point, tangent = from + direction * (distance - start), direction
    is_within = distance <= start + length
    return is_within
  end)
  return point, tangent, is_within and distance >= 0
end

---Returns the distance along the path at which it comes nearest to a point.
---@param points nadir.Vector[]
---@param point nadir.Vec3
---@return number
function polyline.nearest(points, point)
  local nearest, smallest_gap = 0, math.huge
  each_segment(points, function(from, direction, length, start)
    local along = math.min(math.max((point - from):dot(direction), 0), length)
    local gap = point:distance(from + direction * along)
    if gap < smallest_gap then
      nearest, smallest_gap = start + along, gap
    end
  end)
  return nearest
end

return polyline
