-- The Lua API of characters: their fields, errors, events, classes, snapshots and reloads.

local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"
local walking = require "walking"

local refuses, AHEAD = support.refuses, walking.AHEAD

t.scenario("a character has the documented defaults, and is found by its name", function(world)
  local character = world:character { name = "ada", position = { 1, 2, 3 } }
  t.equal({
    character.model,
    character.mass,
    character.body.mass,
    character.speed_multiplier,
    character.stick_to_surface,
  }, { "dynamic", 70, 70, 1, false })
  t.near(character.position, { 1, 2, 3 }, 1e-6)
  t.near(character.body.position, { 1, 2.9, 3 }, 1e-6)
  t.equal(
    { world:find "ada", tostring(character), nadir.type(character) },
    { character, "character 'ada'", "character" }
  )
  -- stylua: ignore
  for name, value in pairs {
    height = 1.8, radius = 0.35, crouch_height = 1, run_speed = 6, sprint_speed = 9, crouch_speed = 2.5, accel_time = 0.12,
    decel_time = 0.08, air_control = 0.5, step_height = 0.35, max_slope_deg = 45, fly_speed = 10, extra_gravity = 20, drag = 0.35,
    jump_height = 1.5, time_to_apex = 0.4, fall_gravity_multiplier = 1.6, jump_cut_gravity_multiplier = 2.5, coyote_time = 0.1,
    jump_buffer_time = 0.12, terminal_fall_speed = 50, turn_speed_deg = 720, ground_acceleration = 50, air_acceleration = 25,
    jump_cooldown = 0.2,
  } do
    t.equal(character.metrics[name], value, name)
  end
  t.equal(nadir.metrics(character.metrics), nadir.metrics())
  t.equal(world:raycast({ 1, 9, 3 }, { 0, -1, 0 }, 20).body, character.body)
  t.equal(world:raycast({ 1, 9, 3 }, { 0, -1, 0 }, 20, { ignore = character }), nil)
end)

