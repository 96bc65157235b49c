-- Seeded gradient noise in two dimensions (Perlin, "Improving Noise", 2002), with unit gradients.

local check = require "nadir.check"
local core = require "nadir.core"
local native = require "nadir.native"

local floor = math.floor

local DIRECTIONS = 256 -- A power of two.
local GRADIENT_X, GRADIENT_Z = {}, {}

---The height that the gradient at a lattice point gives at an offset from it.
---@param seed integer
---@param column integer
---@param row integer
---@param x number
---@param z number
---@return number
local function corner(seed, column, row, x, z)
  -- The SplitMix64 finaliser, so that the pattern never repeats.
  local bits = seed + column * 0x9e3779b97f4a7c15 + row * 0xd1342543de82ef95
  bits = (bits ~ bits >> 30) * 0xbf58476d1ce4e5b9
  bits = ((bits ~ bits >> 27) * 0x94d049bb133111eb >> 40 & DIRECTIONS - 1) + 1
  return GRADIENT_X[bits] * x + GRADIENT_Z[bits] * z
end

return native.entry(function(seed)
  seed = seed == nil and native.seed or seed
  if type(seed) ~= "number" or not math.tointeger(seed) then
    check.fail("perlin", "the seed must be a whole number, got %s", tostring(seed))
  end
  seed = math.tointeger(seed) * 0x2545f4914f6cdd1d
  for i = #GRADIENT_X + 1, DIRECTIONS do
    local direction = core.quat.axis_angle({ 0, 1, 0 }, 2 * math.pi * i / DIRECTIONS)
      * core.vec3(1, 0, 0)
    GRADIENT_X[i], GRADIENT_Z[i] = direction.x, direction.z
  end

  return function(x, z)
    local finite = type(x) == "number" and type(z) == "number" and x * x + z * z < 1e30
    if not finite then
      check.fail(
        "perlin",
        "x and z must be finite numbers, got %s and %s",
        tostring(x),
        tostring(z)
      )
    end
    local column, row = floor(x), floor(z)
    x, z = x - column, z - row
    local u, v = x * x * x * (x * (x * 6 - 15) + 10), z * z * z * (z * (z * 6 - 15) + 10)
    local a, b = corner(seed, column, row, x, z), corner(seed, column + 1, row, x - 1, z)
    local c, d =
      corner(seed, column, row + 1, x, z - 1), corner(seed, column + 1, row + 1, x - 1, z - 1)
    a, c = a + (b - a) * u, c + (d - c) * u
    return a + (c - a) * v
  end
end)
