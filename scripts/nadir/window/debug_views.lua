-- Debug drawing of colliders, contacts, joints and other physics state that is near the camera.

local core = require "nadir.core"
local module_set = require "nadir.loader.module_set"
local native = require "nadir.native"
local shipped = require "nadir.loader.shipped"

local debug_views = {}

-- In the order of their keys, from Alt+1.
debug_views.NAMES = {
  "colliders",
  "contacts",
  "sleep",
  "probes",
  "thrusters",
  "fields",
  "joints",
  "wheels",
  "fluids",
}

-- These limits keep a large level readable and quick to draw. Distances are in metres.
local MAX_DISTANCE = 80
local MAX_LABEL_DISTANCE = 20
local MAX_BODIES = 400
local MAX_PROBES = 4
local MAX_FIELDS = 24

-- In m/s². Forces are drawn in proportion to the body's weight under this gravity.
local STANDARD_GRAVITY = 9.81
-- A wheel carries only a share of the weight, so its arrows are this many times as long.
local WHEEL_FORCE_SCALE = 3

local COLOR_OF_BODY_TYPE = { static = "#20d060", kinematic = "#30c8ff", dynamic = "#ffffff" }
local COLORS = {
  sensor = "#ffe030",
  contact = "#ff3030",
  awake = "#ff8c1a",
  asleep = "#3060ff",
  ray_hit = "#30ffb0",
  ray_miss = "#808890",
  thrust = "#ff9020",
  joint = "#ff50ff",
  load = "#30c8ff",
  grip = "#ffe030",
  lift = "#30ffb0",
  stall = "#ff3030",
  demand = "#ffffff",
}

-- The lines of these views show through bodies.
local IS_SEE_THROUGH =
  { contacts = true, probes = true, thrusters = true, joints = true, wheels = true, fluids = true }

-- Probes and fields are drawn by shipped scripts. Those are loaded here, apart from any level.
local gizmo_modules = module_set.new()

---@param path string within the folder of the standard classes
---@return fun(draw: nadir.Draw, subject: any)
local function load_gizmo(path)
  return gizmo_modules:load(shipped.STANDARD .. path)
end

---@generic Item
---@param items Item[] may be reordered
---@param eye nadir.Vec3 the camera's position
---@param max_count integer
---@param position_of fun(item: Item): nadir.Vec3
---@return Item[] nearest the `max_count` items that are nearest to the camera
local function nearest(items, eye, max_count, position_of)
  if #items <= max_count then
    return items
  end
  local distances = {}
  for _, item in ipairs(items) do
    distances[item] = eye:distance(position_of(item))
  end
  table.sort(items, function(a, b)
    return distances[a] < distances[b]
  end)
  return table.move(items, 1, max_count, 1, {})
end

---@param item any
---@return nadir.Vec3
local function own_position(item)
  return item.position
end

---@param world nadir.World
---@param eye nadir.Vec3 the camera's position
---@return nadir.Body[] bodies those that the views draw
local function nearby_bodies(world, eye)
  local bodies = world:overlap(core.sphere(MAX_DISTANCE), eye, { sensors = true })
  -- Static and kinematic bodies count as being at the camera, so that the ground is always kept.
  return nearest(bodies, eye, MAX_BODIES, function(body)
    return body.type == "dynamic" and body.position or eye
  end)
end

---Draws the edges of a body's collision shape.
---@param draw nadir.Draw
---@param body nadir.Body
---@param color nadir.Color
function debug_views.outline(draw, body, color)
  draw:shape(body.shape, { position = body.position, rotation = body.rotation, color = color })
end

---Marks a point with three short lines along the world's axes.
---@param draw nadir.Draw
---@param point nadir.Vec3
---@param size number half the length of each line, in metres
---@param color nadir.Color
local function draw_cross(draw, point, size, color)
  for _, arm in ipairs { { size, 0, 0 }, { 0, size, 0 }, { 0, 0, size } } do
    draw:line(point - arm, point + arm, color)
  end
end

