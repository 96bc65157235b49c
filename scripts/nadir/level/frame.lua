-- One frame of a play: its camera, and its level's `draw`. Neither can change the world.

local check = require "nadir.util.check"
local drop_shadow = require "nadir.draw.drop_shadow"
local enter = require "nadir.level.enter"
local input = require "nadir.input.input"
local native = require "nadir.native"
local plots = require "nadir.draw.plots"
local trails = require "nadir.draw.trails"
local vehicle_cameras = require "nadir.camera.vehicle_cameras"

local CAN_BE_DESTROYED = { body = true, vehicle = true, character = true }

---@param play nadir.internal.Play
---@param dt number
local function update_camera(play, dt)
  local target = play.state.player
  if target and type(target) ~= "table" and type(target) ~= "userdata" then
    check.fail("state.player", "must be a body, a vehicle or a character, got a %s", type(target))
  end
  local is_destroyed = CAN_BE_DESTROYED[native.type(target)] and not target.valid
  local setup = not play.level.script.camera and vehicle_cameras.of(target) or play.level.camera
  play.camera_blend:update(setup, not is_destroyed and target or nil, dt, play.input)
  input.set_view(play.input, play.camera.rotation:unpack())
end

---@param play nadir.internal.Play
---@param dt number
---@param draw nadir.Draw?
local function run_frame(play, dt, draw)
  update_camera(play, dt)
  play.shadow = draw and drop_shadow(play.world, play.state.player)
  if draw and play.level.script.draw then
    plots.begin(draw, play.world.time)
    trails.begin(draw, play.world.time)
    play.level.script.draw(play.world, play.state, draw)
    plots.finish(draw)
  end
  input.finish(play.input, true)
end

---@param play nadir.internal.Play
---@param dt number seconds since the last frame
---@param blend number where the frame falls between the last two ticks, from 0 to 1
---@param draw nadir.Draw? with none, only the camera runs
return function(play, dt, blend, draw)
  blend = play.world.paused and 1 or blend -- A still world would shake if the blend changed.
  native.call_read_only(blend, enter, play, run_frame, dt, draw)
end
