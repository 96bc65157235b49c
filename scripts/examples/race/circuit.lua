-- Builds the race's circuit: two straights, a loop, two banked turns and a jump. It also makes the
-- "line", a closed list of waypoints ("marks") along the middle of the road, for drivers to follow.

local nadir = require "nadir"

local vec3, quat = nadir.vec3, nadir.quat

---A waypoint on the middle of the road.
---@class race.Mark
---@field position nadir.Vec3
---@field rotation nadir.Quat its -Z is along the road, and its +Y is the road's normal
---@field length number the distance to the next mark
---@field bend nadir.Vec3 the line's curvature in 1/m, in the mark's space: x for turns, y for dips
---@field section "road"|"loop"|"jump"

local circuit = { WIDTH = 26 }

-- The loop's entrance, its radius, and how far to the right its exit is.
local LOOP_AT, LOOP_RADIUS, LOOP_SHIFT = vec3(0, 2, -60), 15, 28

---Shorthand for a control point of the track.
---@param x number
---@param y number
---@param z number
---@param bank_deg number?
---@return nadir.TrackPoint
local function at(x, y, z, bank_deg)
  return { position = { x, y, z }, bank_deg = bank_deg }
end

-- stylua: ignore
local FROM_LOOP = {
  at(28, 2, -60), at(28, 2, -85), at(28, 2.5, -112, 4), at(33, 5, -142, 16), at(53, 6.5, -172, 22),
  at(87, 6.5, -184, 22), at(121, 6.5, -172, 22), at(141, 5, -142, 16), at(146, 3, -112, 4),
  at(146, 2, -85), at(146, 2.2, -62), at(146, 4.5, -42),
}
-- stylua: ignore
local FROM_JUMP = {
  at(146, 2, -28), at(146, 2, 0), at(146, 2, 35), at(146, 2.5, 70, 3), at(138, 5, 105, 15),
  at(112, 6.5, 133, 20), at(73, 6.5, 144, 20), at(34, 6.5, 133, 20), at(8, 5, 105, 15),
  at(0, 2.5, 70, 3), at(0, 2, 35), at(0, 2, 0), at(0, 2, -30), at(0, 2, -60),
}

---Adds a mark for each frame but the last, which is where the next section starts.
---@param line race.Mark[]
---@param frames { position: nadir.Vec3, rotation: nadir.Quat }[]
---@param section string
local function append_marks(line, frames, section)
  for i = 1, #frames - 1 do
    line[#line + 1] = {
      position = frames[i].position,
      rotation = frames[i].rotation,
      section = section,
      length = 0,
      bend = vec3(0, 0, 0),
    }
  end
end

---Returns poses along the middle of the loop, on the same curve as `nadir.loop`.
---@return { position: nadir.Vec3, rotation: nadir.Quat }[]
local function loop_frames()
  local frames = {}
  for i = 0, 36 do
    local fraction = i / 36
    local rotation = quat.axis_angle({ 1, 0, 0 }, 2 * math.pi * fraction)
    local center = vec3(LOOP_SHIFT * fraction * fraction * (3 - 2 * fraction), LOOP_RADIUS, 0)
    frames[i + 1] =
      { position = LOOP_AT + center + rotation * { 0, -LOOP_RADIUS, 0 }, rotation = rotation }
  end
  return frames
end

---Creates the circuit's bodies.
---@param world nadir.World
---@return race.Mark[] line the marks in driving order, starting where the jump lands
function circuit.build(world)
  local line = {}
  local function road(name, points)
    local shape, frames =
      nadir.track { points = points, width = circuit.WIDTH, thickness = 1, segments = 12 }
    world:body { name = name, type = "static", shape = shape, color = "#59606e" }
    append_marks(line, frames, "road")
    return frames[#frames]
  end
  road("home straight", FROM_JUMP)
  local loop =
    nadir.loop { radius = LOOP_RADIUS, width = circuit.WIDTH, shift = LOOP_SHIFT, thickness = 1 }
  world:body { name = "loop", type = "static", shape = loop, position = LOOP_AT, color = "#e08a4c" }
  append_marks(line, loop_frames(), "loop")
  local ramp_end = road("back straight", FROM_LOOP)
  append_marks(line, { ramp_end, line[1] }, "jump")
  for i = #line - 10, #line do -- The ramp before the gap counts as part of the jump.
    line[i].section = "jump"
  end
  world:body {
    name = "grass",
    type = "static",
    shape = nadir.box(900, 1, 900),
    position = { 70, -3, 0 },
    color = "#7f9c68",
  }

  for i, mark in ipairs(line) do
    mark.length = mark.position:distance(line[i % #line + 1].position)
  end
  for i, mark in ipairs(line) do
    -- Curvature is the change of direction per metre, measured from two marks back to two ahead.
    local before, after = line[(i - 3) % #line + 1], line[(i + 1) % #line + 1]
    local arriving, leaving = mark.position - before.position, after.position - mark.position
    local turn = (leaving:normalized() - arriving:normalized())
      * 2
      / (leaving:length() + arriving:length())
    mark.bend = mark.rotation:inverse() * turn
  end
  return line
end

---Returns the index of the first mark that is at least `distance` metres ahead of mark `index`.
---@param line race.Mark[]
---@param index integer
---@param distance number
---@return integer
function circuit.ahead(line, index, distance)
  while distance > 0 do
    index, distance = index % #line + 1, distance - line[index].length
  end
  return index
end

---Returns the index of the mark that is nearest to `position`. The search walks along the line from
---`index`, the previous result, so it does not skip to another part of the circuit.
---@param line race.Mark[]
---@param index integer
---@param position nadir.Vec3
---@return integer
function circuit.follow(line, index, position)
  for _, step in ipairs { 1, -1 } do
    local other = (index + step - 1) % #line + 1
    while line[other].position:distance(position) < line[index].position:distance(position) do
      index, other = other, (other + step - 1) % #line + 1
    end
  end
  return index
end

return circuit
