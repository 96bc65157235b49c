-- The shipped moves together, on things that move or vanish, and under random input. Each move's
-- own mechanics are checked in scripts/examples/scenarios/moves.lua.

local Stage = require "parkour.stage"
local move_set = require "characters.move_set"
local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"

local vec3 = nadir.vec3

local UPRIGHT = Stage.SETTINGS.upright

-- Each builds a kinematic body, and gives the input that starts the move on it.
local SET_UPS = {
  ledge_grab = function(stage)
    stage:set { move_y = 1, jump = true }
    return { shape = nadir.box(6, 0.2, 2), position = { 0, 2.9, -2.5 } }, { move_y = 0 }
  end,
  ladder = function(stage)
    stage:set { move_y = 1 }
    return { shape = nadir.box(1, 20, 0.1), position = { 0, 0, -1 }, data = { ladder = true } }, {}
  end,
  wall_run = function(stage)
    stage:set { move_y = 1, move_x = 0.5, jump = true }
    return { shape = nadir.box(1, 30, 60), position = { 1.3, 0, 0 } }, {}
  end,
  grapple_swing = function(stage)
    stage:set { jump = true, grapple = true }
    stage.hero.position = { 0, 3, 0 }
    return { shape = nadir.sphere(0.2), position = { 0, 8, -2 }, data = { grapple = true } }, {}
  end,
  rail_grind = function(stage)
    stage.hero.position = { 0, 3, 0 }
    local rail = { { 0, 0.05, 20 }, { 0, 0.05, -20 } }
    return { shape = nadir.box(0.1, 0.1, 40), position = { 0, 2, 0 }, data = { rail = rail } }, {}
  end,
}

