-- A yard of jointed things: ragdolls on stairs, a rope bridge, a crane, a wrecking ball and a car.
-- Play it with `nadir run workshop`. Walk up to a sign and press E. T goes to the next sign.

local car = require "workshop.car"
local crane = require "workshop.crane"
local nadir = require "nadir"
local sound_effects = require "sound_effects"
local structures = require "workshop.structures"

local vec3 = nadir.vec3

local level = {
  title = "Workshop",
  camera = { mode = "third_person", distance = 7, start_pitch_deg = -12 },
  actions = {
    use = { "e", "pad_y" },
    limp = { "q", "pad_left_bumper" },
    travel = { "t", "pad_right_bumper" },
    winch = { positive = { "r", "pad_right_trigger" }, negative = { "f", "pad_left_trigger" } },
    fly = "g",
  },
}

local STEPS, RISE, RUN = 14, 0.25, 0.3 -- The rise and the run are in metres.
local DECK = STEPS * RISE -- m: the height of the two towers
local WEST, EAST = vec3(-7, DECK, -12), vec3(7, DECK, -12) -- The middles of the towers' tops.
local CRANE, GANTRY, GARAGE = vec3(20, 0, 0), vec3(-22, 0, -8), vec3(3, 0, 3)
local DOLL_COLORS = { "#3d8fe0", "#e0733d", "#58b368" }
local USE_RANGE = 3 -- m from a sign
local SHOVE = vec3(0, 0, 3.5) -- m/s, which a ragdoll's chest is given to send it down the stairs

---@param i integer
---@return nadir.Vec3 where a ragdoll stands at the top of the stairs
local function doll_place(i)
  return WEST + vec3((i - 2) * 1.2, 0, 1.6)
end

---@param world nadir.World
---@param i integer
---@return nadir.Ragdoll doll one that stands, holding its pose
local function add_doll(world, i)
  return nadir.ragdoll(world, {
    name = "doll " .. i,
    position = doll_place(i),
    height = 1.5 + 0.15 * i,
    mass = 40 + 15 * i,
    color = DOLL_COLORS[i],
    pose = { right_elbow = 0.6 * (i - 1) },
  })
end

---Pushes the ragdolls down the stairs or, if they have fallen, stands new ones at the top.
---@param world nadir.World
---@param state table
local function use_stairs(world, state)
  for i = 1, #DOLL_COLORS do
    local doll = world:find("doll " .. i)
    if state.dolls_pushed then
      doll:destroy()
      add_doll(world, i)
    else
      doll:relax()
      doll.bodies.pelvis.velocity, doll.bodies.chest.velocity = SHOVE, SHOVE
    end
  end
  state.dolls_pushed = not state.dolls_pushed
end

---@param _ nadir.World
---@param state table
local function use_wrecking_ball(_, state)
  if state.latch.valid then
    state.latch:destroy()
  else
    state.ball:add_force({ -3, 0, 0 }, "velocity_change")
  end
end

-- Each has a sign, and a place where T puts the player. One with a `machine` takes over the input.
local STATIONS = {
  {
    sign = "E: push the ragdolls",
    place = WEST + vec3(3, -DECK, 11),
    use = use_stairs,
  },
  { sign = "Rope bridge", place = WEST + vec3(1.5, 0, 0) },
  { sign = "E: work the crane", place = CRANE + vec3(-3, 0, 6), machine = "crane" },
  { sign = "E: let the ball go", place = GANTRY + vec3(2, 0, 9), use = use_wrecking_ball },
  { sign = "E: drive", machine = "car" },
}

local HELP = {
  walking = "W A S D: walk    Space: jump    E: use    Q: go limp, or get up    T: next station",
  crane = "A D: turn    W S: trolley    R F: cable    Space: magnet    E: leave",
  car = "W S: throttle    A D: steer    Space: brake    E: get out",
}

---@param state table
---@param station table
---@return nadir.Vec3
local function place_of(state, station)
  local chassis = state.car.chassis
  return station.place or chassis.position - chassis.right * 2
end

