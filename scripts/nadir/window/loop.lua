-- The main loop: in real time, with a window or without, or headless at full speed.

local STATUS = require "nadir.app.status"
local host = require "nadir.host"
local native = require "nadir.native"
local output = require "nadir.util.output"
local system = require "nadir.system"

---@class nadir.internal.Loop
---@field session nadir.internal.Session
---@field options nadir.internal.Options
---@field view nadir.internal.View?
---@field desk nadir.internal.Desk? in a window
---@field draw nadir.Draw
---@field left number seconds of play
---@field began number when this frame did
---@field real number seconds since the one before, and the simulated time that goes with those
---@field dt number
---@field owed number ticks
---@field is_closed boolean?
local Loop = {}
Loop.__index = Loop

-- After a stall, or when ticks take longer than they last, play slows down instead of falling ever
-- further behind: a frame never makes up more time than this, in seconds.
local LONGEST_FRAME = 0.25
-- Where nothing waits for the display, frames still come only a little faster than it refreshes.
local USUAL_REFRESH, REFRESH_MARGIN, MINIMISED_RATE = 60, 1.15, 20
local ROUNDING = 1e-6 -- ticks. A tick's time, times the rate, may fall just short of 1.

---@param ok any
---@param failure string?
local function require_ok(ok, failure)
  return ok or error(failure, 0)
end

---@param self nadir.internal.Loop
---@param shown nadir.internal.Shown
local function draw_over(self, shown)
  if self.desk then
    self.desk:draw(self.draw, shown)
  end
  local alert = self.session:alert() or self.desk and self.desk.alert
  if alert then
    native.alert(self.draw, alert)
  end
end

---@param dt number
---@param blend number
---@param rendered any whether to make the picture too
function Loop:frame(dt, blend, rendered)
  local shown = self.session:frame(dt, blend, self.draw)
  if rendered and self.view then
    native.observe(shown.blend, draw_over, self, shown)
    require_ok(self.view:draw(self.session.play.world, shown, self.draw))
  end
end

---@return boolean
function Loop:goes_on()
  local dt = self.session.play.world.dt
  return self.left >= dt / 2 and not host.is_interrupted() and not self.session:is_over()
end

-- A camera that follows smoothly has to have followed, so a picture needs a frame for each tick.
function Loop:run_at_full_speed()
  local session, folder, number = self.session, self.options.frames, 0
  local dt, seconds = session.play.world.dt, self.left
  while self:goes_on() and session:tick() do
    number = number + 1
    self.left = seconds - number * dt
    if self.view then
      self:frame(dt, 1, folder)
    end
    if self.view and folder then
      local made, cause = system.make_folder(folder)
      require_ok(made, ("cannot make the folder %s: %s"):format(folder, cause))
      require_ok(self.view:save(("%s/%06d.png"):format(folder, number)))
    end
  end
end

---Starts a frame: takes in saves and controls, and finds how many ticks it owes.
---@return boolean open
function Loop:begin_frame()
  local session, desk, now = self.session, self.desk, system.clock()
  self.real, self.began = math.min(now - self.began, LONGEST_FRAME), now
  session:watch()
  self.is_closed = desk and not desk:poll(self.real)
  self.dt = desk and desk.pacer:advance(self.real, session.play.world.dt) or self.real
  self.owed = self.owed + self.dt * session.play.world.rate
  return not self.is_closed
end

function Loop:end_frame()
  local desk = self.desk
  local screen = desk and desk.screen or { refresh_rate = 0 }
  local minimised, still = screen.width == 0, desk and desk.pacer.paused or self.session.verdict
  if self.view and not minimised then
    local blend = still and 1 or math.min(math.max(self.owed, 0), 1) -- A paused world would shake.
    self:frame(desk and desk.scrubber.is_moving and self.real or self.dt, blend, desk)
  end
  if desk then
    desk:end_frame()
  end
  local refresh = screen.refresh_rate > 0 and screen.refresh_rate or USUAL_REFRESH
  system.sleep(
    self.began + 1 / (minimised and MINIMISED_RATE or refresh * REFRESH_MARGIN) - system.clock()
  )
end

---Shows frames until it is time for the next tick.
---@return boolean due false if the window has been closed, or at Ctrl-C
function Loop:await_tick()
  self.owed = system.clock() < self.began + LONGEST_FRAME and self.owed or 0
  while self.owed < 1 - ROUNDING do
    self:end_frame()
    if not self:begin_frame() or host.is_interrupted() then
      self.is_closed = true
      return false
    end
  end
  self.owed = self.owed - 1
  return true
end

-- Time passes while an error holds play, so that --seconds still ends the run.
function Loop:run_in_real_time()
  while self:goes_on() and self:await_tick() do
    (self.desk or self.session):tick()
    self.left = self.left - self.session.play.world.dt
  end
end

---@param seconds number
function Loop:run(seconds)
  local session, view, options = self.session, self.view, self.options
  self.left = seconds
  if session.options.live then
    self:run_in_real_time()
  else
    self:run_at_full_speed()
  end
  if view and options.screenshot then
    self:frame(session.play.world.dt, 1, true)
    require_ok(view:save(options.screenshot))
  end
end

function Loop:__close()
  local _ <close> = self.view
end

local loop = {}

---With a view, if the options call for one.
---@param session nadir.internal.Session
---@param options nadir.internal.Options
---@return nadir.internal.Loop? which is to be closed
---@return string? failure
function loop.open(session, options)
  local fields =
    { session = session, options = options, draw = native.new_draw(), owed = 0, dt = 0, real = 0 }
  local self, shaders = setmetatable(fields, Loop), options.shaders or host.shader_folder
  if options.screenshot or options.frames or not options.headless then
    local title, width, height =
      not options.headless and session.title or nil, table.unpack(options.size)
    local view, failure = host.open_view(width, height, title, shaders, options.ui_scale)
    if not view then
      local advice = title and options.command ~= "test" and tostring(failure):find "OpenGL"
      return nil, failure .. (advice and "; --headless runs without one" or "")
    end
    self.view, self.desk =
      view, title and require("nadir.window.tool_panels").new(session, view, options, shaders)
  end
  self.began = system.clock()
  return self
end

---Runs a session to its end, and closes it.
---@param session nadir.internal.Session
---@param options nadir.internal.Options
---@param seconds number
---@return integer status
function loop.run(session, options, seconds)
  host.catch_interrupt()
  local opened <close>, failure = loop.open(session, options)
  local ok = opened ~= nil
  if opened then
    ok, failure = pcall(Loop.run, opened, seconds)
  end
  session:close()
  if not ok then
    output.say("%s", failure)
  end
  return (not ok or session.run_error or session.frame_error or session.lost) and STATUS.FAILED
    or host.is_interrupted() and STATUS.INTERRUPTED
    or STATUS.OK
end

return loop
