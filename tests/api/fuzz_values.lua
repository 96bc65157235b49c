-- Generates random values, valid or mutated, for a type from type_definitions.lua, and decides
-- whether a value matches such a type.

local nadir = require "nadir"
local types = require "type_definitions"

local Values = {}
Values.__index = Values

local NAN, HUGE = 0 / 0, math.huge
-- stylua: ignore
local EDGE_NUMBERS = {
  NAN, HUGE, -HUGE, 0, -0.0, -1, 1e-320, 1e-40, 1e-20, 1e-9, 1e-3, 0.999999, 1e3, -1e3, 1e4, 1e6,
  -1e6, 1e9, -1e9, 1e15, 1e30, -1e30, 3e38, 1e39, 1e200, 1.7e308, -1.7e308, 1 << 31, 1 << 32,
  math.maxinteger, math.mininteger,
}
local EDGE_STRINGS = { "", "1", "%s%n%", "force\0", "x\0y", "\xff\xfe", ("long"):rep(300), "#12" }

-- Valid values, by the name of a parameter or field, where a random value of the right type would
-- almost never be accepted.
local HINTS = {
  target = { {} },
  path = { "wedge.obj", "sound_effects/jump.wav" },
  clip = { "run", "jump" },
  node = { "head", "left_shin" },
  color = { "#ff8800" },
  lock_position = { "xz" },
  lock_rotation = { "y" },
  control = { "space" },
  action = { "jump" },
  line = { "help" },
  layer = { "ground", "default", "debris" },
  columns = { 2 },
  rows = { 2 },
  sides = { 3 },
  segments = { 3, 4 },
  rate = { 30, 60 },
}

-- These fields are always generated. They are optional only in a class that inherits them.
local REQUIRED = { shape = true, at = true, thrusters = true, wheels = true, area = true }

