-- Reads one file of LuaLS definitions into a list of its classes and aliases.

-- A type ends at the first space that is outside brackets and does not follow a colon.
local function split_type(text)
  local depth = 0
  for i = 1, #text do
    local letter = text:sub(i, i)
    depth = depth + (letter:find "[({<[]" and 1 or letter:find "[)}>%]]" and -1 or 0)
    if letter == " " and depth == 0 and text:sub(i - 1, i - 1) ~= ":" then
      return text:sub(1, i - 1), text:sub(i + 1)
    end
  end
  return text, ""
end

local function named(text)
  local name, rest = text:match "^(%S+) (.*)"
  local type, about = split_type(rest)
  return { name = name, type = type, about = about }
end

local function new_function()
  return { parameters = {}, results = {}, overloads = {}, generics = {} }
end

local Reader = {}
Reader.__index = Reader

-- The comment lines since the last thing that took them.
function Reader:take_comment()
  local text = table.concat(self.comment, " ")
  self.comment = {}
  return text
end

function Reader:declare(entry)
  entry.about = self:take_comment()
  self.entry = entry
  table.insert(self.entries, entry)
end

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
  local field = named(text)
  field.about = self:take_comment() .. field.about
  table.insert(self.entry.fields, field)
end

function TAGS.operator(self, text)
  local name, operand, result = text:match "^(%a+)%(?(.-)%)?: (.*)"
  table.insert(self.entry.operators, { name = name, operand = operand, result = result })
end

function TAGS.param(self, text)
  table.insert(self.next_function.parameters, named(text))
end

TAGS["return"] = function(self, text)
  local type, about = split_type(text)
  table.insert(self.next_function.results, { type = type, about = about })
end

function TAGS.overload(self, text)
  table.insert(self.next_function.overloads, text)
end

function TAGS.generic(self, text)
  table.insert(self.next_function.generics, named((text:gsub(":", "", 1))))
end

function Reader:finish_function(line)
  local fn = self.next_function
  fn.owner, fn.separator, fn.name = line:match "^function ([%w_]+)([.:])([%w_]+)"
  fn.about, self.next_function = self:take_comment(), new_function()
  table.insert(self.variables[fn.owner].functions, fn)
end

function Reader:read(line)
  local tag, rest = line:match "^%-%-%-@(%a+) ?(.*)"
  if tag then
    assert(TAGS[tag], "the reference has no form for @" .. tag)(self, rest)
  elseif line:find "^%-%-%-|" then
    local value, about = line:match "^%-%-%-| (%S+) ?#? ?(.*)"
    table.insert(self.entry.choices, { value = value, about = about })
  elseif line:find "^%-%-%-" then
    table.insert(self.comment, line:sub(4))
  elseif line:find "^%-%-" and #self.entries == 0 then
    table.insert(self.header, line:sub(4))
  elseif line:find "^local " then
    self.variables[line:match "^local ([%w_]+)"] = self.entry
  elseif line:find "^  [%w_]+ = %d" then
    table.insert(self.entry.fields, named(line:match "[%w_]+" .. " number"))
  elseif line:find "^function " then
    self:finish_function(line)
  end
end

-- Gives the entries in their order, and the comment that the file opens with.
return function(text)
  local reader = { entries = {}, header = {}, comment = {}, variables = {} }
  reader.next_function = new_function()
  setmetatable(reader, Reader)
  for line in text:gmatch "[^\n]+" do
    reader:read(line)
  end
  return reader.entries, table.concat(reader.header, "\n")
end