---@param world nadir.World
local function build_yard(world)
  local function add(shape, position, color)
    world:body { type = "static", shape = shape, position = position, color = color }
  end
  add(nadir.box(300, 1, 300), { 0, -0.5, 0 }, "#8f9a86")
  for _, top in ipairs { WEST, EAST } do
    add(nadir.box(4, DECK, 4), top - vec3(0, DECK / 2, 0), "#b9b4a8")
    local stairs = nadir.stairs { width = 4, steps = STEPS, rise = RISE, run = RUN }
    add(stairs, top + vec3(0, -DECK, 2 + STEPS * RUN), "#cfcabd")
  end
  add(nadir.ramp { width = 6, length = 9, height = 1.2 }, GARAGE + vec3(0, 0, -28), "#f2c230")
  for i = 0, 3 do
    local position = CRANE + vec3(i % 2 * 2.5, 0.5, -6 - i // 2 * 2.5)
    world:body {
      name = "crate " .. i + 1,
      shape = nadir.box(1, 1, 1),
      position = position,
      mass = 120,
    }
  end
end

---@param world nadir.World
---@param state table
function level.build(world, state)
  build_yard(world)
  sound_effects.add(world)
  for i = 1, #DOLL_COLORS do
    add_doll(world, i)
  end
  state.planks = structures.bridge(world, WEST + vec3(2, 0, 0), EAST - vec3(2, 0, 0))
  state.ball, state.latch, state.bricks = structures.wrecking_ball(world, GANTRY)
  state.crane, state.car = crane.build(world, CRANE), car.build(world, GARAGE)
  state.player = world:spawn("characters.player", {
    name = "player",
    position = { 0, 0, 8 },
    player = true,
    visual = nadir.load_model("characters/hero.glb", { tint = "suit" }),
    color = "#e5432e",
  })
end

---Gives the player's input to a machine or, with nil, back to the character.
---@param state table
---@param machine ("crane"|"car")?
local function take_over(state, machine)
  local player = state.player
  if state.machine == "car" then
    car.drive(state.car, 0, 0, 1, 0)
    player:stand { position = { -2, -0.6, 0 } }
  elseif state.machine == "crane" then
    crane.operate(state.crane, 0, 0, 0, 0)
  end
  state.machine, player.player = machine, not machine
  player:drive {}
  if machine == "car" then
    car.seat(state.car, player)
  end
end

---@param world nadir.World
---@param state table
local function use_nearest(world, state)
  for _, station in ipairs(STATIONS) do
    if state.player.position:distance(place_of(state, station)) < USE_RANGE then
      if station.machine then
        return take_over(state, station.machine)
      elseif station.use then
        return station.use(world, state)
      end
    end
  end
end

---@param state table
local function travel(state)
  state.station = (state.station or 0) % #STATIONS + 1
  local player, station = state.player, STATIONS[state.station]
  player.position, player.velocity = place_of(state, station), { 0, 0, 0 }
end

---@param world nadir.World
---@param state table
---@param dt number
---@param input nadir.Input
function level.step(world, state, dt, input)
  if state.limp then
    if input:pressed "limp" or input:pressed "jump" then
      state.limp:get_up()
      state.limp = nil
    end
  elseif state.machine then
    if input:pressed "use" then
      take_over(state, nil)
    elseif state.machine == "car" then
      car.drive(state.car, input:value "throttle", input:value "steer", input:value "brake", dt)
    else
      crane.operate(
        state.crane,
        input:value "move_x",
        input:value "move_y",
        input:value "winch",
        dt
      )
      if input:pressed "jump" then
        crane.switch_magnet(state.crane)
      end
    end
  elseif input:pressed "limp" then
    state.limp = nadir.ragdoll(world, { character = state.player })
  elseif input:pressed "use" then
    use_nearest(world, state)
  elseif input:pressed "travel" or state.player.position.y < -20 then
    travel(state)
  end
end

---@param state table
---@param draw nadir.Draw
function level.draw(_, state, draw)
  draw:text(HELP[state.machine or "walking"])
  if state.machine == "car" then
    draw:text(("%.0f km/h"):format(state.car.chassis.velocity:length() * 3.6))
  end
  crane.draw(state.crane, draw)
  for _, station in ipairs(state.machine and {} or STATIONS) do
    draw:label(station.sign, place_of(state, station) + vec3(0, 2.3, 0))
  end
end

return level
