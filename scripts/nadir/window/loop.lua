-- The main loop. It runs a session in real time, with or without a window, or headless at full
-- speed.
--
-- In real time the timestep is fixed: each frame adds its elapsed time to an accumulator, each tick
-- takes one tick out of it, and the remainder interpolates the bodies' poses for drawing.

local STATUS = require "nadir.app.status"
local host = require "nadir.host"
local native = require "nadir.native"
local output = require "nadir.util.output"
local system = require "nadir.system"

---@class nadir.internal.Loop
---@field session nadir.internal.Session
---@field options nadir.internal.Options
---@field view nadir.internal.View? the window or off-screen picture, if anything is to be drawn
---@field tools nadir.internal.ToolPanels? the window's tools, if there is a window
---@field speakers nadir.internal.Speakers? if there is a window, and it is not muted
---@field draw nadir.Draw collects the lines and text of each frame
---@field seconds_left number how much simulated time remains until the run ends
---@field frame_start number the clock's time when this frame began
---@field real_dt number real seconds since the previous frame
---@field simulated_dt number `real_dt` after time scales, pausing and single steps are applied
---@field accumulator number simulated time that is due but has not been run yet, in ticks
---@field time_scale number the level's, when the accumulator was last added to
---@field view_warning string? what was wrong with a model's texture in the last frame
---@field is_closed boolean? whether the user has closed the window or pressed Ctrl-C
local Loop = {}
Loop.__index = Loop

-- The most time that one frame catches up on, in seconds. After a stall, or when ticks are slower
-- than real time, play slows down instead of falling further and further behind.
local MAX_FRAME_TIME = 0.25
-- The frame rate is capped at this multiple of the display's refresh rate. The cap is above 1 so
-- that it only takes effect when there is no vertical sync.
local FRAME_CAP_FACTOR = 1.15
local DEFAULT_REFRESH_RATE = 60 -- In Hz, for when the display's rate is unknown.
local MINIMISED_FRAME_RATE = 20 -- In Hz.
-- In ticks. Rounding can leave a tick's duration times the tick rate just short of 1.
local TICK_TOLERANCE = 1e-6

---Like `assert`, but adds no file name or line to the message.
---@param ok any
---@param failure string?
local function require_ok(ok, failure)
  if not ok then
    error(failure, 0)
  end
end

---A paused level's menu runs at full speed, whatever the level's time scale is.
---@param world nadir.World
---@return number
local function time_scale_of(world)
  return world.paused and 1 or world.time_scale
end

---Draws the tools, and any error message, over what the level has drawn.
---@param self nadir.internal.Loop
---@param render_state nadir.internal.RenderState
local function draw_overlay(self, render_state)
  local tools = self.tools
  if tools then
    tools:draw(self.draw, render_state)
  end
  local alert = self.session:alert() or (tools and tools.alert) or self.view_warning
  if alert then
    native.draw_alert(self.draw, alert)
  end
end

---Runs the camera and the level's `draw` for one frame.
---@param dt number seconds since the previous frame
---@param blend number where the frame falls between the last two ticks, from 0 to 1
---@param should_render boolean whether to render the picture as well
function Loop:frame(dt, blend, should_render)
  local tools = self.tools
  if tools then
    local screen = tools.screen
    native.set_draw_screen(self.draw, screen.width, screen.height, tools.pointer:position())
  end
  local render_state = self.session:frame(dt, blend, self.draw)
  if should_render and self.view then
    native.call_read_only(render_state.blend, draw_overlay, self, render_state)
    require_ok(self.view:draw(self.session.play.world, render_state, self.draw))
    local warning = self.view:describe().warning
    if warning and warning ~= self.view_warning then
      output.say("%s", warning)
    end
    self.view_warning = warning
  end
end

---@return boolean whether the run has another tick to take
function Loop:should_continue()
  local dt = self.session.play.world.dt
  return self.seconds_left >= dt / 2 and not host.is_interrupted() and not self.session:is_over()
