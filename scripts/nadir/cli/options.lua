-- Parses the command line into a table of options, or raises an error that says what is wrong.

local check = require "nadir.util.check"
local flag_values = require "nadir.cli.flag_values"
local native = require "nadir.native"
local system = require "nadir.system"

local integer, number, text = flag_values.integer, flag_values.number, flag_values.text
local usage_error = flag_values.usage_error

---Each flag's value is in the field of the same name, with "_" for "-": --ui-scale is `ui_scale`.
---@class nadir.internal.Options
---@field command string such as "run"
---@field paths string[] the arguments after the command that are not flags
---@field given table<string, string> the unparsed value of each flag that was given, by its name
---@field picker boolean? whether to open the level picker, because no command was given
---@field [string] any

local MAX_SECONDS = 3e7 -- About a year.

-- `commands` lists the commands that accept a flag. With no list, every command does.
-- `parse` reads the flag's value. A flag with no parser takes no value, and its field is true.
---@type table<string, { commands: string?, parse: nadir.internal.FlagParser? }>
local FLAGS = {
  headless = { commands = "run replay" },
  seconds = { commands = "run replay", parse = number(0, MAX_SECONDS) },
  screenshot = { commands = "run replay", parse = text },
  frames = { commands = "run replay", parse = text },
  wav = { commands = "run replay", parse = text },
  mute = { commands = "run replay test" },
  size = { commands = "run replay test", parse = flag_values.size },
  ["ui-scale"] = { commands = "run replay test", parse = number(0.5, 8) },
  shaders = { commands = "run replay", parse = text },
  hash = { commands = "run replay" },
  profile = { commands = "run" },
  watch = { commands = "run test" },
  record = { commands = "run", parse = text },
  tolerance = { commands = "replay", parse = number(0, 1e9) },
  update = { commands = "replay" },
  filter = { commands = "test gym sweep", parse = text },
  jobs = { commands = "test sweep", parse = integer(1, 1024) },
  shard = { commands = "test sweep", parse = flag_values.shard },
  timeout = { commands = "test sweep", parse = number(0, MAX_SECONDS) },
  junit = { commands = "test", parse = text },
  plots = { commands = "test", parse = text },
  rates = { commands = "test", parse = flag_values.rates },
  show = { commands = "test", parse = text },
  vary = { commands = "sweep", parse = flag_values.vary },
  samples = { commands = "sweep", parse = integer(1, 10000000) },
  best = { commands = "sweep", parse = flag_values.best },
  top = { commands = "sweep", parse = integer(1, 10000000) },
  out = { commands = "sweep", parse = text },
  json = { commands = "gym" },
  template = { commands = "new", parse = flag_values.template },
  set = { parse = flag_values.set },
  tuning = { parse = text },
  threads = { parse = integer(1, 64) },
  simd = { parse = flag_values.simd },
  rate = { parse = flag_values.rate },
  seed = { parse = integer() },
  ["time-limit"] = { parse = number(0, MAX_SECONDS) },
  ["memory-limit"] = { parse = integer(0, 1000000) },
  trusted = {},
}

-- A command with `takes_one` accepts at most one path, and a command with `needs` at least one.
-- Each text names the path in the error message.
---@type table<string, { takes_one: string?, needs: string? }>
local COMMANDS = {
  run = { takes_one = "level" },
  replay = { takes_one = "recording", needs = "a recording" },
  test = { needs = "a scenario file or a folder of them" },
  gym = { takes_one = "sheet" },
  sweep = { needs = "a scenario file" },
  new = { takes_one = "folder", needs = "a folder" },
}

---@return nadir.internal.Options
local function default_options()
  local options = { ---@type any
    paths = {},
    given = {},
    set = {},
    vary = {},
    size = { 1280, 720 },
    rate = 60,
    seed = 0,
    timeout = 60,
    time_limit = 5,
    memory_limit = 2048,
    -- For these three, 0 lets the program choose.
    ui_scale = 0,
    threads = 0,
    simd = 0,
  }
  return options
end

---Reads one flag, in the form "--name", "--name value" or "--name=value".
---@param word string the argument that starts the flag
---@param remaining string[] the later arguments. The first is removed if it is the flag's value
---@param options nadir.internal.Options
local function read_flag(word, remaining, options)
  local name, equals, value = word:match "^%-%-([^=]*)(=?)(.*)$"
  local flag = FLAGS[name or ""]
  if not flag then
    usage_error("unknown option '%s' (see nadir --help)", word)
  elseif flag.parse and equals == "" then
    if not remaining[1] or remaining[1]:find "^%-%-" then
      usage_error("--%s needs a value", name)
    end
    value = table.remove(remaining, 1)
  elseif not flag.parse and equals ~= "" then
    usage_error("--%s takes no value", name)
  end
  options.given[name] = value
  local field = name:gsub("%-", "_")
  if flag.parse then
    options[field] = flag.parse(value, "--" .. name, options[field])
  else
    options[field] = true
  end
end

---Takes the command from the front of `options.paths`, and checks the flags and paths against it.
---@param options nadir.internal.Options
local function read_command(options)
  if options.screenshot or options.frames or options.wav or options.update then
    options.headless = true
  end
  options.picker = not options.paths[1] and not options.headless
  local name = table.remove(options.paths, 1) or "run"
  local command = COMMANDS[name]
  if not command then
    usage_error(
      "%s (see nadir --help)",
      native.unknown_name_message("command", name, check.names(COMMANDS))
    )
  end
  for flag in pairs(options.given) do
    local accepted_by = FLAGS[flag].commands
    if accepted_by and not accepted_by:find(name) then
      usage_error("--%s is not an option of 'nadir %s' (see nadir --help)", flag, name)
    end
  end
  local paths = options.paths
  if name == "test" and not paths[1] and system.is_folder "scenarios" then
    paths[1] = "scenarios"
  elseif command.needs and (paths[1] or "") == "" then
    usage_error("'nadir %s' needs %s", name, command.needs)
  elseif command.takes_one and paths[2] then
    usage_error("'nadir %s' takes one %s, got '%s' as well", name, command.takes_one, paths[2])
  elseif options.frames and options.watch then
    usage_error "--frames cannot keep up with real time: leave out --watch"
  elseif options.wav and options.watch then
    usage_error "--wav does not run in real time: leave out --watch"
  end
  options.command = name
end

---@param arguments string[] without the program's name. They are removed as they are read
---@return nadir.internal.Options options with no command if `help` or `version` is set
return function(arguments)
  local options = default_options()
  local flags_ended = false -- After "--", every argument is a path.
  while arguments[1] do
    local word = table.remove(arguments, 1)
    if flags_ended or word:sub(1, 1) ~= "-" then
      table.insert(options.paths, word)
    elseif word == "--help" or word == "-h" then
      options.help = true
      return options
    elseif word == "--version" then
      options.version = true
      return options
    elseif word == "--" then
      flags_ended = true
    else
      read_flag(word, arguments, options)
    end
  end
  read_command(options)
  return options
end
