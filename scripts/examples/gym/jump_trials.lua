-- The gym's trials of jumping and falling. measure.lua runs them.

local AHEAD = require("gym.rig").AHEAD

---Returns a bound, in metres, on how far the highest sampled height can be below a jump's true
---apex. The apex can fall between two ticks, which hides up to g dt^2 / 8. This allows twice that.
---@param rig gym.Rig
---@return number
local function sampling_error(rig)
  return rig.f.gravity * rig.world.dt * rig.world.dt / 4
end

---Runs up to a gap, and jumps in the tick when the character is nearest to the edge.
---@param rig gym.Rig
---@param name string
---@return boolean cleared
local function try_gap(rig, name)
  local lane = rig.lanes[(rig.f.model == "force" and "force " or "") .. name]
  rig:place(lane.start)
  rig:hold({ move = AHEAD }, 30, function()
    return rig.character.position.z - lane.top.z < rig.f.run_speed * rig.world.dt / 2
  end)
  rig:jump { move = AHEAD }
  return rig:height() > lane.top.y - rig.f.radius and rig.character.position.z < lane.top.z
end

---Jumps at a ledge from its foot, with two attempts.
---@param rig gym.Rig
---@param lane gym.Lane
---@return boolean reached
local function try_ledge(rig, lane)
  rig:place(lane.origin + { 0, 0, rig.f.radius })
  for _ = 1, 2 do
    rig:jump { move = AHEAD }
    if rig:height() > lane.size / 2 then
      return true
    end
    rig:hold({ move = AHEAD }, rig.f.run_up)
  end
  return false
end

---Runs off a ledge, and presses jump `delay` seconds later. The ledge is first raised so high that
---the character cannot land in that time.
---@param rig gym.Rig
---@param delay number
---@return boolean jumped
local function jump_late(rig, delay)
  local f = rig.f
  local top = f.top_fall_speed * (delay + 1) + f.height
  local ledge = rig.lanes["low ledge"]
  local block = rig.world:find "low ledge 1" --[[@as nadir.Body]]
  block.position = block.position + { 0, top, 0 }
  rig:place(ledge.origin + { 0, ledge.size + top, -f.radius })
  rig:hold({ move = -AHEAD }, 30, function()
    return not rig.character.grounded
  end)
  rig.world:run(delay)
  return rig:tries_jump(0)
end

---Drops the character to the floor, and presses jump `lead` seconds before it lands.
---@param rig gym.Rig
---@param lead number
---@return boolean jumped
local function jump_early(rig, lead)
  local f = rig.f
  local height = f.height
  while f.fall_time(height) < lead + 0.2 do
    height = 2 * height
  end
  rig.character.position = rig.character.position + { 0, height, 0 }
  rig.world:run(f.fall_time(height) - lead)
  return rig:tries_jump(lead + 0.2)
end

---@type gym.Trial[]
return {
  {
    name = "held jump: height",
    unit = "m",
    run = function(rig, f)
      local tolerance = 0.02 * f.jump_height + sampling_error(rig)
      return { measured = rig:jump {}, sheet = f.jump_height, tolerance = tolerance }
    end,
  },
  {
    name = "tapped jump: height",
    needs = { "jump_height" },
    unit = "m",
    run = function(rig, f)
      -- The button is down for one tick. The rest of the rise is under `cut` times the gravity.
      local rise_left = math.max(1 - rig.world.dt / f.rise_time, 0) ^ 2
      local cut = f.model == "force" and 1 or f.jump_cut_gravity_multiplier
      local sheet = f.jump_height * (1 - rise_left + rise_left / cut)
      local tolerance = 0.02 * sheet + sampling_error(rig) * cut
      return { measured = rig:jump { tap = true }, sheet = sheet, tolerance = tolerance }
    end,
  },
  {
    name = "running jump: distance",
    needs = { "jump_height" },
    unit = "m",
    run = function(rig, f)
      rig:hold({ move = AHEAD }, f.run_up)
      local _, distance = rig:jump { move = AHEAD }
      local tolerance = f.run_speed * rig.world.dt + (f.model == "force" and 0.01 * distance or 0)
      return { measured = distance, sheet = f.jump_distance, tolerance = tolerance }
    end,
  },
  {
    name = "a full jump clears the full gap",
    needs = { "jump_height", "run_speed" },
    station = "gaps",
    run = function(rig)
      return { measured = try_gap(rig, "full gap"), sheet = true }
    end,
  },
  {
    name = "clears a gap just wider",
    needs = { "jump_height", "run_speed" },
    station = "gaps",
    run = function(rig)
      return { measured = try_gap(rig, "wide gap"), sheet = false }
    end,
  },
  {
    name = "reaches a ledge just under its jump",
    needs = { "jump_height", "run_speed", "air_steering" },
    station = "ledges",
    run = function(rig)
      return { measured = try_ledge(rig, rig.lanes["low ledge"]), sheet = true }
    end,
  },
  {
    name = "reaches a ledge just over it",
    station = "ledges",
    run = function(rig)
      return { measured = try_ledge(rig, rig.lanes["high ledge"]), sheet = false }
    end,
  },
  {
    name = "jumps half its coyote time off a ledge",
    needs = { "jump_height", "run_speed" },
    station = "ledges",
    run = function(rig, f)
      local sheet = f.coyote_time >= 2 * rig.world.dt or nil
      return { measured = jump_late(rig, f.coyote_time / 2), sheet = sheet }
    end,
  },
  {
    name = "jumps 0.1 s after its coyote time",
    needs = { "run_speed" },
    station = "ledges",
    run = function(rig, f)
      return { measured = jump_late(rig, f.coyote_time + 0.1), sheet = false }
    end,
  },
  {
    name = "jumps if pressed within its buffer of landing",
    needs = { "jump_height" },
    run = function(rig, f)
      local sheet = f.jump_buffer_time >= 2.4 * rig.world.dt or nil
      return { measured = jump_early(rig, f.jump_buffer_time * 7 / 12), sheet = sheet }
    end,
  },
  {
    name = "jumps if pressed 0.08 s before that",
    run = function(rig, f)
      return { measured = jump_early(rig, f.jump_buffer_time + 0.08), sheet = false }
    end,
  },
  {
    name = "jump on the gentle ramp: height",
    unit = "m",
    station = "ramps",
    run = function(rig, f)
      rig:place_on_ramp(rig.lanes["gentle ramp"], 0.5)
      local tolerance = 0.05 * f.jump_height + sampling_error(rig)
      return { measured = rig:jump {}, sheet = f.jump_height, tolerance = tolerance }
    end,
  },
  {
    name = "jump under a low roof: height",
    unit = "m",
    station = "roofs",
    run = function(rig, f)
      local lane = rig.lanes["low roof"]
      rig:place(lane.top)
      return {
        measured = rig:jump {},
        sheet = lane.size - f.height,
        tolerance = 0.01 + 8 * sampling_error(rig),
      }
    end,
  },
  {
    name = "long fall: speed",
    unit = "m/s",
    run = function(rig, f)
      local seconds =
        math.min(5 * f.top_fall_speed / f.gravity / math.min(f.fall_gravity_multiplier, 1), 2000)
      rig:place { 0, 1.1 * seconds * f.top_fall_speed + 10, 0 }
      rig.world:run(seconds)
      local speed = -rig.character.velocity.y
      return { measured = speed, sheet = f.top_fall_speed, tolerance = 0.01 * f.top_fall_speed }
    end,
  },
}
