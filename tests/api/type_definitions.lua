-- Parses the LuaLS definitions in scripts/types/ into `classes` and `aliases`, each keyed by name.
--
-- A parsed type is a table with a `kind`:
--   "name", "literal"   `text` is the type's name, or the literal value
--   "union"             the table's list part holds the alternatives
--   "list", "map"       `item` is the type of the values
--   "record"            `fields` is a list of { name =, type = }
--
-- A class is a record that also has a `name` and `methods`, and is `open` if it allows other keys.
-- A method has a `name`, whether it is called with a `colon`, and its `signatures`. Each signature
-- is a list of parameters, in the same form as `fields`.

local files = require "nadir.util.files"
local system = require "nadir.system"
local read_definitions = require "definition_reader"

local types = { classes = {}, aliases = {} }

local parse

local function parse_record(text)
  local record = { kind = "record", fields = {} }
  while text:find "[%w_]+:" do
    local field = {}
    field.name, text = text:match "([%w_]+): (.*)"
    field.type, text = parse(text)
    table.insert(record.fields, field)
  end
  return record
end

-- Parses one alternative of a union from the start of `text`. Returns it and the remaining text.
local function parse_one(text)
  local found, inner, rest
  if text:find "^fun%(" then
    rest = text:match "^fun%b()(.*)"
    return { kind = "name", text = "function" },
      rest:find "^: " and select(2, parse(rest:sub(3))) or rest
  elseif text:find "^%(" then
    inner, rest = text:match "^(%b())(.*)"
    found = parse(inner:sub(2, -2))
  elseif text:find "^{" then
    inner, rest = text:match "^(%b{})(.*)"
    found = parse_record(inner)
  elseif text:find "^table<" then
    inner, rest = text:match "^table(%b<>)(.*)"
    found = { kind = "map", item = parse(inner:match ", (.*)") }
  elseif text:find '^"' then
    inner, rest = text:match '^"(.-)"(.*)'
    found = { kind = "literal", text = inner }
  else
    inner, rest = text:match "^([%w_.]+)(.*)"
    found = (inner == "false" or inner == "true") and { kind = "literal", text = inner == "true" }
      or { kind = "name", text = assert(inner, text) }
  end
  while rest:find "^%[%]" do
    found, rest = { kind = "list", item = found }, rest:sub(3)
  end
  return found, rest
end

-- Parses the type that `text` starts with. Returns the type and the remaining text.
function parse(text)
  local union = { kind = "union" }
  repeat
    union[#union + 1], text = parse_one((text:gsub("^|", "")))
  until not text:find "^|"
  if text:find "^%?" then
    union[#union + 1], text = { kind = "name", text = "nil" }, text:sub(2)
  end
  return union[2] and union or union[1], text
end

local function parse_each(list)
  local parsed = {}
  for i, item in ipairs(list) do
    parsed[i] = { name = item.name, type = (parse(item.type)) }
  end
  return parsed
end

local function add_alias(entry)
  local alias = entry.type == "" and { kind = "union" } or parse(entry.type)
  for _, choice in ipairs(entry.choices or {}) do
    table.insert(alias, (parse(choice.value)))
  end
  types.aliases[entry.name] = alias
end

local function method_of(fn)
  local signatures = { parse_each(fn.parameters) }
  for i, overload in ipairs(fn.overloads) do
    signatures[i + 1] = parse_record((overload:match("%b()"):gsub("self: [%w.]+", ""))).fields
  end
  return { name = fn.name, colon = fn.separator == ":", signatures = signatures }
end

local function add_class(entry)
  local class =
    { kind = "record", name = entry.name, parent = entry.parent, fields = {}, methods = {} }
  for _, field in ipairs(parse_each(entry.fields)) do
    if field.name == "[string]" then
      class.open = true
    else
      table.insert(class.fields, field)
    end
  end
  for i, fn in ipairs(entry.functions) do
    class.methods[i] = method_of(fn)
    for _, generic in ipairs(fn.generics) do
      add_alias(generic)
    end
  end
  types.classes[entry.name] = class
end

-- Adds the fields and methods of a class's ancestors to it, once.
local function inherit(class)
  local parent = types.classes[class.parent]
  class.parent = nil
  for _, list in ipairs(parent and inherit(parent) and { "fields", "methods" } or {}) do
    table.move(parent[list], 1, #parent[list], #class[list] + 1, class[list])
  end
  return class
end

local folder = system.script_folder .. "/types/"
for _, name in ipairs(system.list_folder(folder)) do
  for _, entry in ipairs((read_definitions(files.read(folder .. name) or ""))) do
    local add = entry.fields and add_class or add_alias
    add(entry)
  end
end
for _, class in pairs(types.classes) do
  inherit(class)
end

return types