local CASES = {}
for move in pairs(SET_UPS) do
  CASES[#CASES + 1] = move
end

local function begin(move, velocity)
  local stage = Stage.new(UPRIGHT)
  local fields, then_set = SET_UPS[move](stage)
  fields.type = "kinematic"
  local body = stage:add(fields)
  stage:run_until_move(move)
  stage:set(then_set)
  stage.play.world:step()
  body.velocity, stage.hero.velocity = velocity, stage.hero.velocity + velocity
  return stage, body
end

t.cases("a move on a moving body is the same in that body's frame", CASES, function(_, move)
  local still, still_body = begin(move, vec3(0, 0, 0))
  local moving, moving_body = begin(move, vec3(-2, 1, 3))
  still.play:run(0.8)
  moving.play:run(0.8)
  t.equal(moving.hero.move, move)
  t.near(moving_body:to_local(moving.hero.position), still_body:to_local(still.hero.position), 0.02)
end)

t.cases("a move ends when its body is destroyed", CASES, function(_, move)
  local stage, body = begin(move, vec3(0, 0, 0))
  stage.play:run(0.3)
  body:destroy()
  stage.play.world:step()
  t.equal({ stage.hero.move or false, stage.hero.scripted }, { false, false })
  stage:run_until_grounded()
end)

t.cases("a move ends when the character is teleported away", CASES, function(_, move)
  local stage = begin(move, vec3(0, 0, 0))
  stage.play:run(0.3)
  stage.hero.position = { 50, 5, 50 }
  stage.play:run(0.1)
  t.equal({ stage.hero.move or false, stage.hero.scripted }, { false, false })
  t.near(stage.hero.position, { 50, 5, 50 }, 1.5)
end)

t.scenario("a slide leads to a long jump, and that to a ledge", function()
  local stage = Stage.new(UPRIGHT)
  local block = stage:add { shape = nadir.box(6, 5, 4), position = { 0, 0, -10 } }
  stage:set { move_y = 1 }
  stage.play:run(0.3)
  stage:set { crouch = true }
  stage:run_until_move "slide"
  stage:set { jump = true }
  stage:run_until_move "long_jump"
  stage:set { crouch = false }
  stage:run_until_move "ledge_grab"
  t.equal(stage.hero.speed_multiplier, 1)
  stage:run_until_grounded()
  t.equal(stage.hero.ground, block)
end)

t.scenario("a slide down a slope gains g (sin - mu cos)", function()
  local stage, angle = Stage.new(UPRIGHT), math.rad(30)
  local rotation = nadir.quat.axis_angle({ 1, 0, 0 }, -angle)
  stage:add { shape = nadir.box(6, 1, 80), position = { 0, 30, 0 }, rotation = rotation }
  stage.hero.position = { 0, 30.7, 0 }
  stage:set { move_y = 1 }
  stage.play:run(0.6)
  stage:set { crouch = true }
  stage.play:run(1)
  t.near(stage.hero.velocity:length(), 6 + 9.81 * (math.sin(angle) - 0.3 * math.cos(angle)), 0.02)
end)

t.cases("what is not a ledge is not grabbed", {
  ["a low ceiling over it"] = { shape = nadir.box(6, 1, 2), position = { 0, 4.5, -2.5 } },
  ["another block on it"] = { shape = nadir.box(6, 4, 2), position = { 0, 5, -2.5 } },
}, function(_, obstacle)
  local stage = Stage.new(UPRIGHT)
  stage:add { shape = nadir.box(6, 6, 2), position = { 0, 0, -2.5 } }
  stage:add(obstacle)
  stage:set { move_y = 1, jump = true }
  stage.play:run(1.5, function()
    t.equal(stage.hero.move, nil)
  end)
end)

t.scenario("a ground pound does not start on a ledge that crouch lets go of", function()
  local stage = begin("ledge_grab", vec3(0, 0, 0))
  stage:set { crouch = true }
  stage.play:run(1, function()
    t.ok(stage.hero.move ~= "ground_pound")
  end)
  t.ok(stage.hero.grounded)
end)

t.scenario("a triple jump counts a press just before the landing", function()
  local stage = Stage.new(UPRIGHT)
  stage:set { move_y = 1 }
  stage.play:run(0.3)
  stage:set { jump = true }
  stage.play:run(0.5)
  stage:set { jump = false }
  stage.play:run(0.23) -- The jump lasts 0.8 s.
  stage:set { jump = true }
  stage:run_until_grounded()
  local _, highest = stage:run_until_grounded()
  t.near(highest, 1.5 * 1.5, 0.01)
end)

t.scenario("a move that is edited out of its class in mid-move lets go", function()
  local folder <close> = support.folder()
  local function write(moves)
    return folder.write(
      "level.lua",
      ([[local Hero = require("nadir").character(require("characters.move_set").combine { %s })
      return { build = function(world, state) state.player = world:spawn(Hero, { player = true }) end }
      ]]):format(moves)
    )
  end
  local play = t.load(write '"characters.moves.ground_pound"')
  play.input:set("crouch", true)
  play:run(0.1)
  t.ok(play.state.player.scripted)
  write ""
  play:reload()
  play.world:step()
  t.ok(not play.state.player.scripted and not play.state.player.move)
end)

t.scenario("each player's character makes its own moves", function()
  local play = t.load {
    build = function(world, state)
      for i = 1, 2 do
        state[i] = world:spawn("characters.athlete", { player = i, position = { 3 * i, 0, 0 } })
      end
    end,
  }
  play.input:player(2):set("crouch", true)
  play:run(0.1)
  t.equal({ play.state[1].move or false, play.state[2].move }, { false, "ground_pound" })
end)

t.scenario("combine names a move that it cannot use", function()
  support.refuses("move 1 must be a table with a name, a start and a step", function()
    move_set.combine { { name = "dash" } }
  end)
  support.refuses("two moves are named 'slide'", function()
    move_set.combine { "characters.moves.slide", "characters.moves.slide" }
  end)
end)

-- These moves go on when the player lets go of everything.
local HOLDS = { ledge_grab = true, ladder = true, rail_grind = true }

t.cases("random input never leaves the athlete stuck in a move", {
  "dynamic",
  "force",
  "kinematic",
}, { rates = { 30 } }, function(_, model)
  local play = t.load "parkour"
  local hero, input, seen, count = play.state.player, play.input, {}, 0
  hero.model = model
  for station = 1, 27 do
    input:set("station", 1)
    input:set("move_y", 1)
    play:run(5, function()
      for _, action in ipairs { "jump", "crouch", "grapple", "sprint" } do
        if math.random() < (input:held(action) and action == "crouch" and 0.3 or 0.1) then
          input:set(action, not input:held(action))
        end
      end
      input:set("move_x", math.random() < 0.1 and math.random() - 0.5 or input:value "move_x")
      if hero.move and not seen[hero.move] then
        seen[hero.move], count = true, count + 1
      end
      t.less(hero.velocity:length(), 45, "the speed at station " .. station)
      t.ok(hero.move or not hero.scripted and hero.speed_multiplier == 1, "control is given back")
    end)
    for _, action in ipairs { "station", "move_x", "move_y", "jump", "crouch", "grapple" } do
      input:set(action, 0)
    end
    play:run(2)
    t.ok(not hero.move or HOLDS[hero.move], hero.move)
  end
  t.less(5, count, "kinds of move that were made")
end)

t.scenario("with no gravity, no input starts a move or raises an error", support.SPACE, function()
  local play = t.load {
    world = support.SPACE,
    build = function(world, state)
      state.player = world:spawn("characters.athlete", { player = true, velocity = { 0, 0, -6 } })
    end,
  }
  play:run(2, function()
    play.input:set(({ "jump", "crouch", "grapple", "move_y" })[math.random(4)], math.random(0, 1))
    t.equal(play.state.player.move, nil)
  end)
end)
