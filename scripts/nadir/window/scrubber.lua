-- Rewinding by hand, and showing the ghost of a play that has been rewound.

local Ghost = require "nadir.replay.ghost"
local native = require "nadir.native"
local panel = require "nadir.window.panel"
local system = require "nadir.system"

---@class nadir.internal.Scrubber
---@field desk nadir.internal.Desk
---@field is_moving boolean
---@field held number seconds that the key has been
---@field target number a tick, with its fraction
---@field is_coarse boolean? it stops only at keyframes, since the ticks between are slow to run
---@field ghost nadir.internal.Ghost?
---@field ghost_of string? the state that it starts from
---@field ghost_error string?
local Scrubber = {}
Scrubber.__index = Scrubber

local ACCELERATION, FASTEST = 2, 8 -- Times real time: gained each second, and at most.
local SLOW_SEEK, GHOST_SLICE = 0.05, 0.025 -- s
local OLD, NEW = "#ff5a4d", "#30ffd0"
local TELEPORT = 300 -- m/s: a faster step along a path is left out.
local MARK_INTERVAL, MARK_SIZE = 0.25, 0.08 -- s between the marks on a path, and m

---@param desk nadir.internal.Desk
---@return nadir.internal.Scrubber
function Scrubber.new(desk)
  return setmetatable({ desk = desk, is_moving = false, held = 0, target = 0 }, Scrubber)
end

---@return nadir.internal.History
function Scrubber:history()
  return self.desk.session.play.history --[[@as nadir.internal.History]]
end

---@return boolean
function Scrubber:is_rewound()
  local history = self.desk.session.play.history
  return history ~= nil and history.now < history.last
end

function Scrubber:drop_ghost()
  if self.ghost then
    self.ghost:close()
  end
  self.ghost, self.ghost_of, self.ghost_error = nil, nil, nil
end

---@param direction integer
---@param seconds number
function Scrubber:scrub(direction, seconds)
  local session, history = self.desk.session, self:history()
  if not self.is_moving then -- The shortest tap is a tick.
    self.is_moving, self.held, self.target, seconds = true, 0, history.now + direction, 0
    self.desk.pacer.paused, session.following = true, nil
    self:drop_ghost()
  end
  self.held = self.held + seconds
  local ticks = math.min(1 + ACCELERATION * self.held, FASTEST) * seconds * session.play.world.rate
  self.target =
    math.min(math.max(self.target + direction * ticks, history:first()), history.seekable)
  local tick, start = math.floor(self.target + 0.5), system.clock()
  tick = self.is_coarse and tick < history.seekable and history:keyframe_for(tick).tick or tick
  if tick ~= history.now then
    session:give_another_chance()
    session.run_error = session.attempt(history.seek, history, tick)
    self.is_coarse = self.is_coarse or system.clock() - start > SLOW_SEEK
  end
end

function Scrubber:haunt()
  local session, history = self.desk.session, self:history()
  local state = ("%p %d %d"):format(history, history.now, session.changes)
  if state ~= self.ghost_of then
    self:drop_ghost()
    self.ghost, self.ghost_of = Ghost.new(history), state
  end
  self.ghost_error = self.ghost_error
    or session.attempt(self.ghost.advance, self.ghost, GHOST_SLICE)
end

---@param direction integer? in which the keys are taking it
---@param seconds number
function Scrubber:update(direction, seconds)
  local desk = self.desk
  if direction then
    return self:scrub(direction, seconds)
  end
  self:settle()
  if not self:is_rewound() or desk.session.run_error or not desk:may_act() then
    self:drop_ghost()
  elseif desk.pacer.paused then
    self:haunt()
  elseif self.ghost then
    self.ghost:close() -- What there is of it stays to be seen.
  end
end

function Scrubber:settle()
  if self.is_moving then
    self.is_moving, self.is_coarse = false, nil
    if self.desk:may_act() then
      self.desk.session:edit "apply_newest"
    end
  end
end

---@param draw nadir.Draw
---@param paths nadir.internal.Paths
---@param color nadir.Color
---@param rate number
local function draw_paths(draw, paths, color, rate)
  local every = math.ceil(MARK_INTERVAL * rate)
  for _, path in ipairs(paths) do
    for i = 2, #path do
      if path[i - 1]:distance(path[i]) * rate < TELEPORT then
        draw:line(path[i - 1], path[i], color)
      end
      if i % every == 0 then
        draw:line(path[i] - { 0, MARK_SIZE, 0 }, path[i] + { 0, MARK_SIZE, 0 }, color)
        draw:line(path[i] - { MARK_SIZE, 0, 0 }, path[i] + { MARK_SIZE, 0, 0 }, color)
      end
    end
  end
end

---@param draw nadir.Draw
function Scrubber:draw(draw)
  local history, screen = self:history(), self.desk.screen
  if not self:is_rewound() then
    return
  end
  local rate, first = history.play.world.rate, history:first()
  local width = math.min(560, screen.width - 2 * panel.MARGIN)
  local left, top = (screen.width - width) / 2, self.desk:floor() - 92
  local function across(tick)
    return width * (tick - first) / (history.last - first)
  end
  panel.box(draw, left - 10, top - 8, width + 20, 84)
  local heavy = history.is_over_budget and " (all that a level this heavy can keep)" or ""
  draw:text(
    ("%.2f s back, of %.0f s%s"):format(
      (history.last - history.now) / rate,
      (history.last - first) / rate,
      heavy
    ),
    left,
    top
  )
  panel.box(draw, left, top + 27, width, 10, OLD, 1)
  panel.box(draw, left, top + 27, across(self.ghost and self.ghost.tick or 0), 10, NEW, 1)
  panel.box(draw, left, top + 27, across(history.now), 10, panel.DIM, 1)
  draw:text("Save or tune: ghost    Enter: same input    F6: take over", left, top + 45, panel.DIM)
  if self.ghost then
    native.see_through(draw, true)
    draw_paths(draw, self.ghost.old, OLD, rate)
    draw_paths(draw, self.ghost.new, NEW, rate)
    native.see_through(draw, false)
  end
end

return Scrubber
