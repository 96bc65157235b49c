-- What the recorded input would do from a rewound play with its present code, beside what it did.
--
-- It is worked out in the play's own world, which is put back after each slice of the work.

local host = require "nadir.host"
local input = require "nadir.input"
local moment = require "nadir.live.moment"

---A list of paths, each of which is also under its subject. A path has a place for each tick.
---@alias nadir.internal.Paths table

---@class nadir.internal.Ghost
---@field history nadir.internal.History
---@field old nadir.internal.Paths
---@field new nadir.internal.Paths
---@field tick integer that it has reached
---@field progress nadir.internal.Moment? the play there
---@field done boolean
local Ghost = {}
Ghost.__index = Ghost

---@param paths nadir.internal.Paths
---@param subjects any[]
---@param places (nadir.Vec3|false)[]
local function extend(paths, subjects, places)
  for i, subject in ipairs(subjects) do
    if not paths[subject] then
      paths[subject] = {}
      paths[#paths + 1] = paths[subject]
    end
    local path = paths[subject]
    path[#path + 1] = places[i] or nil
  end
end

---@param history nadir.internal.History
---@return nadir.internal.Ghost
function Ghost.of(history)
  local old = {}
  for tick = history.now, history.last - 1 do
    extend(old, history.entries[tick].subjects, history.entries[tick].places)
  end
  history:choose_subjects()
  local done = history.now >= history.last
  return setmetatable(
    { history = history, old = old, new = {}, tick = history.now, done = done },
    Ghost
  )
end

---@param deadline number
function Ghost:run(deadline)
  local history = self.history
  if self.progress then
    moment.restore(history.play, self.progress)
  end
  repeat
    history:rerun(history.entries[self.tick], false)
    extend(self.new, history:locate())
    self.tick = self.tick + 1
  until self.tick == history.last or host.clock() >= deadline
end

---Works on it for about this long. An error of the scripts' ends it, and is raised.
---@param seconds number
function Ghost:grow(seconds)
  if self.done then
    return
  end
  local play, deadline = self.history.play, host.clock() + seconds
  local present, view = moment.save(play), play.input.view_numbers
  local ok, message = pcall(self.run, self, deadline)
  self:close()
  self.done = not ok or self.tick == self.history.last
  self.progress = not self.done and moment.save(play, present) or nil
  moment.restore(play, present)
  moment.free(present)
  input.adopt_view(play.input, view)
  if not ok then
    error(message, 0)
  end
end

function Ghost:close()
  moment.free(self.progress)
  self.progress, self.done = nil, true
end

return Ghost
