-- The LuaLS definitions in scripts/types/, as data.
--
-- A type is { kind = "name" | "literal", text = }, { kind = "union", ... }, { kind = "list", item = },
-- { kind = "record", fields = } or { kind = "map", item = }. Fields and parameters are lists of
-- { name =, type = }.

local files = require "nadir.files"
local host = require "nadir.host"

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
    found = inner == "false" and { kind = "literal", text = false }
      or { kind = "name", text = assert(inner, text) }
  end
  while rest:find "^%[%]" do
    found, rest = { kind = "list", item = found }, rest:sub(3)
  end
  return found, rest
end

-- Gives the type that the text starts with, and the rest.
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

local function read_file(text)
  local class, alias, variables, parameters, overloads = nil, nil, {}, {}, {}
  for line in text:gsub("%(exact%) ", ""):gmatch "[^\n]+" do
    local tag, name, rest = line:match "^%-%-%-@(%a+) ([%w_.]+):? ?(.*)"
    local owner, joiner, method = line:match "^function ([%w_]+)([.:])([%w_]+)"
    if tag == "class" then
      class = { kind = "record", name = name, parent = rest, fields = {}, methods = {} }
      types.classes[name] = class
    elseif tag == "alias" or tag == "generic" then
      alias = rest == "" and { kind = "union" } or parse(rest)
      types.aliases[name] = alias
    elseif line:find "^%-%-%-| " then
      table.insert(alias, (parse(line:sub(6))))
    elseif tag == "field" or tag == "param" then
      table.insert(
        tag == "field" and class.fields or parameters,
        { name = name, type = parse(rest) }
      )
    elseif tag == "overload" then
      table.insert(overloads, parse_record((rest:match("%b()"):gsub("self: [%w.]+", ""))).fields)
    elseif line:find "^%-%-%-@field %[string%]" then
      class.open = true
    elseif line:find "^  [%w_]+ = " then
      table.insert(class.fields, { name = line:match "[%w_]+", type = parse "number" })
    elseif owner then
      local forms = { parameters, table.unpack(overloads) }
      table.insert(
        variables[owner].methods,
        { name = method, colon = joiner == ":", forms = forms }
      )
      parameters, overloads = {}, {}
    end
    variables[line:match "^local ([%w_]+) = {" or ""] = class
  end
end

local function inherit(class)
  local parent = types.classes[class.parent]
  class.parent = nil
  for _, list in ipairs(parent and inherit(parent) and { "fields", "methods" } or {}) do
    table.move(parent[list], 1, #parent[list], #class[list] + 1, class[list])
  end
  return class
end

local folder = host.script_folder .. "/types/"
for _, name in ipairs(host.list_folder(folder)) do
  read_file(files.read(folder .. name) or "")
end
for _, class in pairs(types.classes) do
  inherit(class)
end

return types
