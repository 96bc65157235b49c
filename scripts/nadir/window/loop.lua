-- The main loop: in real time, with a window or without, or headless at full speed.

local STATUS = require "nadir.cli.status"
local host = require "nadir.host"
local native = require "nadir.native"
local output = require "nadir.output"

---@class nadir.internal.Loop
---@field session nadir.internal.Session
---@field options nadir.internal.Options
---@field view nadir.internal.View?
---@field desk nadir.internal.Desk? in a window
---@field draw nadir.Draw
---@field left number seconds of play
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
      local made, cause = host.make_folder(folder)
      require_ok(made, ("cannot make the folder %s: %s"):format(folder, cause))
      require_ok(self.view:save(("%s/%06d.png"):format(folder, number)))
    end
  end
end

---Time passes while an error holds play, so that --seconds still ends the run.
---@param owed number ticks
---@param deadline number
---@return number owed what is left of one
function Loop:take_ticks(owed, deadline)
  while owed >= 1 - ROUNDING and self:goes_on() do
    if self.desk then
      self.desk:tick()
    else
      self.session:tick()
    end
    self.left = self.left - self.session.play.world.dt
    owed = host.clock() < deadline and owed - 1 or 0
  end
  return owed
end

function Loop:run_in_real_time()
  local session, desk, last, owed = self.session, self.desk, host.clock(), 0
  while self:goes_on() do
    local now = host.clock()
    local real = math.min(now - last, LONGEST_FRAME)
    last = now
    session:watch()
    if desk and not desk:poll(real) then
      break
    end
    local dt = desk and desk.pacer:advance(real, session.play.world.dt) or real
    owed = self:take_ticks(owed + dt * session.play.world.rate, now + LONGEST_FRAME)

    local screen = desk and desk.screen or { refresh_rate = 0 }
    local minimised, still = screen.width == 0, desk and desk.pacer.paused
    if self.view and not minimised then
      local blend = still and 1 or math.min(math.max(owed, 0), 1) -- A paused world would shake.
      self:frame(desk and desk.scrubber.is_moving and real or dt, blend, desk)
    end
    if desk then
      desk:end_frame()
    end
    local refresh = screen.refresh_rate > 0 and screen.refresh_rate or USUAL_REFRESH
    host.sleep(now + 1 / (minimised and MINIMISED_RATE or refresh * REFRESH_MARGIN) - host.clock())
  end
end

function Loop:run()
  local session, options = self.session, self.options
  local shaders, view = options.shaders or host.shader_folder, nil
  if options.screenshot or options.frames or not options.headless then
    local title, failure = not options.headless and session.title or nil, nil
    view, failure =
      native.open_view(options.size[1], options.size[2], title, shaders, options.ui_scale)
    local advice = title and failure and failure:find "OpenGL" and "; --headless runs without one"
    require_ok(view, failure and failure .. (advice or ""))
  end
  local _ <close> = view
  self.view = view
  if view and not options.headless then
    self.desk = require("nadir.window.desk").new(session, view, options, shaders)
  end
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

---Runs a session to its end, and closes it.
---@param session nadir.internal.Session
---@param options nadir.internal.Options
---@param seconds number
---@return integer status
return function(session, options, seconds)
  host.catch_interrupt()
  local fields = { session = session, options = options, draw = native.new_draw(), left = seconds }
  local ok, failure = pcall(Loop.run, setmetatable(fields, Loop))
  session:close()
  if not ok then
    output.say("%s", failure)
  end
  return (not ok or session.run_error or session.lost) and STATUS.FAILED
    or host.is_interrupted() and STATUS.INTERRUPTED
    or STATUS.OK
end
