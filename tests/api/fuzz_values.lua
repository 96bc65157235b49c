-- Random values for a type, sound or spoilt, and the judge of whether a value fits one.

local nadir = require "nadir"
local types = require "type_definitions"

local Values = {}
Values.__index = Values

local NAN, HUGE = 0 / 0, math.huge
-- stylua: ignore
local ODD_NUMBERS = {
  NAN, HUGE, -HUGE, 0, -0.0, -1, 1e-320, 1e-40, 1e-20, 1e-9, 1e-3, 0.999999, 1e3, -1e3, 1e4, 1e6,
  -1e6, 1e9, -1e9, 1e15, 1e30, -1e30, 3e38, 1e39, 1e200, 1.7e308, -1.7e308, 1 << 31, 1 << 32,
  math.maxinteger, math.mininteger,
}
local ODD_STRINGS = { "", "1", "%s%n%", "force\0", "x\0y", "\xff\xfe", ("long"):rep(300), "#12" }

-- Where a type alone would almost never give something that works.
local HINTS = {
  path = { "wedge.obj" },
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

-- These fields are optional only in a class that inherits them.
local NEEDED = { shape = true, at = true, thrusters = true }

local function pick(list)
  return list[math.random(#list)]
end
Values.pick = pick

-- `own` and `others` are a stage's things: those to use, and those that are destroyed or foreign.
function Values.new(own, others)
  return setmetatable({ own = own, others = others }, Values)
end

function Values:resolve(wanted)
  local name = wanted.kind == "name" and not self.own[wanted.text] and wanted.text
  local meant = types.aliases[name] or types.classes[name]
  return meant and self:resolve(meant) or wanted
end

local PLAIN = {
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
PLAIN.any = PLAIN.number

function Values:sound(wanted, name)
  wanted = self:resolve(wanted)
  local made = {}
  if wanted.kind == "union" then
    local optional = wanted[#wanted].text == "nil"
    return self:sound(optional and math.random(3) > 1 and wanted[#wanted] or pick(wanted), name)
  elseif wanted.kind == "literal" then
    return wanted.text
  elseif wanted.kind == "list" then
    local numbers = wanted.item.text == "number" or wanted.item.text == "integer"
    for i = 1, numbers and (name == "heights" and 4 or 3) or pick { 1, 1, 4, 5 } do
      made[i] = name == "triangles" and i or self:sound(wanted.item)
    end
  elseif wanted.kind == "record" then
    for _, field in ipairs(wanted.fields) do
      if wanted.name ~= "nadir.Metrics" or math.random(20) == 1 then
        made[field.name] =
          self:sound(NEEDED[field.name] and field.type[1] or field.type, field.name)
      end
    end
  elseif wanted.kind == "name" then
    local hints = HINTS[name] and self:fits(wanted, HINTS[name][1]) and HINTS[name]
    local choices = hints or self.own[wanted.text]
    return (choices and pick or PLAIN[wanted.text])(choices)
  end
  return made
end

function Values:junk()
  local looped = {}
  looped[1], looped.body, looped.position = looped, looped, looped
  local things = pick { self.own, pick(self.others) }
  local classes = {}
  for class in pairs(things) do
    classes[#classes + 1] = class ~= "nadir" and class or nil
  end
  local any = pick(things[pick(classes)])
  return ({
    pick(ODD_NUMBERS),
    pick(ODD_STRINGS),
    true,
    false,
    PLAIN["function"](),
    {},
    { 1, 2 },
    looped,
    any,
    any,
  })[math.random(12)]
end

-- A value that is sound but for one place in it, which may yet turn out to fit.
function Values:spoilt(wanted, name)
  if math.random(6) == 1 then
    return self:junk()
  end
  wanted = self:resolve(wanted)
  if wanted.kind == "union" then
    return self:spoilt(
      wanted[math.random(#wanted - (wanted[#wanted].text == "nil" and 1 or 0))],
      name
    )
  end
  local made = self:sound(wanted, name)
  if wanted.kind == "record" and math.random(10) == 1 then
    made.unheard_of = 1
  elseif wanted.kind == "record" then
    local field = pick(wanted.fields)
    made[field.name] = self:spoilt(field.type, field.name)
  elseif wanted.item then
    made[math.random(math.max(#made, 1))] = self:spoilt(wanted.item)
  elseif wanted.text == "nadir.Vec3" then
    local size = pick(ODD_NUMBERS)
    return size - size == 0 and nadir.vec3(size, pick { 0, size }, pick { 0, -size })
      or { 0, size, 0 }
  elseif self.own[wanted.text] then
    return pick(pick(self.others)[wanted.text])
  else
    return pick(type(made) == "number" and ODD_NUMBERS or ODD_STRINGS)
  end
  return made
end

-- Things that are of one world, by the name that `nadir.type` gives them.
local OWNED = {
  ["nadir.Body"] = "body",
  ["nadir.Vehicle"] = "vehicle",
  ["nadir.Character"] = "character",
  ["nadir.Field"] = "field",
  ["nadir.Planet"] = "planet",
  ["nadir.Thruster"] = "thruster",
}

function Values:fits_name(name, value)
  if name == "number" or name == "integer" then
    return type(value) == "number" and value - value == 0 and (name == "number" or value % 1 == 0)
  elseif OWNED[name] then
    return nadir.type(value) == OWNED[name]
      and value.valid
      and value.world == self.own["nadir.World"][1]
  elseif name == "nadir.Snapshot" then
    return value == self.own[name][1]
  elseif name == "nadir.World" then
    return nadir.type(value) == "world" and value.valid
  elseif self.own[name] then
    return nadir.type(value) == nadir.type(self.own[name][1])
  end
  return name == "any" or type(value) == name
end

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

-- What does not fit must be refused. What fits may be too.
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
    local listed = math.type(key) == "integer" and key >= 1 and (key == 1 or value[key - 1] ~= nil)
    if not (listed or wanted.kind == "map") or not self:fits(wanted.item, item, depth + 1) then
      return false
    end
  end
  return true
end

return Values
