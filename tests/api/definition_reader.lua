-- Parses one file of LuaLS definitions into a list of its classes and aliases. Types stay as text:
-- type_definitions.lua parses them further.

-- Splits "TYPE description" in two. The type ends at the first space that is outside brackets and
-- does not follow a colon.
local function split_type(text)
  local depth = 0
  for i = 1, #text do
    local character = text:sub(i, i)
    depth = depth + (character:find "[({<[]" and 1 or character:find "[)}>%]]" and -1 or 0)
    if character == " " and depth == 0 and text:sub(i - 1, i - 1) ~= ":" then
      return text:sub(1, i - 1), text:sub(i + 1)
    end
  end
  return text, ""
end

-- Parses "NAME TYPE description", as it follows `@field` or `@param`.
local function parse_named(text)
  local name, rest = text:match "^(%S+) (.*)"
  local type, description = split_type(rest)
  return { name = name, type = type, description = description }
end

local function new_function()
  return { parameters = {}, results = {}, overloads = {}, generics = {} }
end

-- The state of the parser. `entry` is the class or alias being read, `comment` holds the doc
-- comment lines not yet used, and `variables` maps the name of a local to the class that it was
-- declared as.
local Reader = {}
Reader.__index = Reader

-- Returns the pending doc comment as one string, and clears it.
function Reader:take_comment()
  local text = table.concat(self.comment, " ")
  self.comment = {}
  return text
end

-- Starts a new class or alias.
function Reader:declare(entry)
  entry.description = self:take_comment()
  self.entry = entry
  table.insert(self.entries, entry)
end

-- A handler for each annotation tag, which is given the text after the tag.
local TAGS = { meta = function() end, diagnostic = function() end }

function TAGS.class(self, text)
  local name, parent = text:gsub("^%(exact%) ", ""):match "^([%w_.]+):? ?([%w_.]*)$"
  self:declare { name = name, parent = parent, fields = {}, operators = {}, functions = {} }
end

function TAGS.alias(self, text)
  local name, type = text:match "^(%S+) ?(.*)"
  self:declare { name = name, type = type, choices = {} }
end

function TAGS.field(self, text)
  local field = parse_named(text)
  field.description = self:take_comment() .. field.description
  table.insert(self.entry.fields, field)
end

function TAGS.operator(self, text)
  local name, operand, result = text:match "^(%a+)%(?(.-)%)?: (.*)"
  table.insert(self.entry.operators, { name = name, operand = operand, result = result })
end

function TAGS.param(self, text)
  table.insert(self.next_function.parameters, parse_named(text))
end

TAGS["return"] = function(self, text)
  local type, description = split_type(text)
  table.insert(self.next_function.results, { type = type, description = description })
end

function TAGS.overload(self, text)
  table.insert(self.next_function.overloads, text)
end

function TAGS.generic(self, text)
  table.insert(self.next_function.generics, parse_named((text:gsub(":", "", 1))))
end

-- Handles a `function` line, which ends the annotations that were collected in `next_function`.
function Reader:finish_function(line)
  local fn = self.next_function
  fn.owner, fn.separator, fn.name = line:match "^function ([%w_]+)([.:])([%w_]+)"
  fn.description, self.next_function = self:take_comment(), new_function()
  table.insert(self.variables[fn.owner].functions, fn)
end

function Reader:read(line)
  local tag, rest = line:match "^%-%-%-@(%a+) ?(.*)"
  if tag then
    assert(TAGS[tag], "the reference has no form for @" .. tag)(self, rest)
  elseif line:find "^%-%-%-|" then
    local value, description = line:match "^%-%-%-| (%S+) ?#? ?(.*)"
    table.insert(self.entry.choices, { value = value, description = description })
  elseif line:find "^%-%-%-" then
    table.insert(self.comment, line:sub(4))
  elseif line:find "^%-%-" and #self.entries == 0 then
    table.insert(self.header, line:sub(4))
  elseif line:find "^local " then
    self.variables[line:match "^local ([%w_]+)"] = self.entry
  elseif line:find "^  [%w_]+ = %d" then
    table.insert(self.entry.fields, parse_named(line:match "[%w_]+" .. " number"))
  elseif line:find "^function " then
    self:finish_function(line)
  end
end

-- Returns the file's classes and aliases in order, and the comment that the file opens with.
return function(text)
  local reader = { entries = {}, header = {}, comment = {}, variables = {} }
  reader.next_function = new_function()
  setmetatable(reader, Reader)
  for line in text:gmatch "[^\n]+" do
    reader:read(line)
  end
  return reader.entries, table.concat(reader.header, "\n")
end
