-- The `animated` benchmark: 100 characters run in circles at different speeds, so that each blends
-- two clips, and all are in view. It times what a frame costs Nadir: evaluating the poses, skinning
-- matrices, culling and sorting, but not the graphics driver.
--
-- nadir-bench runs this file as a level.

local host = require "nadir.host"
local nadir = require "nadir"
local native = require "nadir.native"

local new_file = dofile(debug.getinfo(1, "S").source:match "^@(.-)[^/]*$" .. "../api/glb.lua")

local COUNT, FRAMES = 100, 31
local TARGET_MS = 2

local CAMERA = {
  position = nadir.vec3(0, 14, 26),
  rotation = nadir.quat.look { 0, -14, -26 },
  fov_deg = 60,
  blend = 0.5,
}

-- Adds a clip in which every bone has keys for its rotation and its position, 30 to the second.
local function add_clip(file, name, bones, swing)
  local times, rotations, positions, channels = {}, {}, {}, {}
  for key = 0, 30 do
    local half_angle = swing * math.sin(2 * math.pi * key / 30)
    times[key + 1] = key / 30
    table.move({ math.sin(half_angle), 0, 0, math.cos(half_angle) }, 1, 4, 4 * key + 1, rotations)
    table.move({ 0, 0.1, 0.01 * half_angle }, 1, 3, 3 * key + 1, positions)
  end
  local input = file:accessor("SCALAR", times)
  for _, bone in ipairs(bones) do
    table.insert(channels, { bone, "rotation", input, rotations })
    table.insert(channels, { bone, "translation", input, positions })
  end
  file:clip(name, channels)
end

-- Returns a model with as many bones as a humanoid with fingers has, 65, and four primitives.
local function make_large_rig()
  local file, bones, roots = new_file(), {}, {}
  for i = 0, 64 do -- Five chains of thirteen.
    bones[i + 1] =
      file:add("nodes", { name = "bone" .. i, children = i % 13 > 0 and { i - 1 } or nil })
    roots[i // 13 + 1] = i
  end
  local triangle = {
    attributes = {
      POSITION = file:accessor("VEC3", { 0, 0, 0, 1, 0, 0, 0, 1, 0 }),
      JOINTS_0 = file:accessor("VEC4", { 0, 1, 2, 3, 20, 21, 22, 23, 61, 62, 63, 64 }, "B"),
      WEIGHTS_0 = file:accessor("VEC4", { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1 }),
    },
  }
  local mesh = file:add("meshes", { primitives = { triangle, triangle, triangle, triangle } })
  table.insert(
    roots,
    file:add("nodes", { mesh = mesh, skin = file:add("skins", { joints = bones }) })
  )
  for i, name in ipairs { "idle", "walk", "run" } do
    add_clip(file, name, bones, 0.1 * i)
  end
  local unique = os.tmpname()
  local output = assert(io.open(unique .. ".glb", "wb"))
  output:write(file:finish(roots)):close()
  local model = nadir.load_model(unique .. ".glb")
  os.remove(unique .. ".glb")
  os.remove(unique)
  return model
end

-- Prints the figures for one model, and returns whether they meet the target.
local function measure(view, label, model)
  local world, characters = nadir.world(), {}
  world:body { type = "static", shape = nadir.box(200, 1, 200), position = { 0, -0.5, 0 } }
  for i = 0, COUNT - 1 do
    local position = { 3 * (i % 10 - 4.5), 0, 3 * (i // 10 - 4.5) }
    characters[i + 1] = world:character { position = position, visual = model }
    characters[i + 1]:animate { idle = 0, walk = 1.6, run = 6 }
  end
  local draw, times = native.new_draw(), {}
  for frame = 1, FRAMES do
    for i, character in ipairs(characters) do
      local angle, pace = 0.05 * frame + i, 0.3 + 0.6 * i / COUNT
      character:drive { move = { pace * math.cos(angle), 0, pace * math.sin(angle) } }
    end
    world:step()
    assert(view:draw(world, CAMERA, draw))
    times[frame] = 1000 * view:describe().own_seconds
  end
  table.sort(times)
  local time, calls = times[FRAMES // 2 + 1], view:describe().draw_calls
  local format = "  %s: %d draw calls, and %.2f ms of our own a frame; target %g ms: %s"
  print(format:format(label, calls, time, TARGET_MS, time < TARGET_MS and "met" or "MISSED"))
  return time < TARGET_MS
end

return {
  build = function()
    local view <close> = assert(host.open_view(320, 180, nil, host.shader_folder, 1))
    print(("animated, %d characters"):format(COUNT))
    local is_met = measure(view, "the hero", nadir.load_model "characters/hero.glb")
    assert(measure(view, "65 bones", make_large_rig()) and is_met, "the target was missed")
  end,
}
