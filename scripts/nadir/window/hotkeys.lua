-- What each of the window's own keys does, unless the level has bound it.

local Export = require "nadir.window.scenario_export"
local Pacer = require "nadir.window.time_control"
local level = require "nadir.level.level"
local picker = require "nadir.window.picker"

---@type table<string, fun(desk: nadir.internal.Desk)>
local keys = {}

---@param desk nadir.internal.Desk
---@param source string|table|nil
local function start(desk, source)
  if source and desk:may_act() and desk.session:start(source) then
    desk.scrubber:drop_ghost()
    desk.scrubber.is_moving, desk.free_camera = false, nil
    desk.pacer = source == picker and Pacer.new() or desk.pacer
    desk.view:set_title(desk.session.title)
    collectgarbage() -- The old world has memory and threads that Lua does not count.
  end
end

---It is no key's, but is asked in each frame.
function keys.follow_picker(desk)
  local play = desk.session.play
  local chosen = play.source == picker and play.state.chosen
  if chosen then
    play.state.chosen = nil
    start(desk, (level.find_named(chosen)))
  end
end

function keys.f1(desk)
  desk.shows.help = not desk.shows.help
end

function keys.f2(desk)
  desk.shows.sliders = not desk.shows.sliders
end

function keys.f3(desk)
  desk:toggle_profile()
end

function keys.f4(desk)
  start(desk, picker)
end

function keys.f5(desk)
  start(desk, desk.session.play.source)
end

function keys.f6(desk)
  desk.pacer:toggle_pause()
  desk.session.following = nil
end

function keys.f7(desk)
  desk.pacer:step()
  desk.session.following = desk.scrubber:is_rewound()
end

function keys.f8(desk)
  desk.pacer:slow_down()
end

function keys.f9(desk)
  desk:toggle_free_camera()
end

function keys.f10(desk)
  local session = desk.session
  if not (session.play.history and session.play.history.recorder) then
    desk:tell "only a level that is being played can be saved as a scenario"
  elseif not desk.export then
    local failure, export = session.attempt(Export.new, session.play)
    desk.export = export
    if failure then
      desk:tell "no scenario was saved"
    end
  end
end

function keys.f11(desk)
  desk.view:toggle_full_screen()
end

function keys.f12(desk)
  desk.wants_screenshot = true
end

function keys.grave(desk)
  desk.shows.console = not desk.shows.console
  desk:release_keys()
end

return keys
