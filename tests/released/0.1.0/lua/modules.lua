-- Each module and level that 0.1.0 shipped is found by its name, and offers what it offered.

local EXPORTS = require "exports"
local support = require "support"
local t = require "nadir.test"

local any, expect = support.any, support.expect

for name, description in pairs(EXPORTS) do
  t.scenario("exports of " .. name, function()
    expect(require(name), description, name)
    t.equal(require((name:gsub("%.", "/"))), require(name), "the name with slashes")
  end)
end

t.cases("a shipped scenario file is found", {
  "scenarios.characters",
  "scenarios.hover_car",
  "scenarios.hover_classes",
  "scenarios.hover_recipes",
  "scenarios.physics",
  "scenarios.planet_cameras",
  "scenarios.shipped_levels",
  "template.scenarios.ship",
}, function(_, name)
  -- The file runs as far as its first t.scenario, which is refused inside another scenario.
  t.raises(function()
    require(name)
  end, "scenarios are declared")
end)

t.scenario("the public LuaLS definitions are found", function()
  local names =
    "body character classes gravity helpers joint level nadir test thruster values world"
  for name in names:gmatch "%S+" do
    t.ok(require("types." .. name), name)
  end
end)

-- `nadir gym` selects trials by these names, and its JSON gives them.
local GYM_TRIALS = {
  "held jump: height",
  "tapped jump: height",
  "running jump: distance",
  "a full jump clears the full gap",
  "clears a gap just wider",
  "reaches a ledge just under its jump",
  "reaches a ledge just over it",
  "jumps half its coyote time off a ledge",
  "jumps 0.1 s after its coyote time",
  "jumps if pressed within its buffer of landing",
  "jumps if pressed 0.08 s before that",
  "jump on the gentle ramp: height",
  "jump under a low roof: height",
  "long fall: speed",
  "run",
  "run diagonally",
  "half stick",
  "sprint",
  "crouch",
  "run at 1,000 kg, less at 1 kg",
  "run up the steep ramp",
  "stand on the steep ramp for 10 s: drift",
  "grounded all the way up and down the steep ramp",
  "climbs a slope 5° too steep",
  "climbs one 15° too steep",
  "climbs a step just under its limit",
  "climbs one just over it",
  "climbs one with no headroom",
  "climbs the stairs",
  "stays crouched under a roof",
  "second jump on a rising lift: height",
  "second jump on a sinking lift: height",
  "ride the turntable for 60 s: drift",
  "turns with the turntable",
  "stand on the train: drift",
  "run on the train",
  "jump on the train: lands away by",
  "pushes the light crate",
  "pushes the heavy crate",
  "thrown by an explosion",
  "crushed by the slab, and stays above the floor",
}

t.scenario("the gym has each of its trials", function()
  local found = {}
  for _, group in ipairs { "gym.jump_trials", "gym.ground_trials", "gym.motion_trials" } do
    for _, trial in ipairs(require(group)) do
      found[trial.name] = true
    end
  end
  for _, name in ipairs(GYM_TRIALS) do
    t.ok(found[name], name)
  end
end)

-- Each level's tunables with their defaults, its console commands, and what it keeps in `state`.
local LEVELS = {
  crates = {
    tunables = { hills = 3.5 },
    commands = { "teleport 0 30 0", "respawn" },
    state = { player = any "vehicle" },
  },
  galaxy = {
    tunables = { jump_height = 1.5 },
    commands = { "teleport 0 30 0", "respawn", "fly" },
    state = {
      player = any "character",
      gizmos = any "boolean",
      stop = any "number",
      stops = {},
      havens = {},
    },
  },
  gym = {
    tunables = {
      jump_height = 1.5,
      time_to_apex = 0.4,
      run_speed = 6,
      step_height = 0.35,
      max_slope_deg = 45,
    },
    commands = { "teleport 0 30 0", "respawn", "fly" },
    state = { player = any "character", lane = any "number", lanes = {}, probe = false },
  },
  race = {
    tunables = { ["racer.grip"] = 8, ["racer.turn_rate"] = 1.6, ["racer.boost"] = 1.5 },
    commands = { "teleport 0 30 0", "respawn" },
    state = { player = any "vehicle", entries = {}, line = {}, vehicles = {} },
  },
  testlab = {
    tunables = {},
    commands = {},
    state = { platform = any "body", crafts = {}, lab = {}, pads = {} },
  },
}

for name, level in pairs(LEVELS) do
  t.scenario("tunables, commands and state of " .. name, function()
    local play = t.load(name)
    expect(play.state, level.state, "state")
    for tunable, default in pairs(level.tunables) do
      play:tune(tunable, nil) -- An unknown name is an error.
      play:console(("nadir.tune(%q, %s)"):format(tunable, default)) -- So is another default.
    end
    for _, line in ipairs(level.commands) do
      play:console(line)
      t.equal(
        play.state.player.position:distance { 0, 30, 0 } < 0.001,
        line:find "^teleport" ~= nil,
        line
      )
    end
    play:run(0.1)
    play:update_camera(1 / 60)
  end)
end

t.cases(
  "t.load finds a shipped level",
  { "crates", "levels.crates", "levels/crates", "levels/crates.lua" },
  function(_, name)
    t.equal(
      t.load(name).state.player.settings.top_speed,
      EXPORTS["vehicles.hover_car"].settings.top_speed
    )
  end
)

t.scenario("scripts that are not trusted cannot require the library's own modules", function()
  t.raises(function()
    require "nadir.host"
  end, "%-%-trusted")
end)
