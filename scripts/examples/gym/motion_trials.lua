-- The gym's trials with things that move: platforms, crates, a crushing slab and an explosion.
-- measure.lua runs them.

local AHEAD = require("gym.rig").AHEAD
local stations = require "gym.stations"

local CHARACTER_MASS = 70 -- kg, the default
local CRATE_FRICTION = 0.6 * 9.81 -- N of friction for each kg of a crate

---Makes a trial that expects a jump on a moving lift to reach its usual height above the lift.
---@param lane_name string
---@return gym.Trial
local function lift_trial(lane_name)
  return {
    name = ("second jump on a %s: height"):format(lane_name),
    unit = "m",
    station = "lifts",
    run = function(rig, f)
      local lane = rig.lanes[lane_name]
      rig:place(lane.top)
      rig:hold({}, 2.2)
      rig:jump { on = lane.body }
      local tolerance = 0.05 * f.jump_height + f.gravity * rig.world.dt ^ 2
      local apex = rig:jump { on = lane.body }
      return { measured = apex, sheet = f.jump_height, tolerance = tolerance }
    end,
  }
end

---Boards the train, and waits until it is at full speed.
---@param rig gym.Rig
---@return nadir.Body train
---@return nadir.Vec3 seat where the character boarded, in the train's local space
local function ride_train(rig)
  local train = rig.lanes.train.body --[[@as nadir.Body]]
  local seat = train:to_local(rig:place(rig.lanes.train.top))
  rig:hold({}, stations.TRAIN_WAIT + stations.TRAIN_RUN_UP)
  return train, seat
end

---Returns `value` if the character can keep its place on ground that has this acceleration, and
---otherwise nil. Only the "force" model can slip, when its `ground_acceleration` is too low.
---@param f gym.Figures
---@param acceleration number
---@param value number
---@return number?
local function if_it_grips(f, acceleration, value)
  return (f.model ~= "force" or f.ground_acceleration > acceleration) and value or nil
end

local TRAIN_ACCELERATION = stations.TRAIN_SPEED / stations.TRAIN_RUN_UP

---Makes a trial that runs into a crate, and sees whether the crate moves.
---@param lane_name string
---@return gym.Trial
local function crate_trial(lane_name)
  return {
    name = "pushes the " .. lane_name,
    station = "crates",
    needs = { "run_speed" },
    run = function(rig, f)
      local lane = rig.lanes[lane_name]
      local start = lane.body.position
      rig:place(lane.start)
      rig:hold({ move = AHEAD }, 2 + f.run_up)
      local result = { measured = lane.body.position:distance(start) > 0.25 }
      -- A character pushes with its mass times its acceleration. If that force is close to the
      -- crate's friction, either outcome is accepted.
      local push_over_friction = CHARACTER_MASS
        * math.min(f.acceleration, f.push_acceleration)
        / (lane.size * CRATE_FRICTION)
      if push_over_friction > 2 or push_over_friction < 0.8 then
        result.sheet = push_over_friction > 1
      end
      return result
    end,
  }
end

---@type gym.Trial[]
return {
  lift_trial "rising lift",
  lift_trial "sinking lift",
  {
    name = "ride the turntable for 60 s: drift",
    unit = "cm",
    station = "turntable",
    run = function(rig, f)
      local table_top = rig.lanes.turntable.body --[[@as nadir.Body]]
      local seat = table_top:to_local(rig:place(rig.lanes.turntable.top))
      rig:hold({}, 60)
      local drift = table_top:to_local(rig.character.position):distance(seat)
      return { measured = 100 * drift, at_most = if_it_grips(f, 3, 2) }
    end,
  },
  {
    name = "turns with the turntable",
    station = "turntable",
    run = function(rig)
      rig:place(rig.lanes.turntable.top)
      rig:hold({}, 2)
      local apart = rig.character.forward:distance(rig.lanes.turntable.body.forward)
      return { measured = apart < 0.01, sheet = true }
    end,
  },
  {
    name = "stand on the train: drift",
    unit = "cm",
    station = "train",
    run = function(rig, f)
      local train, seat = ride_train(rig)
      rig:hold({}, 3)
      local drift = train:to_local(rig.character.position):distance(seat)
      return { measured = 100 * drift, at_most = if_it_grips(f, TRAIN_ACCELERATION, 2) }
    end,
  },
  {
    name = "run on the train",
    unit = "m/s",
    station = "train",
    run = function(rig, f)
      local train = ride_train(rig)
      local sheet = if_it_grips(f, TRAIN_ACCELERATION, f.run_speed)
      return {
        measured = rig:speed({ move = AHEAD }, train),
        sheet = sheet,
        tolerance = sheet and sheet / 100,
      }
    end,
  },
  {
    name = "jump on the train: lands away by",
    unit = "cm",
    station = "train",
    run = function(rig, f)
      local train = ride_train(rig)
      local _, distance = rig:jump { on = train }
      return { measured = 100 * distance, at_most = if_it_grips(f, TRAIN_ACCELERATION, 10) }
    end,
  },
  crate_trial "light crate",
  crate_trial "heavy crate",
  {
    name = "thrown by an explosion",
    station = "crates",
    run = function(rig, f)
      local lane = rig.lanes.explosion
      local start = rig:place(lane.top * { 1, 0, 1 } + { 0, 0.01, 0.5 })
      stations.explode(rig.world, lane)
      local thrown = rig:hold({}, 1, function()
        return rig.character.position:distance(start) > 0.5
      end)
      return { measured = thrown, sheet = f.model ~= "kinematic" }
    end,
  },
  {
    name = "crushed by the slab, and stays above the floor",
    station = "roofs",
    run = function(rig)
      local crushed, lowest = false, 0
      rig.world:on("crushed", function()
        crushed = true
      end)
      rig:place(rig.lanes.slab.top)
      rig:hold({}, 6, function()
        lowest = math.min(lowest, rig:height())
      end)
      return { measured = crushed and lowest > -0.01, sheet = true }
    end,
  },
}
