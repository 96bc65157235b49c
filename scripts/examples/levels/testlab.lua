-- Compares Nadir's hover rig with four common ways to hover, over still ground, a moving platform
-- and morphing terrain. Play it with `nadir run testlab`. The five set-ups are in testlab/.

local SETUPS = require "testlab.setups"
local measure = require "testlab.measure"
local nadir = require "nadir"

local vec3 = nadir.vec3

local ROWS = { "still ground", "platform", "terrain" }
local COLUMN_SPACING = 7 -- m between set-ups
local ROW_SPACING = 11 -- m between the kinds of ground
local PAD_SIZE = 6 -- m: the width of each square of terrain
-- The directions in which the terrain can scroll: a label, and the factors for x and z.
local AXES = { { "x and z", 1, 1 }, { "x", 1, 0 }, { "z", 0, 1 } }

local level = {
  title = "Test lab",
  camera = { mode = "static", position = { 3, 30, 45 }, pivot = { 3, 0, 3 }, fov_deg = 40 },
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

-- The values in `state.lab` that the actions of the same names adjust.
local CONTROLS = {
  platform_speed = { start = 1, step = 0.5, min = 0, max = 10 }, -- rad/s of the platform's sine
  speed = { start = 3, step = 1, min = 0, max = 20 }, -- m/s at which the terrain scrolls
  depth = { start = 2.1, step = 0.3, min = 0, max = 6 }, -- m: scales the hills' height
  scale = { start = 10, step = 2, min = 2, max = 60 }, -- m: scales the hills' width
  resolution = { start = 1, step = 0.5, min = 0.5, max = 6 }, -- height samples per metre
}

local noise = nadir.perlin(1)

---Returns the terrain's height function, scrolled by `lab.x` and `lab.z`.
---@param lab table
---@return fun(x: number, z: number): number
local function heights(lab)
  return function(x, z)
    return lab.depth * noise((x + lab.x) / lab.scale, (z + lab.z) / lab.scale)
  end
end

---Returns the heightfield that all five pads share, so that each set-up has identical ground.
---@param lab table
---@return nadir.Shape
local function terrain(lab)
  local cells = math.floor(PAD_SIZE * lab.resolution)
  return nadir.heightfield {
    columns = cells + 1,
    rows = cells + 1,
    cell = PAD_SIZE / cells,
    heights = heights(lab),
  }
end

---Returns the point on the ground under one hull. A row is a kind of ground, and a column a set-up.
---@param row integer
---@param column integer
---@return nadir.Vec3
local function cell_position(row, column)
  return vec3((column - 3) * COLUMN_SPACING + 3, 0, (row - 2) * ROW_SPACING)
end

---@param world nadir.World
---@param state table
function level.build(world, state)
  if not state.lab then
    state.lab =
      { row = 3, axis = 1, phase = 0, x = 0, z = 0, pause_platform = false, pause_terrain = false }
    for name, control in pairs(CONTROLS) do
      state.lab[name] = control.start
    end
  end
  local strip, pad =
    nadir.box(5 * COLUMN_SPACING, 0.4, PAD_SIZE),
    terrain { resolution = 1, depth = 0, scale = 1, x = 0, z = 0 }
  world:body { type = "static", shape = nadir.box(400, 1, 400), position = { 0, -4, 0 } }
  world:body {
    type = "static",
    shape = strip,
    position = cell_position(1, 3) - { 0, 0.2, 0 },
    color = "#8f98a8",
  }
  state.platform = world:body {
    type = "kinematic",
    shape = strip,
    position = cell_position(2, 3) - { 0, 0.2, 0 },
    color = "#f2c230",
  }
  state.pads, state.crafts = {}, { {}, {}, {} }
  for column, setup in ipairs(SETUPS) do
    state.pads[column] = world:body {
      type = "static",
      shape = pad,
      position = cell_position(3, column),
      color = "#7f9c68",
    }
    for row, name in ipairs(ROWS) do
      state.crafts[row][column] = world:spawn(setup.class, {
        name = setup.name .. " on " .. name,
        position = cell_position(row, column) + { 0, 1.75, 0 },
        color = setup.color,
        settings = setup.settings,
      })
    end
  end
end

---Applies the player's key presses to the lab's settings.
---@param lab table
---@param input nadir.Input
local function read_controls(lab, input)
  for name, control in pairs(CONTROLS) do
    if input:pressed(name) then
      lab[name] =
        math.min(math.max(lab[name] + control.step * input:value(name), control.min), control.max)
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
  -- This is sin(phase). Unlike math.sin, a rotation gives the same bits on every system.
  local lift = (nadir.quat.axis_angle({ 0, 0, 1 }, lab.phase) * { 1, 0, 0 }).y
  state.platform:move_to(cell_position(2, 3) + { 0, lift - 0.2, 0 })

  local travel = lab.pause_terrain and 0 or lab.speed * dt
  lab.x, lab.z = lab.x + AXES[lab.axis][2] * travel, lab.z + AXES[lab.axis][3] * travel
  -- A heightfield can morph, but a new resolution needs a new shape. `built` is the one in use.
  if lab.built == lab.resolution then
    state.pads[1].shape:set_heights(heights(lab))
  else
    local shape = terrain(lab)
    for _, pad in ipairs(state.pads) do
      pad.shape = shape
    end
    lab.built = lab.resolution
  end

  if input:pressed "reset" then
    for column = 1, #SETUPS do
      for row = 1, #ROWS do
        local craft = state.crafts[row][column]
        craft.position, craft.rotation =
          cell_position(row, column) + { 0, 3, 0 }, nadir.quat.identity
        craft.velocity, craft.angular_velocity = { 0, 0, 0 }, { 0, 0, 0 }
      end
    end
  end
end

---@param state table
---@param draw nadir.Draw
function level.draw(_, state, draw)
  local lab = state.lab
  draw:text(("Tab: plots of the %s    R: reset"):format(ROWS[lab.row]))
  draw:text(("Platform    P: pause    1 2: %g rad/s"):format(lab.platform_speed))
  draw:text(
    ("Terrain    T: pause    X: along %s    3 4: %g m/s"):format(AXES[lab.axis][1], lab.speed)
  )
  local format = "5 6: %g m deep    7 8: %g m wide    9 0: %g samples a metre"
  draw:text(format:format(lab.depth, lab.scale, lab.resolution))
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
