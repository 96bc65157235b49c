-- Clicking on a body to see its state, and dragging it.

local core = require "nadir.core"
local debug_views = require "nadir.window.debug_views"
local native = require "nadir.native"
local panel = require "nadir.window.panel"
local recorded_commands = require "nadir.replay.recorded_commands"

---@class nadir.internal.Grip
---@field depth number along the camera's sight
---@field offset nadir.Vec3 from the point that was clicked to the body's origin
---@field moved boolean? whether the pointer has since

---@class nadir.internal.Inspector
---@field desk nadir.internal.Desk
---@field body nadir.Body?
---@field grip nadir.internal.Grip?
local Inspector = {}
Inspector.__index = Inspector

local RANGE, WIDTHS = 4000, { 130, 250 }

---@param desk nadir.internal.Desk
---@return nadir.internal.Inspector
function Inspector.new(desk)
  return setmetatable({ desk = desk }, Inspector)
end

---@return nadir.Body?
function Inspector:subject()
  local body = self.body
  return body and body.valid and body.world == self.desk.session.play.world and body or nil
end

---@return nadir.Vec3 eye
---@return nadir.Vec3 sight through the pointer, as far as a depth of 1
function Inspector:ray()
  local desk = self.desk
  local camera, screen = desk.free_camera or desk.session.shown, desk.screen
  local scale = 2 * math.tan(math.rad(camera.fov_deg) / 2) / math.max(screen.height, 1)
  local x, y = desk.pointer_x - screen.width / 2, screen.height / 2 - desk.pointer_y
  return camera.position, camera.rotation * core.vec3(x * scale, y * scale, -1)
end

function Inspector:press()
  local eye, sight = self:ray()
  self.body, self.grip = nil, nil
  for _, hit in ipairs(self.desk.session.play.world:raycast_all(eye, sight, RANGE)) do
    if hit.body.visible then
      self.body = hit.body
      self.grip = { depth = hit.distance / sight:length(), offset = hit.body.position - hit.point }
      break
    end
  end
end

---@param kind "drag"|"place"
function Inspector:pull(kind)
  local body, grip, session = self:subject(), self.grip, self.desk.session
  if not (body and grip and grip.moved) or body.type == "static" or not self.desk:may_act() then
    return
  end
  local eye, sight = self:ray()
  local target = eye + sight * grip.depth + grip.offset
  if kind == "place" and target:distance(body.position) < 1e-4 then
    return
  end
  pcall(
    recorded_commands.perform,
    session.play,
    { kind, recorded_commands.identify(session.play, body), target:unpack() }
  )
  session.changes = session.changes + 1
end

---@param vector nadir.Vec3
---@return string
local function show(vector)
  return ("%.2f   %.2f   %.2f"):format(vector:unpack())
end

---@param body nadir.Body
---@return string[][]
local function describe(body)
  local owner = native.owner_of(body)
  local activity = body.type ~= "dynamic" and "" or body.awake and ", awake" or ", asleep"
  local rows = {
    { tostring(owner or body) },
    { "type", body.type .. activity },
    { "shape, layer", body.shape.kind .. ", " .. body.layer },
    { "position", show((owner or body).position) },
    { "velocity", show(body.velocity) },
    { "speed", ("%.2f m/s"):format(body.velocity:length()) },
    { "spin", show(body.angular_velocity) },
    { "gravity", show(body.gravity) },
    { "mass, friction", ("%.4g kg, %.3g"):format(body.mass, body.friction) },
    { "contact points", tostring(#body:contacts()) },
  }
  local walker = native.type(owner) == "vehicle" and rawget(owner, "hover") or owner
  if type(walker) == "userdata" and walker.valid then
    rows[#rows + 1] = { "ground", tostring(walker.ground or "none") }
  end
  return rows
end

---@param draw nadir.Draw
function Inspector:draw(draw)
  local body = self:subject()
  if body then
    local rows = describe(body)
    debug_views.outline(draw, body, panel.BRIGHT)
    panel.table(draw, panel.MARGIN, panel.top_over(self.desk:floor(), rows), WIDTHS, rows)
  end
end

return Inspector