t.scenario("a bad character field raises an error that names it", function(world)
  local character = world:character {}
  -- stylua: ignore
  for text, fn in pairs {
    ["unknown field 'jump_hieght' (did you mean 'jump_height'?)"] = function() world:character { metrics = { jump_hieght = 2 } } end,
    ["unknown model 'rigid'"] = function() world:character { model = "rigid" } end,
    ["run_speed must be from 0 to 1000"] = function() world:character { metrics = { run_speed = -1 } } end,
    ["height (0.5) must be at least twice the radius (0.7)"] = function() world:character { metrics = { height = 0.5 } } end,
    ["height (1.8) must be at least crouch_height (2)"] = function() character.metrics.crouch_height = 2 end,
    ["mass must be from"] = function() character.mass = 0 end,
    ["time_to_apex must be finite"] = function() character.metrics.time_to_apex = 0 / 0 end,
    ["unknown field 'sprnt' (did you mean 'sprint'?)"] = function() character:drive { sprnt = true } end,
    ["jump must be"] = function() character:drive { jump = 1 } end,
    ["move"] = function() character:drive { move = { 0 / 0, 0, 0 } } end,
    ["unknown field 'speed_multipler'"] = function() character.speed_multipler = 2 end,
    ["'grounded' is read-only"] = function() character.grounded = true end,
    ["along the character's up"] = function() character.forward = { 0, 1, 0 } end,
    ["ground_layers must be a layer's name"] = function() character.ground_layers = 3 end,
    ["a character's body keeps its type"] = function() character.body.type = "static" end,
    ["with a colon"] = function() character.drive {} end,
    ["unknown field 'run_sped'"] = function() nadir.character { metrics = { run_sped = 1 } } end,
  } do
    refuses(text, fn)
  end
  t.equal(#world:bodies(), 1)
  t.equal(nadir.metrics(character.metrics), nadir.metrics())
end)

t.scenario("metrics that are left out are adjusted to fit the character's size", function(world)
  t.equal(world:character({ metrics = { radius = 0.6 } }).metrics.crouch_height, 1.2)
  local small = nadir.metrics { height = 0.3, radius = 0.1 }
  t.equal({ small.crouch_height, small.step_height }, { 0.3, 0.15 })
end)

t.scenario("metrics and the model can change in play without moving the feet", function(world)
  support.floor(world)
  local character, landings = world:character {}, walking.record(world, "landed")
  for i, model in ipairs { "kinematic", "force", "dynamic" } do
    walking.hold(character, { move = AHEAD }, 0.5)
    local position = character.position
    character.model, character.metrics = model, { height = 1.5 + i / 4, radius = i / 8 }
    character.metrics.run_speed = 2 + i
    t.near(character.position, position, 1e-6)
    t.ok(not walking.hold(character, { move = AHEAD }, 0.5, function()
      return not character.grounded
    end))
    t.near(character.velocity, AHEAD * (2 + i), 1e-4)
    -- The body's origin is at the middle of the capsule, half its height above the feet.
    t.near(character.body.position.y, 0.75 + i / 8, 1e-4)
  end
  t.equal(#landings, 0)
end)

t.scenario("a character teleported off a train keeps none of its speed", function(world)
  support.floor(world)
  walking.block(world, { -2, 9, -9 }, { 2, 10, 9 }, { type = "kinematic", velocity = AHEAD * 80 })
  local character = world:character { position = { 0, 10, 0 } }
  world:run(0.5)
  character.position, character.velocity = { 20, 5, 0 }, { 0, 0, 0 }
  world:run(1)
  t.near(character.position, { 20, 0, 0 }, 1e-4)
end)

t.scenario("using a destroyed character is an error, and others are unaffected", function(world)
  support.floor(world)
  local first, second, third =
    world:character {},
    world:character { position = { 5, 0, 0 } },
    world:character { position = { 9, 0, 0 } }
  local metrics, jumps = first.metrics, {}
  world:on("jumped", function(event)
    jumps[#jumps + 1] = event.character
    if third.valid then
      third:destroy()
    end
  end)
  second:drive { jump = true }
  third:drive { jump = true }
  second.body.mass = 90
  local start = world:snapshot()
  world:step()
  first.body:destroy()
  t.equal({ first.valid, third.valid, jumps, second.mass }, { false, false, { second }, 90 })
  refuses("the character has been destroyed", function()
    return metrics.height
  end)
  world:run(0.4 - world.dt)
  t.near(second.position, { 5, 1.5, 0 }, 1e-3)
  world:restore(start)
  t.equal({ first.valid, third.valid, metrics.height }, { true, true, 1.8 })
end)

walking.scenario(
  "any character triggers sensors, and all but a kinematic one raise contact events with scenery",
  { rates = { 60 } },
  function(world, spawn, model)
    local floor, wall = support.floor(world), walking.block(world, { -5, 0, -6 }, { 5, 3, -5 })
    walking.block(world, { -5, 0, -2.1 }, { 5, 3, -2 }, { sensor = true })
    local entries, contacts, separations =
      walking.record(world, "enter"),
      walking.record(world, "contact"),
      walking.record(world, "separate")
    local character = spawn { 0, 0, 0 }
    walking.hold(character, { move = AHEAD }, 1.5)
    walking.hold(character, { move = AHEAD, crouch = true }, 0.5)
    t.equal({ #entries, entries[1].body, #separations }, { 1, character.body, 0 })
    t.equal(
      model == "kinematic" and {} or { contacts[1].a, contacts[2].a, contacts[3] },
      model == "kinematic" and contacts or { floor, wall }
    )
  end
)

t.scenario("a snapshot includes a buffered jump and queued knockback", function(world)
  support.floor(world)
  local character = world:character { position = { 0, 0.2, 0 } }
  walking.hold(character, { jump = true, crouch = true }, 0.1)
  character:knockback { 4, 0, 0 }
  local start = world:snapshot()
  world:run(0.5)
  local hash, position = world:hash(), character.position
  t.less(0.5, math.min(position.x, position.y))
  character.metrics.radius = 0.2
  character:drive {}
  world:restore(start)
  world:run(0.5)
  t.equal({ world:hash(), character.position }, { hash, position })
end)

t.scenario(
  "a reload applies edited metrics and class code, and keeps the character where it is",
  function()
    local folder <close> = support.folder()
    local function save(speed, mark, extra)
      folder.write(
        "hero.lua",
        ("return require('nadir').character { metrics = { run_speed = %s }, step = function(self) self.mark = %d end }"):format(
          speed,
          mark
        )
      )
      return folder.write(
        "level.lua",
        ([[
      local nadir = require "nadir"
      return { build = function(world, state)
        world:body { type = "static", shape = nadir.box(200, 1, 200), position = { 0, -0.5, 0 } }
        state.plain = world:character { position = { 5, 0, 0 }, metrics = { run_speed = %s } }
        state.hero = world:spawn("hero", { name = "hero", metrics = { jump_height = 2 } })
        %s
      end, step = function(world, state)
        state.late = state.late or world:spawn("hero", { position = { 9, 0, 0 } })
      end }]]):format(speed, extra or "")
      )
    end
    local play = t.load(save(4, 1))
    local plain, hero = play.state.plain, play.state.hero
    play.world:step()
    local late = play.state.late
    plain.metrics.sprint_speed, hero.coins = 11, 3
    for _, character in ipairs { plain, hero, late } do
      character:drive { move = AHEAD }
    end
    play:run(1)
    local hash = play.world:hash()
    play:reload()
    t.equal(play.world:hash(), hash)

    save(8, 2, "error 'half-way'")
    t.raises(function()
      play:reload()
    end, "half%-way")
    play:run(0.5)
    t.equal({ hero.metrics.run_speed, plain.metrics.run_speed, hero.mark }, { 4, 4, 1 })

    save(8, 2)
    play:reload()
    play:run(0.5)
    t.equal({ play.state.plain, play.state.hero, #play.world:bodies() }, { plain, hero, 4 })
    t.equal(
      { plain.metrics.sprint_speed, hero.metrics.jump_height, hero.coins, hero.mark, late.mark },
      { 11, 2, 3, 2, 2 }
    )
    for _, character in ipairs { plain, hero, late } do
      t.near(character.velocity, AHEAD * 8, 1e-4)
      t.less(character.position.z, -9)
    end
  end
)
