-- Tells whether two functions have the same code, whatever their lines, comments and spacing.
--
-- It reads what `string.dump` gives, whose format is that of ldump.c in Lua 5.4, and leaves out the
-- line numbers and the names of locals.

local function_code = {}

local HEADER_BYTES, INSTRUCTION_BYTES, NUMBER_BYTES, UPVALUE_BYTES = 32, 4, 8, 3

-- Lua's types of constants, in the low four bits of their tags. Other types have no data.
local NUMBER, STRING = 3, 4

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
local function skip_name_and_range(reader)
  read_string(reader)
  read_size(reader)
  read_size(reader)
end

---@param reader nadir.internal.DumpReader
---@param all table<string, true> gets the code of this function, and of each one inside it
---@return string code
---@return string captures where its upvalues come from, which is part of the outer function's code
local function read_function(reader, all)
  skip_name_and_range(reader) -- Its file and its lines.
  local first = reader.at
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
  local parts = { reader.dump:sub(first, reader.at - 1) }
  local captures = read_bytes(reader, read_size(reader) * UPVALUE_BYTES)
  for _ = 1, read_size(reader) do
    parts[#parts + 1] = ("%s%s"):format(read_function(reader, all))
  end

  read_bytes(reader, read_size(reader)) -- The line of each instruction, in two lists.
  for _ = 1, 2 * read_size(reader) do
    read_size(reader)
  end
  for _ = 1, read_size(reader) do -- Each local's name and scope.
    skip_name_and_range(reader)
  end
  for _ = 1, read_size(reader) do -- Each upvalue's name.
    parts[#parts + 1] = read_string(reader)
  end
  local code = table.concat(parts, "\0")
  all[code] = true
  return code, captures
end

---@param dump string
---@param all table<string, true>
---@return string code
local function read_dump(dump, all)
  return (read_function({ dump = dump, at = HEADER_BYTES + 1 }, all))
end

-- Many closures are often made from one function's text. This saves reading each of their dumps.
local last_dump, last_code = "", ""

---@param fn function
---@return any code equal for two functions only if they do the same with the same upvalues
function function_code.of(fn)
  if debug.getinfo(fn, "S").what == "C" then
    return fn
  end
  local dump = string.dump(fn)
  if dump ~= last_dump then
    last_dump, last_code = dump, read_dump(dump, {})
  end
  return last_code
end

---@param chunk function
---@return table<string, true> all as keys: the code of each function that the chunk defines
function function_code.within(chunk)
  local all = {}
  read_dump(string.dump(chunk), all)
  return all
end

return function_code
