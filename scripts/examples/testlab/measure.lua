-- Measures the height and tilt of one of the test lab's hulls. It casts its own rays at the hull's
-- corners, so the result does not depend on how the hull senses the ground.

local GROUND = { layers = "ground" }

---Both results are relative to the plane of the ground under the hull, and are math.huge if a
---corner has no ground under it.
---@param body nadir.Body
---@return number gap metres from that plane to the middle of the hull's underside
---@return number tilt in degrees
return function(body)
  local points = {}
  for i = 0, 3 do
    local above = body.position + { i % 2 * 2 - 1, 20, i // 2 * 4 - 2 }
    local hit = body.world:raycast(above, { 0, -1, 0 }, 100, GROUND)
    if not hit then
      return math.huge, math.huge
    end
    points[i + 1] = hit.point
  end
  local normal = (points[3] - points[2]):cross(points[4] - points[1]):normalized()
  local center = (points[1] + points[2] + points[3] + points[4]) / 4
  local tilt = math.atan(normal:cross(body.up):length(), normal:dot(body.up))
  return (body:to_world { 0, -0.25, 0 } - center):dot(normal), math.deg(tilt)
end
