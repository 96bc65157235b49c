-- Checks that each phase of a tick that runs on the worker pool gives the same result for any
-- number of threads. `./run.sh lint` also runs this file under ThreadSanitizer.

local nadir = require "nadir"
local t = require "nadir.test"

-- There are enough of each kind of object for its phase to be split into several blocks of work.
local BODIES, CHARACTERS, VEHICLES = 600, 50, 50

-- Returns the hash and the number of events after 0.5 s on the given number of threads.
local function simulate(threads)
  local world, events = nadir.world { threads = threads }, 0
  world:body { type = "static", shape = nadir.box(400, 1, 400), position = { 0, -0.5, 0 } }
  world:body { type = "static", sensor = true, shape = nadir.box(60, 4, 60) }
  world:field { kind = "spherical", volume = nadir.sphere(15), position = { 10, -5, 10 } }
  for i = 0, BODIES - 1 do
    world:body {
      shape = i % 2 == 0 and nadir.box(1, 1, 1) or nadir.sphere(0.5),
      position = { i % 20 * 1.05, 0.6 + i // 400 * 3, i // 20 % 20 * 1.05 },
      velocity = { 0, i % 7 == 0 and -90 or 0, 0 },
    }
  end
  for i = 1, CHARACTERS do
    local model = ({ "dynamic", "force", "kinematic" })[i % 3 + 1]
    world:character({ model = model, position = { i * 0.8, 0, -1.2 } }):drive { move = { 0, 0, 1 } }
  end
  for i = 1, VEHICLES do
    world:spawn("vehicles.racer", { position = { i * 5 - 150, 1.5, -20 } }):drive { throttle = 1 }
  end
  for _, name in ipairs { "contact", "enter", "field_changed" } do
    world:on(name, function()
      events = events + 1
    end)
  end
  world:run(0.5)
  t.equal(world.threads, threads)
  t.less(BODIES, events)
  return { world:hash(), events }
end

t.scenario(
  "bodies, fields, sensors, characters and vehicles give the same hash on 1, 2 and 5 threads",
  function()
    local single_threaded = simulate(1)
    t.equal(simulate(2), single_threaded)
    t.equal(simulate(5), single_threaded)
  end
)
