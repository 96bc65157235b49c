-- The module that scripts require: the C bindings, completed by the parts that are written in Lua.

local assembly = require "nadir.sim.assembly"
local camera_setup = require "nadir.camera.camera_setup"
local declarations = require "nadir.sim.declarations"
local events = require "nadir.sim.events"
local flow = require "nadir.level.flow"
local nadir = require "nadir.core"
local native = require "nadir.native"
local scheduler = require "nadir.sim.scheduler"
local scope = require "nadir.loader.scope"
local vehicle = require "nadir.sim.vehicle"
local vehicle_cameras = require "nadir.camera.vehicle_cameras"

nadir.type = native.type
nadir.host = require("nadir.replay.host_functions").public
nadir.vehicle = scope.bind(function(modules, definition)
  return vehicle_cameras.inherit(modules, vehicle.define(modules, definition))
end)
nadir.character = scope.bind(require("nadir.sim.character").define)
nadir.camera = scope.bind(require("nadir.camera.camera").define)
nadir.surface = scope.bind(require("nadir.sim.surfaces").declare)
nadir.tune = scope.bind(require("nadir.tuning.tunables").tune)
nadir.command = scope.bind(require("nadir.level.console_commands").register)
nadir.load_level = scope.bind(flow.load_level)
nadir.restart = scope.bind(flow.restart)
nadir.quit = scope.bind(flow.quit)

-- The module that implements each of the world's methods that make a job. They load on first use.
local JOB_MODULES = {
  after = "nadir.time.timers",
  every = "nadir.time.timers",
  tween = "nadir.time.tweens",
  task = "nadir.time.tasks",
  sound = "nadir.sound.sources",
}

native.set_callbacks {
  spawn = scope.bind(require("nadir.sim.spawn").spawn),
  subscribe = function(world, event, handler)
    local origin = declarations.is_building(world) and "build" or "play"
    local subscription = events.subscribe(world, event, handler, origin)
    subscription.maker = scheduler.maker(world)
    return subscription
  end,
  deliver_events = events.deliver,
  read_camera = scope.bind(function(modules, written)
    return camera_setup.read(modules, written, "planet")
  end),
  set_planet_camera = function(world, planet, setup)
    camera_setup.of_planets(world)[planet] = setup
  end,
  get_planet_camera = function(world, planet)
    local setup = camera_setup.of_planets(world)[planet]
    return setup and setup.written
  end,
  plot = require("nadir.draw.plots").add,
  trail = require("nadir.draw.trails").add,
  make_job = function(method, ...)
    return require(JOB_MODULES[method])[method](...)
  end,
  find_scripted = function(world, name)
    return assembly.find(world, name) or scheduler.find(world, name)
  end,
}

-- The level helpers and the waits load on first use, which keeps start-up quick.
---@type table<string, fun(): function>
local HELPER_LOADERS = {
  load_sound = function()
    return scope.bind(require("nadir.sound.sound_files").load_sound)
  end,
  load_model = function()
    return scope.bind(require("nadir.scenery.model").load)
  end,
  load_image = function()
    return scope.bind(require "nadir.draw.images")
  end,
  menu = function()
    return require("nadir.draw.menu").new
  end,
  perlin = function()
    return (require "nadir.scenery.noise")
  end,
  platform = function()
    return (require "nadir.scenery.platform")
  end,
  ragdoll = function()
    return (require "nadir.scenery.ragdoll")
  end,
  rope = function()
    return (require "nadir.scenery.rope")
  end,
}
for _, name in ipairs { "ramp", "stairs", "quarter_pipe", "loop", "torus", "track" } do
  HELPER_LOADERS[name] = function()
    return require("nadir.scenery.geometry")[name]
  end
end
for _, name in ipairs { "load_mesh", "load_hull", "load_scene", "load_heightfield" } do
  HELPER_LOADERS[name] = function()
    return scope.bind(require("nadir.scenery.import")[name])
  end
end
for _, name in ipairs { "wait", "wait_until", "wait_for" } do
  HELPER_LOADERS[name] = function()
    return require("nadir.time.tasks")[name]
  end
end

local helpers = {}
setmetatable(nadir, {
  __index = function(_, name)
    if HELPER_LOADERS[name] and not helpers[name] then
      helpers[name] = HELPER_LOADERS[name]()
    end
    return helpers[name]
  end,
  __pairs = function()
    local all = {}
    for _, names in ipairs { nadir, HELPER_LOADERS } do
      for name in next, names do
        all[name] = nadir[name]
      end
    end
    return next, all
  end,
})

require("nadir.util.output").install()

return nadir
