-- Reads a function's compiled code, so that it can be compared with another's. The format is that
-- of `string.dump`, which ldump.c in Lua 5.4 defines.

local function_code = {}

local HEADER_BYTES, INSTRUCTION_BYTES, NUMBER_BYTES, UPVALUE_BYTES = 32, 4, 8, 3

-- Lua's types of constants, in the low four bits of their tags. Other types have no data.
local NUMBER, STRING = 3, 4

---A function as it was compiled, which is what the closures made from it have in common.
---@class nadir.internal.Prototype
---@field code string all but its line numbers and its locals' names, so comments do not change it
---@field captures string where each of its upvalues comes from, which is part of its parent's code
---@field line integer
---@field parent nadir.internal.Prototype? the function that it is written in
---@field inner nadir.internal.Prototype[] the functions that are written in it
---@field dump string
---@field first integer where it starts in the dump, after its file's name
---@field last integer

---@class nadir.internal.DumpReader
---@field dump string
---@field at integer the position of the next byte

---@param reader nadir.internal.DumpReader
---@param count integer
---@return string
local function read_bytes(reader, count)
  reader.at = reader.at + count
  return reader.dump:sub(reader.at - count, reader.at - 1)
end

---A size has seven bits in each byte, and the top bit marks its last byte.
---@param reader nadir.internal.DumpReader
---@return integer
local function read_size(reader)
  local size = 0
  repeat
    local byte = read_bytes(reader, 1):byte()
    size = size << 7 | byte & 127
  until byte > 127
  return size
end

---@param reader nadir.internal.DumpReader
---@return string
local function read_string(reader)
  return read_bytes(reader, math.max(read_size(reader) - 1, 0))
end

---@param reader nadir.internal.DumpReader
---@param parent nadir.internal.Prototype?
---@return nadir.internal.Prototype
local function read_function(reader, parent)
  read_string(reader) -- Its file.
  local first, line = reader.at, read_size(reader)
  read_size(reader) -- Its last line.
  local code_start = reader.at
  read_bytes(reader, 3) -- Its parameters and the size of its stack.
  read_bytes(reader, read_size(reader) * INSTRUCTION_BYTES)
  for _ = 1, read_size(reader) do
    local kind = read_bytes(reader, 1):byte() & 15
    if kind == STRING then
      read_string(reader)
    elseif kind == NUMBER then
      read_bytes(reader, NUMBER_BYTES)
    end
  end
  local parts = { reader.dump:sub(code_start, reader.at - 1) }
  local prototype = { parent = parent, dump = reader.dump, first = first, line = line, inner = {} }
  prototype.captures = read_bytes(reader, read_size(reader) * UPVALUE_BYTES)
  for i = 1, read_size(reader) do
    local inner = read_function(reader, prototype)
    prototype.inner[i], parts[#parts + 1] = inner, inner.code .. inner.captures
  end

  read_bytes(reader, read_size(reader)) -- The line of each instruction, in two lists.
  for _ = 1, 2 * read_size(reader) do
    read_size(reader)
  end
  for _ = 1, read_size(reader) do -- Each local's name and scope.
    read_string(reader)
    read_size(reader)
    read_size(reader)
  end
  for _ = 1, read_size(reader) do -- Each upvalue's name.
    parts[#parts + 1] = read_string(reader)
  end
  prototype.code, prototype.last = table.concat(parts, "\0"), reader.at - 1
  return prototype
end

-- Many closures are often made from one function's text. This saves reading each of their dumps.
---@type nadir.internal.Prototype?
local last_read = nil

---@param fn function a Lua function
---@return nadir.internal.Prototype
function function_code.read(fn)
  local dump = string.dump(fn)
  if not last_read or last_read.dump ~= dump then
    last_read = read_function { dump = dump, at = HEADER_BYTES + 1 }
  end
  return last_read
end

---@param fn function
---@return any code equal for two functions only if they do the same with the same upvalues
function function_code.of(fn)
  return debug.getinfo(fn, "S").what == "C" and fn or function_code.read(fn).code
end

---Follows an upvalue outward, to find whether it is one of the file's own locals.
---@param prototype nadir.internal.Prototype
---@param index integer
---@return nadir.internal.Prototype? outermost if so, the file's function that this one is in
---@return integer index of that function's upvalue
function function_code.trace_upvalue(prototype, index)
  while prototype.parent.parent do
    local is_local, outer_index = prototype.captures:byte((index - 1) * UPVALUE_BYTES + 1, -1)
    if is_local == 1 then
      return nil, 0
    end
    prototype, index = assert(prototype.parent), outer_index + 1
  end
  return prototype, index
end

---Makes a function from a prototype. The caller must give it its upvalues.
---@param prototype nadir.internal.Prototype
---@return function
function function_code.instantiate(prototype)
  local dump = prototype.dump
  local reader = { dump = dump, at = HEADER_BYTES + 1 }
  read_string(reader) -- Only the outermost function of a dump has the file's name.
  local header = dump:sub(1, HEADER_BYTES - 1) .. string.char(#prototype.captures // UPVALUE_BYTES)
  local file = dump:sub(HEADER_BYTES + 1, reader.at - 1)
  return assert(load(header .. file .. dump:sub(prototype.first, prototype.last), "", "b", {}))
end

return function_code
