-- What the physics sees, drawn over the world. Only what is near the camera is shown.

local core = require "nadir.core"
local module_set = require "nadir.loader.module_set"
local native = require "nadir.native"
local shipped = require "nadir.loader.shipped"

local debug_views = {}

debug_views.NAMES = { "colliders", "contacts", "sleep", "probes", "thrusters", "fields", "joints" }

local REACH, MOST_BODIES, MOST_PROBES, MOST_FIELDS = 80, 400, 4, 24
local COLLIDER_COLORS = { static = "#20d060", kinematic = "#30c8ff", dynamic = "#ffffff" }
local SENSOR, CONTACT, AWAKE, ASLEEP = "#ffe030", "#ff3030", "#ff8c1a", "#3060ff"
local RAY, MISS, FORCE, JOINT = "#30ffb0", "#808890", "#ff9020", "#ff50ff"
local WEIGHT = 9.81 -- m/s²: a force that gives a body this is drawn a metre long.

local helpers = module_set.new()

---@param path string within the shipped scripts
---@return function
local function helper(path)
  return helpers:load(shipped.STANDARD .. path)
end

---@generic Thing
---@param things Thing[]
---@param eye nadir.Vec3
---@param most integer
---@param place_of fun(thing: Thing): nadir.Vec3
---@return Thing[]
local function nearest(things, eye, most, place_of)
  if #things <= most then
    return things
  end
  local distances = {}
  for _, thing in ipairs(things) do
    distances[thing] = eye:distance(place_of(thing))
  end
  table.sort(things, function(a, b)
    return distances[a] < distances[b]
  end)
  return table.move(things, 1, most, 1, {})
end

---@param thing any
---@return nadir.Vec3
local function position_of(thing)
  return thing.position
end

---@param draw nadir.Draw
---@param body nadir.Body
---@param color nadir.Color
function debug_views.outline(draw, body, color)
  draw:shape(body.shape, { position = body.position, rotation = body.rotation, color = color })
end

---@param draw nadir.Draw
---@param at nadir.Vec3
---@param size number
---@param color nadir.Color
local function cross(draw, at, size, color)
  for _, arm in ipairs { { size, 0, 0 }, { 0, size, 0 }, { 0, 0, size } } do
    draw:line(at - arm, at + arm, color)
  end
end

---@type table<string, fun(draw: nadir.Draw, world: nadir.World, near: any[], eye: nadir.Vec3)>
local views = {}

function views.colliders(draw, _, bodies)
  for _, body in ipairs(bodies) do
    debug_views.outline(draw, body, body.sensor and SENSOR or COLLIDER_COLORS[body.type])
  end
end

function views.contacts(draw, _, bodies)
  local done = {}
  for _, body in ipairs(bodies) do
    for _, contact in ipairs(body.type == "dynamic" and body:contacts() or {}) do
      if not done[contact.other] then
        local length = math.min(contact.force / (body.mass * WEIGHT), 2)
        cross(draw, contact.point, 0.05, CONTACT)
        draw:line(contact.point, contact.point + contact.normal * length, CONTACT)
      end
    end
    done[body] = body.type == "dynamic"
  end
end

function views.sleep(draw, _, bodies)
  for _, body in ipairs(bodies) do
    if body.type == "dynamic" then
      debug_views.outline(draw, body, body.awake and AWAKE or ASLEEP)
    end
  end
end

function views.probes(draw, _, bodies, eye)
  local characters = {}
  for _, body in ipairs(bodies) do
    local owner = native.owner_of(body)
    characters[#characters + 1] = native.type(owner) == "character" and owner or nil
  end
  for _, character in ipairs(nearest(characters, eye, MOST_PROBES, position_of)) do
    helper "characters/probe_view.lua"(draw, character)
  end
end

function views.thrusters(draw, world, _, eye)
  for _, thruster in ipairs(world:thrusters()) do
    local body, hover = thruster.body, thruster.hover
    local mount = body:to_world(thruster.at)
    if hover and mount:distance(eye) < REACH then
      local hits = thruster.gap < math.huge
      local foot = mount - body.up * (hits and thruster.gap or hover.range)
      draw:line(mount, foot, hits and RAY or MISS)
      cross(draw, foot, hits and 0.1 or 0, RAY)
    end
    if body.mass > 0 and mount:distance(eye) < REACH then
      local length = 2 * thruster.force / (body.mass * WEIGHT)
      draw:arrow(mount, mount + body.rotation * thruster.direction * length, FORCE)
    end
  end
end

function views.fields(draw, world, _, eye)
  for _, field in ipairs(nearest(world:fields(), eye, MOST_FIELDS, position_of)) do
    helper "planets/gizmo.lua"(draw, field)
  end
end

function views.joints(draw, world, _, eye)
  for _, joint in ipairs(world:joints()) do
    local a, b = joint.point_a, joint.point_b
    if a:distance(eye) < REACH then
      draw:line(joint.a.position, a, JOINT)
      draw:line(a, b, JOINT)
      draw:line(b, joint.b and joint.b.position or b, JOINT)
      cross(draw, a, 0.15, JOINT)
      if a:distance(eye) < REACH / 4 then
        draw:label(("%s, %.0f N"):format(joint.name or joint.type, joint.force), a, JOINT)
      end
    end
  end
end

local SEEN_THROUGH = { contacts = true, probes = true, thrusters = true, joints = true }

---@param draw nadir.Draw
---@param world nadir.World
---@param eye nadir.Vec3
---@param shown table<string, boolean>
function debug_views.draw(draw, world, eye, shown)
  local bodies, names = nil, {}
  for _, name in ipairs(debug_views.NAMES) do
    if shown[name] then
      bodies = bodies
        or nearest(
          world:overlap(core.sphere(REACH), eye, { sensors = true }),
          eye,
          MOST_BODIES,
          function(body)
            return body.type == "dynamic" and body.position or eye -- Ground comes first.
          end
        )
      native.see_through(draw, SEEN_THROUGH[name])
      views[name](draw, world, bodies, eye)
      names[#names + 1] = name
    end
  end
  native.see_through(draw, false)
  if names[1] then
    draw:text("Showing " .. table.concat(names, ", "), SENSOR)
  end
end

return debug_views
