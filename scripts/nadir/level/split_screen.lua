-- Divides the screen among a level's players, and keeps a camera and a draw object for each.

local CameraBlend = require "nadir.camera.camera_blend"
local actions = require "nadir.input.actions"
local camera = require "nadir.camera.camera"
local check = require "nadir.util.check"
local native = require "nadir.native"

local split_screen = {}

local LAYOUTS = { "rows", "columns" }
local DIVIDER_WIDTH, DIVIDER_COLOR = 2, "#000000" -- The width is in UI units.

---By player 1's, which a change of level replaces: the cameras of all the players.
---@type table<nadir.internal.CameraBlend, nadir.internal.CameraBlend[]>
local blends = setmetatable({}, { __mode = "k" })
---By the whole screen's: the draw object of each viewport.
---@type table<nadir.Draw, nadir.Draw[]>
local draws = setmetatable({}, { __mode = "k" })

---@param play nadir.internal.Play
---@return any[]? targets what each player's camera follows; nil unless the level splits the screen
function split_screen.targets(play)
  local layout, players = play.level.script.split_screen, play.state.players
  if not (layout == true or type(layout) == "string") or players == nil then
    return nil
  elseif layout ~= true and layout ~= LAYOUTS[1] and layout ~= LAYOUTS[2] then
    check.fail("split_screen", "%s", native.unknown_name_message("layout", layout, LAYOUTS))
  end
  check.type("split_screen", "state.players", players, "table")
  if #check.list("split_screen", "state.players", players) > actions.MOST_PLAYERS then
    check.fail("split_screen", "state.players can have at most 4 players, got %d", #players)
  end
  return players[1] ~= nil and players or nil
end

---@param play nadir.internal.Play
---@param number integer
---@return nadir.internal.CameraBlend
function split_screen.camera_of(play, number)
  local all = blends[play.camera_blend] or { play.camera_blend }
  blends[play.camera_blend] = all
  all[number] = all[number] or CameraBlend.new(camera.new(play.world))
  return all[number]
end

---Two players have a half each, and three have all but the last quarter.
---@param layout boolean|string the level's `split_screen`
---@param number integer
---@param count integer how many players there are, from 2 to 4
---@return table viewport with only its rectangle
function split_screen.rectangle(layout, number, count)
  local columns = (count > 2 or layout == "columns") and 2 or 1
  local rows = (count + columns - 1) // columns
  local row, column = (number - 1) // columns, (number - 1) % columns
  return { x = column / columns, y = row / rows, width = 1 / columns, height = 1 / rows }
end

---Gives each viewport an empty draw object of its own size, and draws the lines between them.
---@param screen nadir.Draw
---@param viewports nadir.internal.Viewport[]
function split_screen.begin_drawing(screen, viewports)
  local own, width, height = draws[screen] or {}, screen.width, screen.height
  local pointer_x, pointer_y = screen:pointer()
  draws[screen] = own
  for number, viewport in ipairs(viewports) do
    local x = pointer_x and pointer_x - viewport.x * width
    local y = pointer_y and pointer_y - viewport.y * height
    own[number] = own[number] or native.new_draw()
    viewport.draw = own[number]
    native.clear_draw(own[number])
    native.set_draw_screen(
      own[number],
      viewport.width * width,
      viewport.height * height,
      x,
      y,
      number
    )
  end
  if viewports[1].width < 1 then
    screen:rect { anchor = "center", width = DIVIDER_WIDTH, color = DIVIDER_COLOR }
  end
  if viewports[1].height < 1 then
    screen:rect { anchor = "center", height = DIVIDER_WIDTH, color = DIVIDER_COLOR }
  end
end

return split_screen
