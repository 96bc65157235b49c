-- What the console does with a line: run a command that a script has registered, or evaluate Lua.

local check = require "nadir.check"
local modules = require "nadir.modules"
local native = require "nadir.native"
local show = require "nadir.show"
local tuning = require "nadir.tuning"

---@class nadir.internal.Command
---@field help string
---@field run function
---@field at_load boolean?

local commands = {}

commands.register = native.entry(function(name, help, run)
  if run == nil then
    help, run = "", help
  end
  check.type("command", "the name", name, "string")
  check.type("command", "the help", help, "string")
  check.type("command", "the last argument", run, "function")
  if not name:find "^[%a_][%w_]*$" then
    check.fail("command", "the name must be one word, got '%s'", name)
  end
  local set = modules.current or modules.new()
  set.commands[name] = { help = help, run = run, at_load = set:is_loading() }
end)

---Keeps those that were added in play or by an `init`, which a reload does not run again.
---@param set nadir.internal.ModuleSet
---@param old nadir.internal.ModuleSet
function commands.inherit(set, old)
  for name, command in pairs(old.commands) do
    if not command.at_load then
      rawset(set.commands, name, set.commands[name] or command)
    end
  end
end

---Names that are not the console's own are the level's globals.
---@param play nadir.internal.Play
---@return table
local function environment(play)
  local globals = play.modules.globals
  local own =
    { nadir = require "nadir", world = play.world, state = play.state, player = play.state.player }
  return setmetatable(own, { __index = globals, __newindex = globals })
end

---@param ... any
---@return string
local function show_all(...)
  local shown = table.pack(...)
  for i = 1, shown.n do
    shown[i] = type(shown[i]) == "string" and shown[i] or show(shown[i])
  end
  return table.concat(shown, "  ")
end

---The play's scripts must have been entered.
---@param play nadir.internal.Play
---@param line string
---@return string output
function commands.evaluate(play, line)
  local word, rest = line:match "^%s*([%a_][%w_]*)%f[%s\0]%s*(.*)$"
  local command = play.modules.commands[word or false]
  if command and not rest:find "^=" then
    local arguments = {}
    for argument in rest:gmatch "[^%s,]+" do
      arguments[#arguments + 1] = tuning.parse(argument)
    end
    return show_all(command.run(play.world, play.state, table.unpack(arguments)))
  end
  local globals = environment(play)
  local chunk, message = load("return " .. line, "=console", "t", globals)
  if not chunk then
    chunk, message = load(line, "=console", "t", globals)
  end
  if word and (not chunk or rest == "" and globals[word] == nil) then
    local meant = native.nearest(word, check.names(play.modules.commands))
    if meant then
      error(("unknown command '%s' (did you mean '%s'?)"):format(word, meant), 0)
    end
  end
  return show_all((chunk or error(message, 0))())
end

return commands