-- The function that draws each view. It gets the bodies near the camera, and the camera's position.
---@type table<string, fun(draw: nadir.Draw, world: nadir.World, bodies: any[], eye: nadir.Vec3)>
local views = {}

function views.colliders(draw, _, bodies)
  for _, body in ipairs(bodies) do
    debug_views.outline(draw, body, body.sensor and COLORS.sensor or COLOR_OF_BODY_TYPE[body.type])
  end
end

-- A force equal to the body's weight is a line 1 m long. No line is longer than 2 m.
function views.contacts(draw, _, bodies)
  local is_drawn = {} -- Two dynamic bodies share their contacts, which are drawn only once.
  for _, body in ipairs(bodies) do
    if body.type == "dynamic" then
      for _, contact in ipairs(body:contacts()) do
        if not is_drawn[contact.other] then
          local length = math.min(contact.force / (body.mass * STANDARD_GRAVITY), 2)
          draw_cross(draw, contact.point, 0.05, COLORS.contact)
          draw:line(contact.point, contact.point + contact.normal * length, COLORS.contact)
        end
      end
      is_drawn[body] = true
    end
  end
end

function views.sleep(draw, _, bodies)
  for _, body in ipairs(bodies) do
    if body.type == "dynamic" then
      debug_views.outline(draw, body, body.awake and COLORS.awake or COLORS.asleep)
    end
  end
end

function views.probes(draw, _, bodies, eye)
  local characters = {}
  for _, body in ipairs(bodies) do
    local owner = native.owner_of(body)
    if native.type(owner) == "character" then
      table.insert(characters, owner)
    end
  end
  for _, character in ipairs(nearest(characters, eye, MAX_PROBES, own_position)) do
    local draw_probe = load_gizmo "characters/probe_view.lua"
    draw_probe(draw, character)
  end
end

---Draws the ray with which a hover rig's thruster looks for the ground.
---@param draw nadir.Draw
---@param thruster nadir.Thruster
---@param mount nadir.Vec3 the thruster's position in the world
local function draw_hover_ray(draw, thruster, mount)
  local has_hit = thruster.gap < math.huge
  local ray_end = mount - thruster.body.up * (has_hit and thruster.gap or thruster.hover.range)
  draw:line(mount, ray_end, has_hit and COLORS.ray_hit or COLORS.ray_miss)
  draw_cross(draw, ray_end, has_hit and 0.1 or 0, COLORS.ray_hit)
end

---Draws a force as an arrow, which is 2 m long if it equals the body's weight.
---@param draw nadir.Draw
---@param body nadir.Body
---@param point nadir.Vec3
---@param force nadir.Vec3
---@param color nadir.Color
local function draw_force(draw, body, point, force, color)
  if body.mass > 0 then
    draw:arrow(point, point + force * (2 / (body.mass * STANDARD_GRAVITY)), color)
  end
end

