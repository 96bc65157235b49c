-- The rewind tool. It scrubs through a play's history while Backspace is held, and then shows a
-- timeline and the ghost (see replay/ghost.lua).

local Ghost = require "nadir.replay.ghost"
local native = require "nadir.native"
local panel = require "nadir.window.panel"
local system = require "nadir.system"

---@class nadir.internal.Scrubber
---@field tools nadir.internal.ToolPanels
---@field is_scrubbing boolean whether the key is held
---@field has_moved boolean? whether this scrub has left the tick at which it began
---@field held_seconds number how long the key has been held
---@field target_tick number the tick that the scrub has reached, with a fraction
---@field keyframes_only boolean? whether this scrub snaps to keyframes, because a seek was slow
---@field ghost nadir.internal.Ghost?
---@field ghost_key string? identifies the history, tick and edits that the ghost was started from
---@field ghost_error string? the script error that stopped the ghost, if any
local Scrubber = {}
Scrubber.__index = Scrubber

-- The speed of a scrub is a multiple of real time. It starts at 1, and gains this much each second.
local SCRUB_ACCELERATION = 2
local MAX_SCRUB_SPEED = 8
local SLOW_SEEK_TIME = 0.05 -- In seconds. After a slower seek, a scrub snaps to keyframes.
local GHOST_TIME_PER_FRAME = 0.025 -- In seconds. The ghost is simulated over several frames.

local OLD_PATH_COLOR, NEW_PATH_COLOR = "#ff5a4d", "#30ffd0"
local TELEPORT_SPEED = 300 -- In m/s. A faster move is taken for a teleport, and is not drawn.
local MARK_INTERVAL = 0.25 -- The simulated time between the marks on a path, in seconds.
local MARK_SIZE = 0.08 -- Half the width of a mark, in metres.
local MAX_TIMELINE_WIDTH = 560 -- In UI units.

---@param tools nadir.internal.ToolPanels
---@return nadir.internal.Scrubber
function Scrubber.new(tools)
  local fields = { tools = tools, is_scrubbing = false, held_seconds = 0, target_tick = 0 }
  return setmetatable(fields, Scrubber)
end

---@return nadir.internal.History history only call this if the play is known to have one
function Scrubber:history()
  return self.tools.session.play.history --[[@as nadir.internal.History]]
end

---@return boolean whether the play is at an earlier tick than the last one that was recorded
function Scrubber:is_rewound()
  local history = self.tools.session.play.history
  return history ~= nil and history.now < history.last
end

function Scrubber:discard_ghost()
  if self.ghost then
    self.ghost:close()
  end
  self.ghost, self.ghost_key, self.ghost_error = nil, nil, nil
end

---Pauses play and starts a scrub. It starts one tick away, so that the shortest tap moves one tick.
---@param direction integer -1 for back, or 1 for forward
function Scrubber:begin_scrub(direction)
  self.is_scrubbing, self.has_moved = true, false
  self.held_seconds = 0
  self.target_tick = self:history().now + direction
  self.tools.time_control.paused = true
  self.tools.session.repeats_input = false
  self:discard_ghost()
end

---Moves the play through its history for one frame.
---@param direction integer -1 for back, or 1 for forward
---@param seconds number how much longer the key has been held
function Scrubber:scrub(direction, seconds)
  local session, history = self.tools.session, self:history()
  self.held_seconds = self.held_seconds + seconds
  local speed = math.min(1 + SCRUB_ACCELERATION * self.held_seconds, MAX_SCRUB_SPEED)
  local target = self.target_tick + direction * speed * seconds * session.play.world.rate
  self.target_tick = math.min(math.max(target, history:first()), history.seekable)
  local tick = math.floor(self.target_tick + 0.5)
  if self.keyframes_only and tick < history.seekable then
    tick = history.keyframes:last_at(tick).tick
  end
  if tick ~= history.now then
    local start = system.clock()
    session:clear_errors()
    self.has_moved = true
    session.run_error = session.attempt(history.seek, history, tick)
    if system.clock() - start > SLOW_SEEK_TIME then
      self.keyframes_only = true
    end
  end
end

---Ends the scrub, if there is one, and checks the state that it has arrived at. Seeking has also
---restored the code and tuning of the earlier tick, so this applies the newest of both again.
function Scrubber:end_scrub()
  if self.is_scrubbing then
    self.is_scrubbing = false
    self.keyframes_only = false
    local session, history = self.tools.session, self:history()
    if self.has_moved then
      session.run_error = session.attempt(history.return_to, history, history.now)
    end
    if self.tools:can_change_play() then
      session:edit "apply_newest"
    end
  end
end