end

---Takes ticks as fast as possible. If pictures are wanted, the camera runs after every tick, since
---the pose of a smoothed camera depends on all the frames before.
function Loop:run_at_full_speed()
  local session, folder = self.session, self.options.frames
  local wav <close> = self.options.wav and require("nadir.window.wav_writer").open(self.options.wav)
  local total_seconds, ticks = self.seconds_left, 0
  while self:should_continue() and session:tick() do
    ticks = ticks + 1
    self.seconds_left = total_seconds - session.play.time
    if self.view then
      self:frame(session.play.world.dt, 1, folder ~= nil)
    end
    if wav then
      wav:add_tick(session.play, self.view ~= nil)
    end
    if self.view and folder then
      local made, cause = system.make_folder(folder)
      require_ok(made, ("cannot make the folder %s: %s"):format(folder, cause))
      require_ok(self.view:save(("%s/%06d.png"):format(folder, ticks)))
    end
  end
end

---Starts a frame: reloads saved files, reads the controls, and adds the elapsed time to the
---accumulator.
---@return boolean is_open false if the window has been closed
function Loop:begin_frame()
  local session, tools = self.session, self.tools
  local now = system.clock()
  self.real_dt = math.min(now - self.frame_start, MAX_FRAME_TIME)
  self.frame_start = now
  session:poll_files()
  if tools then
    self.is_closed = not tools:poll(self.real_dt)
  end
  local world = session.play.world
  local dt = self.real_dt * time_scale_of(world)
  self.time_scale = time_scale_of(world)
  self.simulated_dt = tools and tools.time_control:advance(dt, world.dt) or dt
  self.accumulator = self.accumulator + self.simulated_dt * world.rate
  return not self.is_closed
end

---Runs one real-time frame at the point between two ticks that the accumulator has reached.
function Loop:interpolated_frame()
  local tools = self.tools
  local blend = math.min(math.max(self.accumulator, 0), 1)
  -- A world that has stopped would appear to shake if the blend kept changing.
  if self.session.scenario_result or (tools and tools.time_control.paused) then
    blend = 1
  end
  -- A rewind pauses play, but the camera must keep following its target.
  local dt = self.simulated_dt
  if tools and tools.scrubber.is_scrubbing then
    dt = self.real_dt
  end
  self:frame(dt, blend, tools ~= nil)
end

---Ends a frame: draws it, and sleeps if it was shorter than the frame rate's cap allows.
function Loop:end_frame()
  local tools = self.tools
  local is_minimised = tools and tools.screen.width == 0
  if self.view and not is_minimised then
    self:interpolated_frame()
  end
  if tools then
    tools:end_frame()
  end
  local frame_rate = DEFAULT_REFRESH_RATE * FRAME_CAP_FACTOR
  if is_minimised then
    frame_rate = MINIMISED_FRAME_RATE
  elseif tools and tools.screen.refresh_rate > 0 then
    frame_rate = tools.screen.refresh_rate * FRAME_CAP_FACTOR
  end
  system.sleep(self.frame_start + 1 / frame_rate - system.clock())
end

---Brings the sound up to date with the last tick, and with any pause or change of speed.
function Loop:play_sound()
  local tools = self.tools
  if tools and self.speakers then
    local is_stopped = tools.time_control.paused or tools.scrubber.is_scrubbing
    self.speakers:update(self.session, is_stopped and 0 or tools.time_control.speed)
  end
end

