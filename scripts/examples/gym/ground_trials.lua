-- The gym's trials of running, slopes, steps and low ceilings. measure.lua runs them.

local AHEAD = require("gym.rig").AHEAD

---Makes a trial that expects these controls to give the speed in `metric`, times `fraction`.
---@param name string
---@param controls nadir.CharacterControls
---@param metric string
---@param fraction number?
---@return gym.Trial
local function speed_trial(name, controls, metric, fraction)
  return {
    name = name,
    unit = "m/s",
    run = function(rig, f)
      local sheet = f[metric] * (fraction or 1)
      return { measured = rig:speed(controls), sheet = sheet, tolerance = sheet / 100 }
    end,
  }
end

---Makes a trial that walks slowly into a step, so that momentum cannot carry the character over.
---@param name string
---@param lane_name string
---@param sheet boolean whether the character should climb the step
---@return gym.Trial
local function step_trial(name, lane_name, sheet)
  return {
    name = name,
    station = "steps",
    needs = { "run_speed", "step_height" },
    run = function(rig, f)
      local lane, speed = rig.lanes[lane_name], math.min(0.5, f.run_speed)
      local goal = lane.top or lane.origin
      rig:place(lane.origin + { 0, 0, f.radius })
      local seconds = 2 + 2 * (lane.origin.z - goal.z + f.radius) / math.max(speed, 0.01)
      local climbed = rig:hold(
        { move = AHEAD * speed / math.max(f.run_speed, 0.01) },
        seconds,
        function()
          return rig.character.position.z < goal.z
        end
      )
      return { measured = climbed, sheet = sheet }
    end,
  }
end

---Makes a trial that sprints and jumps at a slope that is too steep. The character must neither
---stand on the slope nor get higher than one jump and one step.
---@param name string
---@param lane_name string
---@return gym.Trial
local function steep_slope_trial(name, lane_name)
  return {
    name = name,
    needs = { "slope_margin" },
    station = "ramps",
    run = function(rig, f)
      local climbed = false
      local function watch()
        local stood = rig.character.grounded and rig:height() > f.step_height + 0.01
        climbed = climbed or stood or rig:height() > 1.02 * f.jump_height + f.step_height
      end
      rig:place(rig.lanes[lane_name].start)
      for _ = 1, 12 do
        rig:hold({ move = AHEAD, sprint = true }, 0.25, watch)
        rig:hold({ move = AHEAD, sprint = true, jump = true }, f.rise_time, watch)
      end
      return { measured = climbed, sheet = false }
    end,
  }
end

---@type gym.Trial[]
return {
  speed_trial("run", { move = AHEAD }, "run_speed"),
  speed_trial("run diagonally", { move = { 1, 0, -1 } }, "run_speed"),
  speed_trial("half stick", { move = AHEAD / 2 }, "run_speed", 0.5),
  speed_trial("sprint", { move = AHEAD, sprint = true }, "sprint_speed"),
  speed_trial("crouch", { move = AHEAD, crouch = true }, "crouch_speed"),
  {
    name = "run at 1,000 kg, less at 1 kg",
    unit = "m/s",
    run = function(rig)
      rig.character.mass = 1000
      local heavy = rig:speed { move = AHEAD }
      rig.character.mass = 1
      return { measured = heavy - rig:speed { move = AHEAD }, sheet = 0, tolerance = 0.001 }
    end,
  },
  {
    name = "run up the steep ramp",
    needs = { "slope_margin" },
    unit = "m/s",
    station = "ramps",
    run = function(rig, f)
      rig:place_on_ramp(rig.lanes["steep ramp"], 0.1)
      local speed = rig:speed { move = AHEAD }
      return { measured = speed, sheet = f.run_speed, tolerance = f.run_speed / 100 }
    end,
  },
  {
    name = "stand on the steep ramp for 10 s: drift",
    needs = { "slope_margin" },
    unit = "mm",
    station = "ramps",
    run = function(rig)
      local start = rig:place_on_ramp(rig.lanes["steep ramp"], 0.5)
      rig:hold({}, 10)
      return { measured = 1000 * rig.character.position:distance(start), at_most = 5 }
    end,
  },
  {
    name = "grounded all the way up and down the steep ramp",
    needs = { "slope_margin", "sprint_speed" },
    station = "ramps",
    run = function(rig, f)
      local lane, grounded = rig.lanes["steep ramp"], true
      rig:place(lane.start)
      local function passed(z, sign)
        return function()
          grounded = grounded and rig.character.grounded
          return sign * (rig.character.position.z - z) > 0
        end
      end
      local top = lane.top.z - f.radius
      local up = rig:hold({ move = AHEAD, sprint = true }, 60, passed(top, -1))
      local down = rig:hold({ move = -AHEAD, sprint = true }, 60, passed(lane.start.z, 1))
      return { measured = up and down and grounded, sheet = true }
    end,
  },
  steep_slope_trial("climbs a slope 5° too steep", "too steep"),
  steep_slope_trial("climbs one 15° too steep", "far too steep"),
  step_trial("climbs a step just under its limit", "low step", true),
  step_trial("climbs one just over it", "high step", false),
  step_trial("climbs one with no headroom", "roofed step", false),
  step_trial("climbs the stairs", "stairs", true),
  {
    name = "stays crouched under a roof",
    station = "roofs",
    run = function(rig, f)
      rig:hold({ crouch = true }, 0)
      rig:place(rig.lanes.tunnel.top)
      rig:hold({}, 0.5)
      local sheet = f.height > f.crouch_height + 0.01 or nil
      return { measured = rig.character.crouching, sheet = sheet }
    end,
  },
}
