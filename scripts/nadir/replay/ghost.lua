-- The ghost: after a rewind, the path that the recorded input took, and the path that the same
-- input would take with the present code and tuning.
--
-- The new path is simulated in the play's own world, a slice at a time. The play is restored after
-- each slice. Each path ends where its level does. A thing that has a model also leaves its pose in
-- each tick, and those poses are played as a translucent copy of it.

local checkpoint = require "nadir.reload.checkpoint"
local input = require "nadir.input.input"
local native = require "nadir.native"
local system = require "nadir.system"
local tracking = require "nadir.replay.tracking"

---A list of paths. Each is also stored under the thing that it follows, and has a position a tick.
---@alias nadir.internal.Paths table

---@class nadir.internal.Ghost
---@field history nadir.internal.History
---@field world nadir.World the world that the paths are in
---@field old nadir.internal.Paths
---@field new nadir.internal.Paths
---@field poses userdata[][] for each tick of the new paths, the poses of the tracked models
---@field shown_since number? the real time at which the poses began to play
---@field tick integer how far the new paths have been simulated
---@field progress nadir.internal.Checkpoint? the play at that tick
---@field done boolean
local Ghost = {}
Ghost.__index = Ghost

local MODEL_COLOR = "#7dffe080"
local MODEL_SECONDS = 20 -- The poses cover this much of the path, which bounds their memory.

---@param paths nadir.internal.Paths
---@param tracked any[]
---@param positions (nadir.Vec3|false)[]
local function extend(paths, tracked, positions)
  for i, thing in ipairs(tracked) do
    if not paths[thing] then
      paths[thing] = {}
      paths[#paths + 1] = paths[thing]
    end
    local path = paths[thing]
    path[#path + 1] = positions[i] or nil
  end
end

---@param record nadir.internal.TickRecord
---@return boolean? whether the tick leaves the play in another world
local function ends_level(record)
  for _, command in ipairs(record.commands or {}) do
    if command[1] == "restart" then
      return true
    end
  end
  return record.ends_level
end

---@param history nadir.internal.History
---@return nadir.internal.Ghost
function Ghost.create(history)
  local old = {}
  for tick = history.now, history.last - 1 do
    if ends_level(history.ticks[tick]) then
      break
    end
    extend(old, history.ticks[tick].tracked, history.ticks[tick].positions)
  end
  history.tracked = tracking.choose(history.play)
  return setmetatable({
    history = history,
    world = history.play.world,
    old = old,
    new = {},
    poses = {},
    tick = history.now,
    done = history.now >= history.last,
  }, Ghost)
end

---@return boolean whether the new paths have come to the end of the input, or of the level
function Ghost:has_ended()
  local play = self.history.play
  return self.tick == self.history.last or play.world ~= self.world or play.has_quit
end

---Adds the present poses of the tracked things' models, and of those of a vehicle's parts.
---@param tracked any[]
function Ghost:capture_poses(tracked)
  if #self.poses >= MODEL_SECONDS * self.world.rate then
    return
  end
  local poses = {}
  local function capture(body)
    poses[#poses + 1] = native.type(body) == "body" and body.valid and native.capture_pose(body)
      or nil
  end
  for _, thing in ipairs(tracked) do
    capture(native.type(thing) == "body" and thing or thing.body)
    local parts = native.type(thing) == "vehicle" and rawget(thing, "parts")
    for _, part in pairs(type(parts) == "table" and parts or {}) do
      capture(part)
    end
  end
  self.poses[#self.poses + 1] = poses
end

---Has the next frame draw the models, which run along the new paths again and again.
---@param clock number the real time, in seconds
function Ghost:show_models(clock)
  local tick = math.floor((clock - (self.shown_since or clock)) * self.world.rate) + 1
  if not self.shown_since or tick > #self.poses then
    self.shown_since, tick = clock, 1
  end
  native.show_ghosts(self.poses[tick] or {}, MODEL_COLOR)
end

---@param deadline number
function Ghost:run(deadline)
  local history = self.history
  if self.progress then
    checkpoint.restore(history.play, self.progress)
  end
  repeat
    history:resimulate(history.ticks[self.tick], false)
    if history.play.world == self.world then
      local tracked, positions = history:tracked_positions()
      extend(self.new, tracked, positions)
      self:capture_poses(tracked)
    end
    self.tick = self.tick + 1
  until self:has_ended() or system.clock() >= deadline
end

---Extends the new paths for about this much real time. A script's error ends the ghost, and is
---raised.
---@param seconds number
function Ghost:advance(seconds)
  if self.done then
    return
  end
  local play, deadline = self.history.play, system.clock() + seconds
  local present, view = checkpoint.save(play), play.input.view_numbers
  local ok, message = pcall(self.run, self, deadline)
  self:close()
  self.done = not ok or self:has_ended()
  self.progress = not self.done and checkpoint.save(play, present) or nil
  checkpoint.restore(play, present)
  checkpoint.free(present)
  input.adopt_view(play.input, view)
  if not ok then
    error(message, 0)
  end
end

function Ghost:close()
  checkpoint.free(self.progress)
  self.progress, self.done = nil, true
end

return Ghost