---Simulates more of the ghost. It starts again if the play has moved or been edited.
function Scrubber:advance_ghost()
  local session, history = self.tools.session, self:history()
  local key = ("%p %d %d"):format(history, history.now, session.edit_count)
  if key ~= self.ghost_key then
    self:discard_ghost()
    self.ghost = Ghost.create(history)
    self.ghost_key = key
  end
  if not self.ghost_error then
    self.ghost_error = session.attempt(self.ghost.advance, self.ghost, GHOST_TIME_PER_FRAME)
  end
end

---Call this once in each frame.
---@param direction integer? -1 or 1 while the user is scrubbing back or forward
---@param seconds number real time since the previous frame
function Scrubber:update(direction, seconds)
  if direction then
    if not self.is_scrubbing then
      self:begin_scrub(direction)
      seconds = 0
    end
    self:scrub(direction, seconds)
    return
  end
  self:end_scrub()
  local tools = self.tools
  if not self:is_rewound() or tools.session.run_error or not tools:can_change_play() then
    self:discard_ghost()
  elseif tools.time_control.paused then
    self:advance_ghost()
  elseif self.ghost then
    self.ghost:close() -- Play has resumed. The ghost stops growing, but its paths are still drawn.
  end
end

---Draws each path as a line, with a small cross at even intervals of time.
---@param draw nadir.Draw
---@param paths nadir.internal.Paths
---@param color nadir.Color
---@param rate number ticks per second
local function draw_paths(draw, paths, color, rate)
  local ticks_per_mark = math.ceil(MARK_INTERVAL * rate)
  for _, path in ipairs(paths) do
    for i = 2, #path do
      if path[i - 1]:distance(path[i]) * rate < TELEPORT_SPEED then
        draw:line(path[i - 1], path[i], color)
      end
      if i % ticks_per_mark == 0 then
        draw:line(path[i] - { 0, MARK_SIZE, 0 }, path[i] + { 0, MARK_SIZE, 0 }, color)
        draw:line(path[i] - { MARK_SIZE, 0, 0 }, path[i] + { MARK_SIZE, 0, 0 }, color)
      end
    end
  end
end

---Draws a bar that spans the history. It is grey up to the present tick, then has the new path's
---colour as far as the ghost has been simulated, and then the old path's colour.
---@param draw nadir.Draw
function Scrubber:draw_timeline(draw)
  local history, screen = self:history(), self.tools.screen
  local first = history:first()
  local scale = panel.scale(screen)
  local padding, size = panel.PADDING * scale, panel.TEXT_SIZE * scale
  local width = math.min(MAX_TIMELINE_WIDTH, screen.width - 2 * (panel.MARGIN * scale + padding))
  local left = (screen.width - width) / 2
  local top = self.tools:usable_bottom() - 92 * scale
  local function width_until(tick)
    return width * (tick - first) / (history.last - first)
  end

  local seconds_back = history:seconds_between(history.now, history.last)
  local seconds_kept = history:seconds_between(first, history.last)
  local caption = ("%.2f s back, of %.0f s"):format(seconds_back, seconds_kept)
  if history.is_over_budget then
    caption = caption .. " (all that a level this heavy can keep)"
  end
  local ghost_tick = self.ghost and self.ghost.tick or 0
  local bar_top, hint =
    top + 27 * scale, "Save or tune: ghost    Enter: same input    F6: take over"
  panel.box(draw, left - padding, top - 8 * scale, width + 2 * padding, 84 * scale)
  panel.text(draw, caption, width, { x = left, y = top, size = size })
  panel.box(draw, left, bar_top, width, padding, OLD_PATH_COLOR)
  panel.box(draw, left, bar_top, width_until(ghost_tick), padding, NEW_PATH_COLOR)
  panel.box(draw, left, bar_top, width_until(history.now), padding, panel.DIM)
  panel.text(draw, hint, width, { x = left, y = top + 45 * scale, size = size, color = panel.DIM })
end

---Draws the timeline and the ghost's paths, if the play has been rewound.
---@param draw nadir.Draw
function Scrubber:draw(draw)
  if not self:is_rewound() then
    return
  end
  self:draw_timeline(draw)
  if self.ghost and self.ghost.world == self.tools.session.play.world then
    local rate = self.tools.session.play.world.rate
    native.set_see_through(draw, true)
    draw_paths(draw, self.ghost.old, OLD_PATH_COLOR, rate)
    draw_paths(draw, self.ghost.new, NEW_PATH_COLOR, rate)
    native.set_see_through(draw, false)
    if self.tools.time_control.paused then
      self.ghost:show_models(system.clock())
    end
  end
end

return Scrubber