---@generic Component
---@param components Component[] each has a `body`
---@param eye nadir.Vec3 the camera's position
---@return Component[] near those on the bodies near the camera
local function nearby_components(components, eye)
  local function position_of(component)
    return component.body.position
  end
  local near = {}
  for _, component in ipairs(components) do
    near[#near + 1] = position_of(component):distance(eye) < MAX_DISTANCE and component or nil
  end
  return near
end

function views.thrusters(draw, world, _, eye)
  for _, thruster in ipairs(nearby_components(world:thrusters(), eye)) do
    local body = thruster.body
    local mount = body:to_world(thruster.at)
    if thruster.hover then
      draw_hover_ray(draw, thruster, mount)
    end
    draw_force(
      draw,
      body,
      mount,
      body.rotation * thruster.direction * thruster.force,
      COLORS.thrust
    )
  end
  for _, flight in ipairs(nearby_components(world:flights(), eye)) do
    local body = flight.body
    local center = body:to_world(body.center_of_mass)
    draw_force(draw, body, center, body.rotation * flight.demanded_force, COLORS.demand)
  end
end

-- Each wheel has its suspension's travel, its load, and its tyre's force along the ground.
function views.wheels(draw, world, _, eye)
  for _, wheel in ipairs(nearby_components(world:wheels(), eye)) do
    local body = wheel.body
    local droop, strut = body:to_world(wheel.at), body.rotation * wheel.mount_rotation * { 0, 1, 0 }
    local hub = droop + strut * wheel.compression
    draw:line(droop, droop + strut * wheel.travel, COLORS.ray_miss)
    draw_cross(draw, hub, 0.1, wheel.grounded and COLORS.ray_hit or COLORS.ray_miss)
    if wheel.grounded then
      -- `contact_point` is of the last tick, and would lag a body that is drawn between two ticks.
      local normal = wheel.contact_normal
      local point, load = hub - normal * wheel.radius, normal * wheel.load
      draw_force(draw, body, point, load * WHEEL_FORCE_SCALE, COLORS.load)
      draw_force(draw, body, point, (wheel.force - load) * WHEEL_FORCE_SCALE, COLORS.grip)
    end
  end
end

-- A body in water has its buoyancy and drag. A wing has its span and force, in red if it stalls.
function views.fluids(draw, world, bodies, eye)
  for _, body in ipairs(bodies) do
    local forces = body:water_forces()
    if forces then
      draw_force(draw, body, forces.center, forces.buoyancy, COLORS.load)
      draw_force(draw, body, forces.center, forces.drag, COLORS.grip)
    end
  end
  for _, wing in ipairs(nearby_components(world:wings(), eye)) do
    local body = wing.body
    local center, color = body:to_world(wing.at), wing.stall > 0.5 and COLORS.stall or COLORS.lift
    local across = body.rotation * wing.forward:cross(wing.normal):normalized { 1, 0, 0 }
    local half_span = across * (math.sqrt(wing.area * wing.aspect_ratio) / 2)
    draw:line(center - half_span, center + half_span, color)
    draw_force(draw, body, center, wing.force, color)
    if center:distance(eye) < MAX_LABEL_DISTANCE and wing.airspeed > 1 then
      draw:label(("%.1f°"):format(math.deg(wing.angle_of_attack)), center + half_span, color)
    end
  end
end

function views.fields(draw, world, _, eye)
  for _, field in ipairs(nearest(world:fields(), eye, MAX_FIELDS, own_position)) do
    local draw_field = load_gizmo "planets/gizmo.lua"
    draw_field(draw, field)
  end
end

-- A joint is a line from one body's origin, through both anchors, to the other body's origin.
function views.joints(draw, world, _, eye)
  for _, joint in ipairs(world:joints()) do
    local anchor_a, anchor_b = joint.point_a, joint.point_b
    local distance = anchor_a:distance(eye)
    if distance < MAX_DISTANCE then
      draw:line(joint.a.position, anchor_a, COLORS.joint)
      draw:line(anchor_a, anchor_b, COLORS.joint)
      draw:line(anchor_b, joint.b and joint.b.position or anchor_b, COLORS.joint)
      draw_cross(draw, anchor_a, 0.15, COLORS.joint)
    end
    if distance < MAX_LABEL_DISTANCE then
      local label = ("%s, %.0f N"):format(joint.name or joint.type, joint.force)
      draw:label(label, anchor_a, COLORS.joint)
    end
  end
end

---Draws the views that are turned on.
---@param draw nadir.Draw
---@param world nadir.World
---@param eye nadir.Vec3 the camera's position
---@param visible table<string, boolean> whether each view is turned on, by name
function debug_views.draw(draw, world, eye, visible)
  local bodies = nil
  for _, name in ipairs(debug_views.NAMES) do
    if visible[name] then
      bodies = bodies or nearby_bodies(world, eye)
      native.set_see_through(draw, IS_SEE_THROUGH[name])
      views[name](draw, world, bodies, eye)
    end
  end
  native.set_see_through(draw, false)
end

---@param visible table<string, boolean>
---@return string? text a line that names the views that are turned on, if any are
function debug_views.status_text(visible)
  local names = {}
  for _, name in ipairs(debug_views.NAMES) do
    names[#names + 1] = visible[name] and name or nil
  end
  return names[1] and "Showing " .. table.concat(names, ", ")
end

return debug_views
