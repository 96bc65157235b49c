-- The usual hover recipes beside the rig: over still ground, a platform, and morphing terrain.

local SETUPS = require "testlab.setups"
local measure = require "testlab.measure"
local nadir = require "nadir"

local vec3 = nadir.vec3

local ROWS = { "still ground", "platform", "terrain" }
local ACROSS, ALONG, PAD = 7, 11, 6 -- m between set-ups, between rows, and across a pad
local AXES = { { "x and z", 1, 1 }, { "x", 1, 0 }, { "z", 0, 1 } }

local level = {
  title = "Test lab",
  camera = { mode = "static", position = { -7, 33, 47 }, pivot = { -7, 0, 1 }, fov_deg = 42 },
  actions = {
    row = "tab",
    reset = "r",
    pause_platform = "p",
    pause_terrain = "t",
    axis = "x",
    platform_speed = { positive = "2", negative = "1" },
    speed = { positive = "4", negative = "3" },
    depth = { positive = "6", negative = "5" },
    scale = { positive = "8", negative = "7" },
    resolution = { positive = "0", negative = "9" },
  },
}

-- Each control's first value, its step, and its limits.
local CONTROLS = {
  platform_speed = { 1, 0.5, 0, 10 }, -- rad/s
  speed = { 3, 1, 0, 20 }, -- m/s
  depth = { 2.1, 0.3, 0, 6 }, -- m
  scale = { 10, 2, 2, 60 }, -- m
  resolution = { 1, 0.5, 0.5, 6 }, -- samples a metre
}

local noise = nadir.perlin(1)

---@param lab table
---@return fun(x: number, z: number): number
local function heights(lab)
  return function(x, z)
    return lab.depth * noise((x + lab.x) / lab.scale, (z + lab.z) / lab.scale)
  end
end

---One shape for all five pads, so that each set-up has the very same ground.
---@param lab table
---@return nadir.Shape
local function terrain(lab)
  local cells = math.floor(PAD * lab.resolution)
  return nadir.heightfield {
    columns = cells + 1,
    rows = cells + 1,
    cell = PAD / cells,
    heights = heights(lab),
  }
end

---@param row integer
---@param column integer
---@return nadir.Vec3
local function place(row, column)
  return vec3((column - 3) * ACROSS + 3, 0, (row - 2) * ALONG)
end

---@param world nadir.World
---@param state table
function level.build(world, state)
  if not state.lab then
    state.lab =
      { row = 3, axis = 1, phase = 0, x = 0, z = 0, pause_platform = false, pause_terrain = false }
    for name, control in pairs(CONTROLS) do
      state.lab[name] = control[1]
    end
  end
  local strip, pad =
    nadir.box(5 * ACROSS, 0.4, PAD), terrain { resolution = 1, depth = 0, scale = 1, x = 0, z = 0 }
  world:body { type = "static", shape = nadir.box(400, 1, 400), position = { 0, -4, 0 } }
  world:body {
    type = "static",
    shape = strip,
    position = place(1, 3) - { 0, 0.2, 0 },
    color = "#8f98a8",
  }
  state.platform = world:body {
    type = "kinematic",
    shape = strip,
    position = place(2, 3) - { 0, 0.2, 0 },
    color = "#f2c230",
  }
  state.pads, state.crafts = {}, { {}, {}, {} }
  for column, setup in ipairs(SETUPS) do
    state.pads[column] =
      world:body { type = "static", shape = pad, position = place(3, column), color = "#7f9c68" }
    for row, name in ipairs(ROWS) do
      state.crafts[row][column] = world:spawn(setup.class, {
        name = setup.name .. " on " .. name,
        position = place(row, column) + { 0, 1.75, 0 },
        color = setup.color,
        settings = setup.settings,
      })
    end
  end
end

---@param lab table
---@param input nadir.Input
local function read_controls(lab, input)
  for name, control in pairs(CONTROLS) do
    if input:pressed(name) then
      lab[name] =
        math.min(math.max(lab[name] + control[2] * input:value(name), control[3]), control[4])
    end
  end
  lab.row = input:pressed "row" and lab.row % #ROWS + 1 or lab.row
  lab.axis = input:pressed "axis" and lab.axis % #AXES + 1 or lab.axis
  lab.pause_platform = lab.pause_platform ~= input:pressed "pause_platform"
  lab.pause_terrain = lab.pause_terrain ~= input:pressed "pause_terrain"
end

---@param state table
---@param dt number
---@param input nadir.Input
function level.step(_, state, dt, input)
  local lab = state.lab
  read_controls(lab, input)
  lab.phase = lab.phase + (lab.pause_platform and 0 or lab.platform_speed * dt)
  local lift = (nadir.quat.axis_angle({ 0, 0, 1 }, lab.phase) * { 1, 0, 0 }).y -- Its sine.
  state.platform:move_to(place(2, 3) + { 0, lift - 0.2, 0 })

  local travel = lab.pause_terrain and 0 or lab.speed * dt
  lab.x, lab.z = lab.x + AXES[lab.axis][2] * travel, lab.z + AXES[lab.axis][3] * travel
  if lab.built == lab.resolution then
    state.pads[1].shape:set_heights(heights(lab))
  else
    local shape = terrain(lab)
    for _, pad in ipairs(state.pads) do
      pad.shape = shape
    end
    lab.built = lab.resolution
  end

  for i = 0, input:pressed "reset" and #ROWS * #SETUPS - 1 or -1 do
    local row, column = i % #ROWS + 1, i // #ROWS + 1
    local craft = state.crafts[row][column]
    craft.position, craft.rotation = place(row, column) + { 0, 3, 0 }, nadir.quat.identity
    craft.velocity, craft.angular_velocity = { 0, 0, 0 }, { 0, 0, 0 }
  end
end

---@param state table
---@param draw nadir.Draw
function level.draw(_, state, draw)
  local lab = state.lab
  draw:text(("Tab: plots of the %s    R: reset"):format(ROWS[lab.row]))
  draw:text(("Platform.  1 2: %g rad/s    P: pause"):format(lab.platform_speed))
  local format = "Terrain.  X: along %s    3 4: %g m/s    5 6: %g m deep    7 8: %g m wide"
  draw:text(format:format(AXES[lab.axis][1], lab.speed, lab.depth, lab.scale))
  draw:text(("9 0: %g samples a metre    T: pause"):format(lab.resolution))
  for column, setup in ipairs(SETUPS) do
    local gap, tilt = measure(state.crafts[lab.row][column].body)
    draw:plot(setup.name, gap, { chart = "Height, m", color = setup.color, min = 0, max = 2 })
    draw:plot(
      setup.name,
      tilt,
      { chart = "Tilt to the ground, °", color = setup.color, min = 0, max = 30 }
    )
  end
end

return level
