-- Chooses where to test a class of vehicle: on the ground or, if it only moves there, on water.

local Run = require "proving_ground.run"
local nadir = require "nadir"

local DROP = 0.05 -- m between a vehicle's lowest point and the surface, when it is first put down
local SETTLING_TIME, TRY_TIME = 5, 5 -- s
local LEAST_TRAVEL = 1 -- m that a vehicle must cover in TRY_TIME to count as moving

---Returns how far a class's bodies and wheels reach below its origin.
---@param class nadir.VehicleClass
---@return number
local function depth_of(class)
  local world, depth = nadir.world { threads = 1 }, 0
  world:spawn(class, { position = { 0, 0, 0 }, rotation = nadir.quat.identity })
  for _, body in ipairs(world:bodies()) do
    local low, high = body.shape.min, body.shape.max
    for i = 0, 7 do
      local corner = low + (high - low) * { i & 1, i >> 1 & 1, i >> 2 }
      depth = math.max(depth, -body:to_world(corner).y)
    end
  end
  for _, wheel in ipairs(world:wheels()) do
    depth = math.max(depth, wheel.radius - wheel.body:to_world(wheel.at).y)
  end
  world:destroy()
  return depth
end

---Finds the height at which a vehicle rests on a site, and sets the site's `height` to that.
---@param site proving_ground.Site
---@return boolean moves whether full throttle moves it there
local function try(site)
  local run <close> = Run.new(site)
  run:settle(SETTLING_TIME)
  site.height = run.vehicle.position.y
  run:hold(TRY_TIME, function()
    return { throttle = 1 }
  end)
  return run.distance > LEAST_TRAVEL
end

---@param class nadir.VehicleClass
---@param rate number?
---@return proving_ground.Site? site nil if the throttle moves the vehicle nowhere
return function(class, rate)
  local depth = depth_of(class)
  for _, surface in ipairs { "ground", "water" } do
    local site = { class = class, surface = surface, height = depth + DROP, rate = rate }
    -- A vehicle that has sunk is not being tested on the water.
    if try(site) and site.height > -depth - 1 then
      return site
    end
  end
end
