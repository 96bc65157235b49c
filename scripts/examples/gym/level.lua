-- Makes a playable gym level for any sheet of character metrics.
-- As a level's only line: return require "gym.level" { jump_height = 2 }

local add_commands = require "console.player"
local nadir = require "nadir"
local probe_view = require "characters.probe_view"
local sound_effects = require "sound_effects"
local stations = require "gym.stations"

local FirstPerson, ThirdPerson = require "cameras.first_person", require "cameras.third_person"
local MODELS = { "dynamic", "force", "kinematic" }
local EXPLOSION_PERIOD = 3 -- s

-- Uses the first-person camera while the player strafes, and otherwise the third-person camera.
local EitherPerson = nadir.camera {
  extends = ThirdPerson,
  update = function(self, target, dt, input)
    local mode = target and target.settings.strafe and FirstPerson or ThirdPerson
    self.settings = mode.settings
    mode.update(self, target, dt, input)
  end,
}

---Teleports the player to the start of a lane.
---@param state table
---@param number integer the lane's index, which wraps round at either end
local function go_to_lane(state, number)
  local player = state.player
  state.lane = (number - 1) % #state.lanes + 1
  player.position = state.lanes[state.lane].origin + { 0, 0, 4 + player.metrics.radius }
  player.velocity = { 0, 0, 0 }
end

---@param world nadir.World
---@param state table
---@param input nadir.Input
local function step(world, state, _, input)
  local player = state.player
  for _, model in ipairs(MODELS) do
    if input:pressed(model) then
      player.model = model
    end
  end
  player.settings.strafe = player.settings.strafe ~= input:pressed "view"
  state.probe = state.probe ~= input:pressed "probe"
  if input:pressed "station" then
    go_to_lane(state, state.lane + input:value "station")
  elseif input:pressed "reset" or select(2, player:position_xyz()) < -50 then
    go_to_lane(state, state.lane)
  end
  if world.tick % math.floor(EXPLOSION_PERIOD * world.rate) == 0 then
    stations.explode(world, state.lanes.explosion)
  end
end

---@param world nadir.World
---@param state table
---@param draw nadir.Draw
local function draw_level(world, state, draw)
  local player, nearest = state.player, state.lanes[1]
  for _, lane in ipairs(state.lanes) do
    local x = player.position.x
    nearest = math.abs(lane.origin.x - x) < math.abs(nearest.origin.x - x) and lane or nearest
  end
  draw:text(("%s model.  Ahead: %s"):format(player.model, nearest.label))
  draw:text "W A S D: move    Click: look    Space: jump    Shift: sprint    C: crouch    F: fly"
  draw:text "1 2 3: model    V: first person    P: probe    Q E: previous, next lane    R: reset"
  if state.probe then
    probe_view(draw, player)
  end

  -- Draw a burst of lines just after each explosion.
  local age, blast = world.time % EXPLOSION_PERIOD, state.lanes.explosion.top
  if age < 0.3 then
    for i = 1, 12 do
      local direction = nadir.quat.axis_angle({ 0, 1, 0 }, i * math.pi / 6)
        * nadir.vec3(1, 1 + i % 2, 0)
      draw:line(blast + direction * age * 4, blast + direction * age * 7, "#ffb020")
    end
  end
end

---@param sheet nadir.MetricsFields?
---@return nadir.Level
return function(sheet)
  return {
    title = "Gym",
    camera = EitherPerson,
    actions = {
      dynamic = "1",
      force = "2",
      kinematic = "3",
      view = "v",
      probe = "p",
      reset = "r",
      station = { positive = "e", negative = "q" },
    },
    build = function(world, state)
      state.lanes = stations.build(world, sheet, stations.ALL)
      state.lane, state.probe = state.lane or 5, state.probe or false
      local start = state.lanes[5].origin + { 0, 0, 8 }
      local look = { scale = nadir.metrics(sheet).height / 1.8, tint = "suit" }
      state.player = world:spawn("characters.player", {
        name = "player",
        position = start,
        metrics = sheet,
        player = true,
        visual = nadir.load_model("characters/hero.glb", look),
        color = "#e5432e",
      })
      add_commands(state.player, start)
      sound_effects.add(world)
    end,
    step = step,
    draw = draw_level,
  }
end
