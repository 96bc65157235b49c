-- Compares a live value with a description of what it must hold. The value may hold more.

local nadir = require "nadir"
local t = require "nadir.test"

local support = {}

-- The core stores most numbers as floats, which have about seven digits.
local FLOAT_PRECISION = 1e-6

-- Describes any value for which `nadir.type` gives this name.
function support.any(kind)
  return function(actual, label)
    t.equal(nadir.type(actual), kind, label)
  end
end

-- A description is a plain value, a check made by `support.any`, or a table of descriptions. A list
-- of three numbers also describes a vec3.
function support.expect(actual, description, label)
  if type(description) == "function" then
    description(actual, label)
  elseif type(description) == "number" and math.abs(description) < math.huge then
    t.near(actual, description, FLOAT_PRECISION * math.max(math.abs(description), 1), label)
  elseif nadir.type(description) == "quat" or nadir.type(actual) == "vec3" and description[3] then
    t.near(actual, description, 10 * FLOAT_PRECISION, label)
  elseif type(description) == "table" and not getmetatable(description) then
    t.ok(type(actual) == "table" or type(actual) == "userdata", label .. " has members")
    for key, member in pairs(description) do
      support.expect(actual[key], member, label .. "." .. key)
    end
  else
    t.equal(actual, description, label)
  end
end

-- Describes an object that has a function under each of these space-separated names.
function support.functions(names)
  local description = {}
  for name in names:gmatch "%S+" do
    description[name] = support.any "function"
  end
  return description
end

return support