---Shows frames until the next tick is due.
---@return boolean is_due false if the user has closed the window or pressed Ctrl-C
function Loop:await_tick()
  if system.clock() >= self.frame_start + MAX_FRAME_TIME then
    self.accumulator = 0 -- This frame's ticks have taken too long, so the rest are dropped.
  end
  -- If a tick has lowered the time scale, fewer ticks are due in the rest of this frame.
  local scale = time_scale_of(self.session.play.world)
  if scale < self.time_scale and self.accumulator > 1 then
    self.accumulator, self.time_scale = self.accumulator * scale / self.time_scale, scale
  end
  while self.accumulator < 1 - TICK_TOLERANCE do
    self:end_frame()
    self:play_sound()
    if not self:begin_frame() or host.is_interrupted() then
      self.is_closed = true
      return false
    end
  end
  self:play_sound()
  self.accumulator = self.accumulator - 1
  return true
end

---Takes ticks at the pace of the clock. Time counts down even while an error has stopped play, so
---that --seconds still ends the run.
function Loop:run_in_real_time()
  while self:should_continue() and self:await_tick() do
    if self.tools then
      self.tools:tick()
    else
      self.session:tick()
    end
    self.seconds_left = self.seconds_left - self.session.play.world.dt
  end
end

---Runs the session, and then saves the picture that --screenshot asks for.
---@param seconds number the most simulated time to run for
function Loop:run(seconds)
  local session, view, options = self.session, self.view, self.options
  self.seconds_left = seconds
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

---Closing a loop closes its view and its speakers.
function Loop:__close()
  local _ <close> = self.speakers
  local _ <close> = self.view
end

---Opens a window with its tools or, for a headless run, an off-screen view.
---@return string? failure
function Loop:open_view()
  local options = self.options
  local has_window = not options.headless
  local title = has_window and self.session:title() or nil
  local shader_folder = options.shaders or host.shader_folder
  local width, height = table.unpack(options.size)
  local view, failure = host.open_view(width, height, title, shader_folder, options.ui_scale)
  if not view then
    if has_window and options.command ~= "test" and tostring(failure):find "OpenGL" then
      return failure .. "; --headless runs without one"
    end
    return failure
  end
  self.view = view
  local screen = view:describe()
  native.set_draw_screen(self.draw, screen.width, screen.height)
  if has_window then
    -- The tools are loaded here so that a headless run starts sooner.
    local ToolPanels = require "nadir.window.tool_panels"
    self.tools = ToolPanels.new(self.session, view, options, shader_folder)
    local is_muted = options.mute or (os.getenv "NADIR_MUTE" or "") ~= ""
    self.speakers = not is_muted and require("nadir.window.speakers").new() or nil
  end
end

local loop = {}

---Creates a loop, with a view if the options ask for a window or for pictures.
---@param session nadir.internal.Session
---@param options nadir.internal.Options
---@return nadir.internal.Loop? opened the caller must close it, as with a `<close>` variable
---@return string? failure
function loop.open(session, options)
  local self = setmetatable({
    session = session,
    options = options,
    draw = native.new_draw(),
    accumulator = 0,
    time_scale = 1,
    simulated_dt = 0,
    real_dt = 0,
  }, Loop)
  if options.screenshot or options.frames or not options.headless then
    local failure = self:open_view()
    if failure then
      return nil, failure
    end
  end
  self.frame_start = system.clock()
  return self
end

---Runs a session to its end, and closes it.
---@param session nadir.internal.Session
---@param options nadir.internal.Options
---@param seconds number the most simulated time to run for
---@return integer status the program's exit status
function loop.run(session, options, seconds)
  host.catch_interrupt()
  local opened <close>, failure = loop.open(session, options)
  local ok = opened ~= nil
  if opened then
    ok, failure = pcall(Loop.run, opened, seconds)
    if opened.tools and not opened.tools:finish_export() then
      ok, failure = false, failure or "the scenario is lost"
    end
  end
  session:close()
  if not ok then
    output.say("%s", failure)
    return STATUS.FAILED
  elseif session.run_error or session.frame_error or session.recording_failed then
    return STATUS.FAILED
  end
  return host.is_interrupted() and STATUS.INTERRUPTED or STATUS.OK
end

return loop
