-- Draws and drives a Nadir level in LÖVE, and reloads its scripts as they are saved.
--
--     love THIS_FOLDER [LEVEL [SCRIPT_FOLDER]]
--
-- Run it in a project's folder. To edit the shipped classes too, name a copy of Nadir's scripts/.

-- A game would have nadir_ffi/ beside its main.lua. This example has it two folders up.
local above = love.filesystem.getSource() .. "/../../"
package.path = above .. "?.lua;" .. above .. "?/init.lua;" .. package.path
local nadir = require "nadir_ffi"

local SHADER = [[
varying vec3 from_camera;
#ifdef VERTEX
uniform mat4 model, camera;
uniform vec2 zoom;
vec4 position(mat4 unused, vec4 vertex) {
  from_camera = (model * vertex).xyz;
  vec3 seen = from_camera * mat3(camera);
  return vec4(seen.xy * zoom, -seen.z - 0.2, -seen.z); // From 0.1 m to infinity.
}
#else
vec4 effect(vec4 color, Image image, vec2 uv, vec2 pixel) {
  vec3 normal = normalize(cross(dFdx(from_camera), dFdy(from_camera)));
  return vec4(color.rgb * (0.7 + 0.3 * dot(normal, vec3(0.4, 0.8, 0.45))), 1);
}
#endif
]]

---@type nadir_ffi.Play, nadir_ffi.Frame, love.Shader
local play, frame, shader
local meshes = {} -- By shape_id.
local scenery, scenery_id = {}, nil
local status = "W A S D: drive"

---@param arguments string[]
function love.load(arguments)
  io.stdout:setvbuf "line"
  play = nadir.open(arguments[1] or "crates", { script_folder = arguments[2] })
  shader = love.graphics.newShader("#pragma language glsl3\n" .. SHADER)
  love.graphics.setBackgroundColor(0.55, 0.7, 0.9)
end

---@param positive love.KeyConstant
---@param negative love.KeyConstant
---@return number
local function axis(positive, negative)
  return (love.keyboard.isDown(positive) and 1 or 0) - (love.keyboard.isDown(negative) and 1 or 0)
end

---@param dt number
function love.update(dt)
  local reloaded, message = play:reload_if_saved()
  if reloaded or message then
    status = message or "Reloaded"
    print(status)
  end
  play:set_action("throttle", axis("w", "s"))
  play:set_action("steer", axis("d", "a"))
  frame = play:read_frame(dt, play:advance(dt))
  if frame.scenery_id ~= scenery_id then
    scenery, scenery_id, meshes = {}, frame.scenery_id, {}
    for _, body in ipairs(play:bodies()) do
      scenery[#scenery + 1] = body.type == "static" and body or nil
    end
  end
end

---@param bodies nadir_ffi.BodyState[]
local function draw_bodies(bodies)
  for _, body in ipairs(bodies) do
    local id = body.shape_id
    if id then
      meshes[id] = meshes[id]
        or love.graphics.newMesh(
          { { "VertexPosition", "float", 3 } },
          play:triangles(body.body),
          "triangles"
        )
      shader:send("model", "column", nadir.matrix(body, frame.camera.position))
      love.graphics.setColor(body.color)
      love.graphics.draw(meshes[id])
    end
  end
end

function love.draw()
  local zoom = 1 / math.tan(math.rad(frame.camera.fov_deg) / 2)
  love.graphics.push "all"
  love.graphics.setShader(shader)
  love.graphics.setDepthMode("less", true)
  shader:send("camera", "column", nadir.matrix { rotation = frame.camera.rotation })
  shader:send("zoom", { zoom * love.graphics.getHeight() / love.graphics.getWidth(), zoom })
  draw_bodies(scenery)
  draw_bodies(frame.bodies)
  love.graphics.pop()
  local speed = play:query "player and player.velocity:length() * 3.6 or 0"
  love.graphics.print(("%.0f km/h\n%s"):format(speed, status), 10, 10)
end

function love.quit()
  play:close()
end