local function pick(list)
  return list[math.random(#list)]
end
Values.pick = pick

-- Makes a generator. `objects` is what `fuzz_stage.new` returned for the world under test.
-- `foreign` is a list of such tables, from worlds that are destroyed or are not under test.
function Values.new(objects, foreign)
  return setmetatable({ objects = objects, foreign = foreign }, Values)
end

-- Follows aliases and class names to a type's definition. A class that has objects stays a name.
function Values:resolve(wanted)
  local name = wanted.kind == "name" and not self.objects[wanted.text] and wanted.text
  local definition = types.aliases[name] or types.classes[name]
  return definition and self:resolve(definition) or wanted
end

-- A generator for each of Lua's own types.
local PRIMITIVES = {
  number = function()
    return pick { 1, 0.5, 2, 0.25, 3 * math.random() }
  end,
  integer = function()
    return math.random(3)
  end,
  boolean = function()
    return math.random(2) == 1
  end,
  string = function()
    return pick { "ball", "crate", "other" }
  end,
  table = function()
    return {}
  end,
  ["function"] = function()
    return function()
      return 0
    end
  end,
  ["nil"] = function() end,
}
PRIMITIVES.any = PRIMITIVES.number

-- Returns a random value of the type `wanted`, for the parameter or field called `name`.
function Values:valid(wanted, name)
  wanted = self:resolve(wanted)
  local result = {}
  if wanted.kind == "union" then
    local optional = wanted[#wanted].text == "nil"
    return self:valid(optional and math.random(3) > 1 and wanted[#wanted] or pick(wanted), name)
  elseif wanted.kind == "literal" then
    return wanted.text
  elseif wanted.kind == "list" then
    local numbers = wanted.item.text == "number" or wanted.item.text == "integer"
    for i = 1, numbers and (name == "heights" and 4 or 3) or pick { 1, 1, 4, 5 } do
      result[i] = name == "triangles" and i or self:valid(wanted.item)
    end
  elseif wanted.kind == "record" then
    for _, field in ipairs(wanted.fields) do
      if wanted.name ~= "nadir.Metrics" or math.random(20) == 1 then
        result[field.name] =
          self:valid(REQUIRED[field.name] and field.type[1] or field.type, field.name)
      end
    end
  elseif wanted.kind == "name" then
    local hints = HINTS[name] and self:fits(wanted, HINTS[name][1]) and HINTS[name]
    local choices = hints or self.objects[wanted.text]
    return (choices and pick or PRIMITIVES[wanted.text])(choices)
  end
  return result
end

-- Returns a random value of any type. The index can pass the end of the list, which gives nil.
function Values:arbitrary()
  local cyclic = {}
  cyclic[1], cyclic.body, cyclic.position = cyclic, cyclic, cyclic
  local objects = pick { self.objects, pick(self.foreign) }
  local classes = {}
  for class in pairs(objects) do
    classes[#classes + 1] = class ~= "nadir" and class or nil
  end
  local any = pick(objects[pick(classes)])
  return ({
    pick(EDGE_NUMBERS),
    pick(EDGE_STRINGS),
    true,
    false,
    PRIMITIVES["function"](),
    {},
    { 1, 2 },
    cyclic,
    any,
    any,
  })[math.random(12)]
end

-- Returns a value of the type `wanted` with one part replaced by a suspect value. The result may
-- happen to match the type all the same.
function Values:mutated(wanted, name)
  if math.random(6) == 1 then
    return self:arbitrary()
  end
  wanted = self:resolve(wanted)
  if wanted.kind == "union" then
    return self:mutated(
      wanted[math.random(#wanted - (wanted[#wanted].text == "nil" and 1 or 0))],
      name
    )
  end
  local result = self:valid(wanted, name)
  if wanted.kind == "record" and math.random(10) == 1 then
    result.unheard_of = 1
  elseif wanted.kind == "record" then
    local field = pick(wanted.fields)
    result[field.name] = self:mutated(field.type, field.name)
  elseif wanted.item then
    result[math.random(math.max(#result, 1))] = self:mutated(wanted.item)
  elseif wanted.text == "nadir.Vec3" then
    local size = pick(EDGE_NUMBERS)
    return size - size == 0 and nadir.vec3(size, pick { 0, size }, pick { 0, -size })
      or { 0, size, 0 }
  elseif self.objects[wanted.text] then
    return pick(pick(self.foreign)[wanted.text])
  else
    return pick(type(result) == "number" and EDGE_NUMBERS or EDGE_STRINGS)
  end
  return result
end

-- The classes whose objects belong to one world, each with the name that `nadir.type` gives it.
local WORLD_OBJECTS = {
  ["nadir.Body"] = "body",
  ["nadir.Vehicle"] = "vehicle",
  ["nadir.Character"] = "character",
  ["nadir.Field"] = "field",
  ["nadir.Planet"] = "planet",
  ["nadir.Thruster"] = "thruster",
  ["nadir.Wheel"] = "wheel",
}

-- Whether a value is of the primitive type or class called `name`. A number must be finite, and an
-- object must be alive and in the world under test.
function Values:fits_name(name, value)
  if name == "number" or name == "integer" then
    return type(value) == "number" and value - value == 0 and (name == "number" or value % 1 == 0)
  elseif WORLD_OBJECTS[name] then
    return nadir.type(value) == WORLD_OBJECTS[name]
      and value.valid
      and value.world == self.objects["nadir.World"][1]
  elseif name == "nadir.Snapshot" then
    return value == self.objects[name][1]
  elseif name == "nadir.World" then
    return nadir.type(value) == "world" and value.valid
  elseif self.objects[name] then
    return nadir.type(value) == nadir.type(self.objects[name][1])
  end
  return name == "any" or type(value) == name
end

-- Whether a table has a valid value for each field of a record type, and no unknown field.
function Values:fits_record(wanted, value, depth)
  local known = {}
  for _, field in ipairs(wanted.fields) do
    known[field.name] = true
    local item = rawget(value, field.name)
    local left_out = item == nil and wanted.name == "nadir.Metrics"
    if not left_out and not self:fits(field.type, item, depth + 1) then
      return false
    end
  end
  for key in pairs(wanted.open and {} or value) do
    if not known[key] then
      return false
    end
  end
  return true
end

-- Whether a value matches the type `wanted`. The API must reject a value that does not match. It
-- may also reject one that does, such as a number that is out of range.
function Values:fits(wanted, value, depth)
  wanted, depth = self:resolve(wanted), depth or 0
  if wanted.kind == "union" then
    for _, choice in ipairs(wanted) do
      if self:fits(choice, value, depth) then
        return true
      end
    end
    return false
  elseif wanted.kind == "literal" then
    return value == wanted.text
  elseif wanted.kind == "name" then
    return self:fits_name(wanted.text, value)
  elseif type(value) ~= "table" or depth > 8 then
    return wanted.name == "nadir.Metrics" and nadir.type(value) == "metrics"
  elseif wanted.kind == "record" then
    return self:fits_record(wanted, value, depth)
  end
  for key, item in pairs(value) do
    local in_sequence = math.type(key) == "integer"
      and key >= 1
      and (key == 1 or value[key - 1] ~= nil)
    if not (in_sequence or wanted.kind == "map") or not self:fits(wanted.item, item, depth + 1) then
      return false
    end
  end
  return true
end

return Values
