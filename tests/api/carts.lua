-- Plain wheeled bodies, and the ways to drive them, that the scenarios of wheels share.

local nadir = require "nadir"
local t = require "nadir.test"
local vec3, quat = nadir.vec3, nadir.quat

local carts = {}

carts.G = 9.81
carts.RATES = { rates = { 30, 60, 120, 240 } }
carts.RADIUS, carts.TRAVEL = 0.35, 0.3
-- The default suspension sags by g / (2 pi f)^2.
carts.SAG = carts.G / (2 * math.pi * 1.5) ^ 2
-- How far the hubs hang below the hull's origin, and how high that origin rests.
carts.DROP = 0.2
carts.HEIGHT = carts.DROP + carts.RADIUS - carts.SAG

-- Each wheel's x and z. The front is at -Z.
carts.LAYOUTS = {
  [3] = { { 0, -2 }, { -1.3, 1 }, { 1.3, 1 } },
  [4] = { { -0.9, -1.4 }, { 0.9, -1.4 }, { -0.9, 1.4 }, { 0.9, 1.4 } },
  [8] = {},
}
for _, z in ipairs { -2.1, -0.7, 0.7, 2.1 } do
  table.insert(carts.LAYOUTS[8], { -1.1, z })
  table.insert(carts.LAYOUTS[8], { 1.1, z })
end

-- Declares a scenario for each number of wheels, at both ends of the range of masses.
function carts.scenario(name, options, fn)
  for _, count in ipairs { 3, 4, 8 } do
    for _, mass in ipairs { 100, 40000 } do
      t.scenario(("%s (%d wheels, %d kg)"):format(name, count, mass), options, function(world)
        fn(world, { count = count, mass = mass })
      end)
    end
  end
end

-- Adds a slab whose top passes through the origin.
function carts.ground(world, fields)
  fields = fields or {}
  local rotation, size = fields.rotation or quat.identity, fields.size or 3000
  return world:body {
    type = fields.type or "static",
    shape = nadir.box(size, 1, size),
    position = rotation * vec3(0, -0.5, 0),
    rotation = rotation,
    velocity = fields.velocity,
    angular_velocity = fields.angular_velocity,
    surface = fields.surface,
  }
end

-- Adds a cart that stands at `position`, on ground that is turned by `rotation`. Its `wheel` fields
-- go to every wheel. Returns a table with its `body`, its `wheels` and its `mass`.
function carts.add(world, kind, fields)
  fields = fields or {}
  local rotation = fields.rotation or quat.identity
  local body = world:body {
    shape = nadir.box(1.6, 0.2, 3.6),
    mass = kind.mass,
    position = (fields.position or vec3(0, 0, 0)) + rotation * vec3(0, carts.HEIGHT, 0),
    rotation = rotation,
    velocity = fields.velocity,
    angular_velocity = fields.angular_velocity,
    center_of_mass = fields.center_of_mass,
  }
  local cart = { body = body, wheels = {}, mass = kind.mass }
  for i, place in ipairs(carts.LAYOUTS[kind.count]) do
    local wheel = { at = { place[1], -carts.DROP, place[2] } }
    for name, value in pairs(fields.wheel or {}) do
      wheel[name] = value
    end
    cart.wheels[i] = body:wheel(wheel)
  end
  return cart
end

-- Gives every wheel the same torque, which adds up to `acceleration` for the cart.
function carts.push(cart, acceleration)
  for _, wheel in ipairs(cart.wheels) do
    wheel.torque = cart.mass * acceleration * wheel.radius / #cart.wheels
  end
end

-- Puts on brakes, each of which could stop the whole cart at 2 g.
function carts.brake(cart, on)
  for _, wheel in ipairs(cart.wheels) do
    wheel.brake = on == false and 0 or 2 * carts.G * cart.mass * wheel.radius
  end
end

-- Steers each wheel about a point `radius` to the right of the rear axle's middle (Ackermann).
function carts.steer(cart, radius)
  local rear = cart.wheels[#cart.wheels].at.z
  for _, wheel in ipairs(cart.wheels) do
    wheel.steer = math.atan((rear - wheel.at.z) / (radius - wheel.at.x))
  end
end

-- Pushes the cart toward a speed over ground that moves at `ground_velocity`.
function carts.cruise(cart, speed, ground_velocity)
  local velocity = cart.body.velocity - (ground_velocity or vec3(0, 0, 0))
  local shortfall = speed - velocity:dot(cart.body.forward)
  carts.push(cart, math.min(math.max(8 * shortfall, -6), 6))
end

return carts
