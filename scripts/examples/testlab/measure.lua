-- How a test hull lies over its ground, from rays of our own at its corners.

local GROUND = { layers = "ground" }

---@param body nadir.Body
---@return number gap under its middle, along the ground's normal
---@return number tilt in degrees, against the plane of the ground under it
return function(body)
  local points = {}
  for i = 0, 3 do
    local over = body.position + { i % 2 * 2 - 1, 20, i // 2 * 4 - 2 }
    local hit = body.world:raycast(over, { 0, -1, 0 }, 100, GROUND)
    if not hit then
      return math.huge, math.huge
    end
    points[i + 1] = hit.point
  end
  local normal = (points[3] - points[2]):cross(points[4] - points[1]):normalized()
  local middle = (points[1] + points[2] + points[3] + points[4]) / 4
  local tilt = math.atan(normal:cross(body.up):length(), normal:dot(body.up))
  return (body:to_world { 0, -0.25, 0 } - middle):dot(normal), math.deg(tilt)
end
