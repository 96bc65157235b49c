-- Reads the command line. What is wrong with one is raised.

local check = require "nadir.util.check"
local native = require "nadir.native"
local system = require "nadir.system"
local tuning = require "nadir.tuning.tunables"

---Each flag has a field of its name, with underscores.
---@class nadir.internal.Options
---@field command string
---@field paths string[]
---@field given table<string, string> the text of each flag that was
---@field picker boolean? it opens in place of a level
---@field [string] any

local LEAST_SIDE, MOST_SIDE = 16, 8192 -- of a picture, in pixels

---@param format string
---@param ... any
local function refuse(format, ...)
  error(format:format(...), 0)
end

---@param low number
---@param high number
---@return fun(text: string, flag: string): number
local function number(low, high)
  return function(text, flag)
    local value = tonumber(text)
    if not (value and value >= low and value <= high) then
      refuse("%s must be a number from %g to %g, got '%s'", flag, low, high, text)
    end
    return value + 0.0
  end
end

---@param low integer?
---@param high integer?
---@return fun(text: string, flag: string): integer
local function whole(low, high)
  return function(text, flag)
    local value = text:find "^[+-]?%d+$" and tonumber(text)
    if math.type(value) ~= "integer" or low and (value < low or value > high) then
      local range = low and (" from %d to %d"):format(low, high) or ""
      refuse("%s must be a whole number%s, got '%s'", flag, range, text)
    end
    return value --[[@as integer]]
  end
end

---@param text string
---@return integer
local function lanes(text)
  local width = ({ auto = 0, ["4"] = 4, ["8"] = 8, ["16"] = 16 })[text]
  if not width then
    refuse("--simd must be auto, 4, 8 or 16, got '%s'", text)
  elseif width > native.widest_lanes then
    local format = "--simd %d is not supported: this processor has at most %d lanes"
    refuse(format, width, native.widest_lanes)
  end
  return width
end

---@param text string
---@return integer[]
local function size(text)
  local sides = { text:match "^(%d+)x(%d+)$" }
  for i = 1, 2 do
    sides[i] = tonumber(sides[i]) or 0
    if sides[i] < LEAST_SIDE or sides[i] > MOST_SIDE then
      local format = "--size must be like 1920x1080, each from %d to %d, got '%s'"
      refuse(format, LEAST_SIDE, MOST_SIDE, text)
    end
  end
  return sides
end

---@param text string
---@param options nadir.internal.Options
---@return table
local function setting(text, _, options)
  local name, value = text:match "^([^=]+)=(.*)$"
  if not name then
    refuse("--set must be like --set jump_height=2, got '%s'", text)
  end
  options.set[name] = tuning.parse(value)
  return options.set
end

