-- The inspector: the user clicks a body to see its state, and can drag the body with the mouse.

local body_identity = require "nadir.replay.body_identity"
local component_kinds = require "nadir.sim.component_kinds"
local core = require "nadir.core"
local debug_views = require "nadir.window.debug_views"
local native = require "nadir.native"
local panel = require "nadir.window.panel"
local recorded_commands = require "nadir.replay.recorded_commands"
local vehicle = require "nadir.sim.vehicle"

---Where the mouse has taken hold of a body.
---@class nadir.internal.Grab
---@field depth number how far the clicked point is in front of the camera, which a drag keeps
---@field offset nadir.Vec3 from the clicked point to the body's origin
---@field has_moved boolean? whether the cursor has moved since the click, which makes it a drag

---@class nadir.internal.Inspector
---@field tools nadir.internal.ToolPanels
---@field body nadir.Body? the body that was last clicked. Read it through `selected_body`
---@field viewport integer? in a split screen, the viewport that was last clicked
---@field grab nadir.internal.Grab? nil unless the mouse button is still held
local Inspector = {}
Inspector.__index = Inspector

local MAX_PICK_DISTANCE = 4000 -- In metres.
-- In metres. A smaller move is skipped, so that a still cursor adds no command in each frame.
local MIN_PLACE_DISTANCE = 1e-4
local COLUMN_WIDTHS = { 130, 250 }
local WHOLE_SCREEN = { x = 0, y = 0, width = 1, height = 1 }

---@param tools nadir.internal.ToolPanels
---@return nadir.internal.Inspector
function Inspector.new(tools)
  return setmetatable({ tools = tools }, Inspector)
end

---@return nadir.Body? body nil if none is selected, or it was destroyed, or the level has changed
function Inspector:selected_body()
  local body = self.body
  if body and body.valid and body.world == self.tools.session.play.world then
    return body
  end
  return nil
end

---The ray from the camera through the cursor.
---@return nadir.Vec3 origin
---@return nadir.Vec3 direction not normalised: it reaches 1 m in front of the camera
function Inspector:pointer_ray()
  local tools = self.tools
  local render_state, screen = tools.session.render_state, tools.screen
  local viewport = not tools.free_camera and (render_state.viewports or {})[self.viewport]
  local camera, part = tools.free_camera or viewport or render_state, viewport or WHOLE_SCREEN
  -- The size of one UI unit on a plane 1 m in front of the camera, in metres.
  local scale = 2
    * math.tan(math.rad(camera.fov_deg) / 2)
    / math.max(part.height * screen.height, 1)
  local x = tools.pointer.x - (part.x + part.width / 2) * screen.width
  local y = (part.y + part.height / 2) * screen.height - tools.pointer.y
  return camera.position, camera.rotation * core.vec3(x * scale, y * scale, -1)
end

---Selects and grabs the nearest visible body under the cursor, or clears the selection.
function Inspector:select_at_pointer()
  local tools, world = self.tools, self.tools.session.play.world
  local x, y = tools.pointer.x / tools.screen.width, tools.pointer.y / tools.screen.height
  -- Viewports go in reading order, so the last one that starts before the cursor holds it.
  for number, viewport in ipairs(tools.session.render_state.viewports or {}) do
    self.viewport = x >= viewport.x and y >= viewport.y and number or self.viewport
  end
  local origin, direction = self:pointer_ray()
  self.body, self.grab = nil, nil
  for _, hit in ipairs(world:raycast_all(origin, direction, MAX_PICK_DISTANCE)) do
    if hit.body.visible then
      self.body = hit.body
      self.grab =
        { depth = hit.distance / direction:length(), offset = hit.body.position - hit.point }
      break
    end
  end
end

---Moves the grabbed body to follow the cursor, with a command that is recorded.
---@param command_kind "drag"|"place" "drag" pulls the body for one tick, and "place" teleports it
function Inspector:move_body(command_kind)
  local body, grab, session = self:selected_body(), self.grab, self.tools.session
  if not (body and grab and grab.has_moved) then
    return
  elseif body.type == "static" or not self.tools:can_change_play() then
    return
  end
  local origin, direction = self:pointer_ray()
  local target = origin + direction * grab.depth + grab.offset
  if command_kind == "place" and target:distance(body.position) < MIN_PLACE_DISTANCE then
    return
  end
  local command = { command_kind, body_identity.identify(session.play, body), target:unpack() }
  pcall(recorded_commands.perform, session.play, command) -- A move that is refused does nothing.
  session.edit_count = session.edit_count + 1
end

---@param vector nadir.Vec3
---@return string
local function format_vector(vector)
  return (("%.2f   %.2f   %.2f"):format(vector:unpack()):gsub("%-0%.00", "0.00"))
end

---@param body nadir.Body
---@return string[][] rows for the inspector's table
local function describe(body)
  local owner = native.owner_of(body)
  local type_text = body.type
  if body.type == "dynamic" then
    type_text = type_text .. (body.awake and ", awake" or ", asleep")
  end
  local rows = {
    { tostring(owner or body) },
    { "type", type_text },
    { "shape, layer", body.shape.kind .. ", " .. body.layer },
    { "position", format_vector((native.type(owner) == "character" and owner or body).position) },
    { "velocity", format_vector(body.velocity) },
    { "speed", ("%.2f m/s"):format(body.velocity:length()) },
    { "spin", format_vector(body.angular_velocity) },
    { "gravity", format_vector(body.gravity) },
    { "mass, friction", ("%.4g kg, %.3g"):format(body.mass, body.friction) },
    { "contact points", tostring(#body:contacts()) },
  }
  if native.type(owner) == "character" then
    table.insert(rows, { "ground", tostring(owner.ground or "none") })
  elseif native.type(owner) == "vehicle" then
    table.insert(rows, { "ground", tostring(vehicle.ground_under(owner) or "none") })
  end
  for _, kind in ipairs(component_kinds) do
    local count, list = 0, kind.field and kind.list and body.world[kind.list](body.world)
    for _, component in ipairs(list or {}) do
      count = count + (component.body == body and 1 or 0)
    end
    rows[#rows + 1] = count > 0 and { kind.list, tostring(count) } or nil
  end
  return rows
end

---Outlines the selected body, if there is one, and draws a table of its state.
---@param draw nadir.Draw
function Inspector:draw(draw)
  local body = self:selected_body()
  if body then
    debug_views.outline(draw, body, panel.BRIGHT)
    panel.corner_table(draw, "left", self.tools:usable_bottom(), COLUMN_WIDTHS, describe(body))
  end
end

return Inspector
