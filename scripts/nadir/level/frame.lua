-- One frame of a play: its cameras, and its level's `draw`. Neither can change the world.

local check = require "nadir.util.check"
local drop_shadow = require "nadir.draw.drop_shadow"
local enter = require "nadir.level.enter"
local input = require "nadir.input.input"
local native = require "nadir.native"
local plots = require "nadir.draw.plots"
local split_screen = require "nadir.level.split_screen"
local state_guard = require "nadir.draw.state_guard"
local trails = require "nadir.draw.trails"
local vehicle_cameras = require "nadir.camera.vehicle_cameras"

local CAN_BE_DESTROYED = { body = true, vehicle = true, character = true }

local STATE_CHANGED = "%s:%d: draw: it read the screen's size or the pointer, and changed '%s' "
  .. "in the state, which would not replay. In step, use input:screen() or input:pointer()"

---@param play nadir.internal.Play
---@param number integer the player's
---@param target any
---@param name string what an error calls the target
---@param dt number
---@return nadir.Camera
local function update_camera(play, number, target, name, dt)
  if target and type(target) ~= "table" and type(target) ~= "userdata" then
    check.fail(name, "must be a body, a vehicle or a character, got a %s", type(target))
  end
  local is_destroyed = CAN_BE_DESTROYED[native.type(target)] and not target.valid
  local setup = not play.level.script.camera and vehicle_cameras.of(target) or play.level.camera
  local blend, own_input = split_screen.camera_of(play, number), input.player(play.input, number)
  blend:update(setup, not is_destroyed and target or nil, dt, own_input)
  input.set_view(own_input, blend.output.rotation:unpack())
  return blend.output
end

---Runs the camera of each player who has one. The others see by player 1's.
---@param play nadir.internal.Play
---@param targets any[]?
---@param dt number
local function update_cameras(play, targets, dt)
  local cameras = {}
  for number, target in ipairs(targets or { play.state.player or false }) do
    local name = targets and ("state.players[%d]"):format(number) or "state.player"
    cameras[number] = update_camera(play, number, target, name, dt)
  end
  for number = #cameras + 1, #play.cameras do
    input.adopt_view(input.player(play.input, number), nil)
  end
  play.cameras = cameras
end

---@param camera nadir.Camera
---@param target any
---@return nadir.Body? body the target's, if that is a character and the camera is inside it
local function viewer_of(camera, target)
  if native.type(target) ~= "character" or not target.valid then
    return nil
  end
  local body = target.body
  local x, y, z = body:to_local(camera.position):unpack()
  local low, high = body.shape.min, body.shape.max
  -- The eyes lag behind a crouch or a step, so they can be a little above the capsule.
  local is_inside = x * x + z * z < high.x * high.x and y > low.y and y < 2 * high.y - low.y
  return is_inside and body or nil
end

---Calls one of the level's draw functions, if it has that one.
---@param play nadir.internal.Play
---@param fn function?
---@param draw nadir.Draw
local function call_draw(play, fn, draw)
  if not fn then
    return
  end
  local before = state_guard.copy(play.state)
  native.take_screen_reads(draw)
  fn(play.world, play.state, draw)
  local changed = native.take_screen_reads(draw) and state_guard.restore(before)
  if changed then
    local source = debug.getinfo(fn, "S")
    error(STATE_CHANGED:format(source.short_src, source.linedefined, tostring(changed)), 0)
  end
end

---Calls one or two of the level's draw functions, and then draws the plots that they have added.
---@param play nadir.internal.Play
---@param draw nadir.Draw
---@param first function?
---@param second function?
local function fill(play, draw, first, second)
  if first or second then
    plots.begin(draw, play.world.time)
    trails.begin(draw, play.world.time)
    call_draw(play, first, draw)
    call_draw(play, second, draw)
    plots.finish(draw)
  end
end

---@param play nadir.internal.Play
---@param targets any[] two or more
---@return nadir.internal.Viewport[]
local function make_viewports(play, targets)
  local viewports = {}
  for number, target in ipairs(targets) do
    local camera = play.cameras[number]
    local viewport = split_screen.rectangle(play.level.script.split_screen, number, #targets)
    viewport.position, viewport.rotation = camera.position, camera.rotation
    viewport.fov_deg, viewport.viewer = camera.fov_deg, viewer_of(camera, target)
    viewport.shadow, viewports[number] = drop_shadow(play.world, target), viewport
  end
  return viewports
end

---@param play nadir.internal.Play
---@param targets any[]?
---@param draw nadir.Draw
local function draw_level(play, targets, draw)
  local script, target = play.level.script, play.state.player
  local draw_screen = script.split_screen and script.draw_screen or nil
  if targets then
    target = targets[1]
  end
  play.shadow, play.viewer = drop_shadow(play.world, target), viewer_of(play.camera, target)
  play.viewports = targets and #targets > 1 and make_viewports(play, targets) or nil
  if play.viewports then
    split_screen.begin_drawing(draw, play.viewports)
    for _, viewport in ipairs(play.viewports) do
      fill(play, viewport.draw, script.draw)
    end
    fill(play, draw, draw_screen)
  else
    fill(play, draw, script.draw, draw_screen)
  end
end

---@param play nadir.internal.Play
---@param dt number
---@param draw nadir.Draw?
local function run_frame(play, dt, draw)
  local targets = split_screen.targets(play)
  update_cameras(play, targets, dt)
  if draw then
    draw_level(play, targets, draw)
  end
  input.finish(play.input, true)
end

---@param play nadir.internal.Play
---@param dt number seconds since the last frame
---@param blend number where the frame falls between the last two ticks, from 0 to 1
---@param draw nadir.Draw? with none, only the cameras run
return function(play, dt, blend, draw)
  blend = play.world.paused and 1 or blend -- A still world would shake if the blend changed.
  native.call_read_only(blend, enter, play, run_frame, dt, draw)
end