---@param text string
---@param options nadir.internal.Options
---@return table
local function variation(text, _, options)
  local name, values = text:match "^([^=]+)=(.+)$"
  local low, high, count = (values or ""):match "^([^:]+):([^:]+):?(%d*)$"
  local axis = low and { min = tonumber(low), max = tonumber(high), count = tonumber(count) } or {}
  for value in (not low and values or ""):gmatch "[^,]+" do
    axis[#axis + 1] = tuning.parse(value)
  end
  local is_range = axis.min and axis.max and axis.min < axis.max and (axis.count or 2) >= 2
  if not is_range and (axis[1] == nil or values:find ":") then
    refuse("--vary must be like grip=2,4,8 or grip=LOW:HIGH:COUNT, got '%s'", text)
  end
  options.vary[name] = axis
  return options.vary
end

---@param text string
---@return integer[]
local function shard(text)
  local part, parts = text:match "^(%d+)/(%d+)$"
  part, parts = tonumber(part), tonumber(parts)
  if not (part and parts and part >= 1 and part <= parts and parts <= 1e6) then
    refuse("--shard must be like 2/4, from 1/N to N/N, got '%s'", text)
  end
  return { part, parts }
end

---@param text string
---@param flag string
---@return number[]
local function rates(text, flag)
  local list = {}
  for rate in (text .. ","):gmatch "([^,]*)," do
    list[#list + 1] = number(10, 1000)(rate, "each of " .. flag)
  end
  return list
end

---@param text string
---@return string
local function best(text)
  if text ~= "highest" and text ~= "lowest" then
    refuse("--best must be highest or lowest, got '%s'", text)
  end
  return text
end

-- The commands that each flag is for, or false for all; and what reads its value, if it has one.
local FLAGS = {
  headless = { "run replay" },
  seconds = { "run replay", number(0, 3e7) },
  screenshot = { "run replay", tostring },
  frames = { "run replay", tostring },
  size = { "run replay test", size },
  ["ui-scale"] = { "run replay test", number(0.5, 8) },
  shaders = { "run replay", tostring },
  hash = { "run replay" },
  watch = { "run test" },
  record = { "run", tostring },
  filter = { "test gym sweep", tostring },
  jobs = { "test sweep", whole(1, 1024) },
  shard = { "test sweep", shard },
  timeout = { "test sweep", number(0, 3e7) },
  junit = { "test", tostring },
  plots = { "test", tostring },
  rates = { "test", rates },
  show = { "test", tostring },
  vary = { "sweep", variation },
  samples = { "sweep", whole(1, 10000000) },
  best = { "sweep", best },
  top = { "sweep", whole(1, 10000000) },
  out = { "sweep", tostring },
  json = { "gym" },
  set = { false, setting },
  tuning = { false, tostring },
  threads = { false, whole(1, 64) },
  simd = { false, lanes },
  rate = { false, number(10, 1000) },
  seed = { false, whole() },
  ["time-limit"] = { false, number(0, 3e7) },
  ["memory-limit"] = { false, whole(0, 1000000) },
  trusted = { false },
}

-- What each command's paths are, whether it needs one, and whether it takes more than one.
local COMMANDS = {
  run = { "level" },
  replay = { "recording", needs = "a recording" },
  test = { needs = "a scenario file or a folder of them" },
  gym = { "sheet" },
  sweep = { needs = "a scenario file" },
  new = { "folder", needs = "a folder" },
}

---Takes "--name", "--name value" or "--name=value" from the front of the list.
---@param words string[]
---@param options nadir.internal.Options
local function read_flag(words, options)
  local word = table.remove(words, 1)
  local name, equals, value = word:match "^%-%-([^=]*)(=?)(.*)$"
  local flag = FLAGS[name or ""] or refuse("unknown option '%s' (see nadir --help)", word)
  if flag[2] and equals == "" then
    value = words[1] and not words[1]:find "^%-%-" and table.remove(words, 1)
      or refuse("--%s needs a value", name)
  elseif not flag[2] and equals ~= "" then
    refuse("--%s takes no value", name)
  end
  options.given[name] = value
  options[name:gsub("%-", "_")] = not flag[2] or flag[2](value, "--" .. name, options)
end

---@param options nadir.internal.Options whose first path is still the command
local function settle_command(options)
  options.headless = options.headless or options.screenshot or options.frames
  options.picker = not options.paths[1] and not options.headless
  local name = table.remove(options.paths, 1) or "run"
  local command = COMMANDS[name]
  if not command then
    refuse("%s (see nadir --help)", native.unknown("command", name, check.names(COMMANDS)))
  end
  for flag in pairs(options.given) do
    if FLAGS[flag][1] and not FLAGS[flag][1]:find(name) then
      refuse("--%s is not an option of 'nadir %s' (see nadir --help)", flag, name)
    end
  end
  if name == "test" and not options.paths[1] and system.is_folder "scenarios" then
    options.paths[1] = "scenarios"
  elseif command.needs and (options.paths[1] or "") == "" then
    refuse("'nadir %s' needs %s", name, command.needs)
  elseif command[1] and options.paths[2] then
    refuse("'nadir %s' takes one %s, got '%s' as well", name, command[1], options.paths[2])
  elseif options.frames and options.watch then
    refuse "--frames cannot keep up with real time: leave out --watch"
  end
  options.command = name
end

---@param words string[]
---@return nadir.internal.Options
return function(words)
  local options = {
    paths = {},
    given = {},
    set = {},
    vary = {},
    timeout = 60,
    memory_limit = 2048,
    size = { 1280, 720 },
    ui_scale = 0,
  } ---@type any
  options.rate, options.seed, options.threads, options.simd, options.time_limit = 60, 0, 0, 0, 5
  local only_paths = false
  while words[1] do
    local word = words[1]
    if only_paths or word:sub(1, 1) ~= "-" then
      table.insert(options.paths, table.remove(words, 1))
    elseif word == "--help" or word == "-h" or word == "--version" then
      options.version, options.help = word == "--version", word ~= "--version"
      return options
    elseif word == "--" then
      only_paths = table.remove(words, 1) ~= nil
    else
      read_flag(words, options)
    end
  end
  settle_command(options)
  return options
end
