-- nadir.perlin: gradient noise, which is the same on every machine.

local check = require "nadir.util.check"
local core = require "nadir.core"
local native = require "nadir.native"

local DIRECTIONS = {}
for i = 1, 256 do
  DIRECTIONS[i] = core.quat.axis_angle({ 0, 1, 0 }, 2 * math.pi * i / 256) * core.vec3(1, 0, 0)
end

return native.api_function(function(seed)
  seed = seed == nil and native.get_defaults() or seed
  if type(seed) ~= "number" or not math.tointeger(seed) then
    check.fail("perlin", "the seed must be a whole number, got %s", tostring(seed))
  end
  return native.new_perlin(seed, DIRECTIONS)
end)
