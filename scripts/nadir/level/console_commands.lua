-- What the console does with a line: run a command that a script has registered, or evaluate Lua.

local check = require "nadir.util.check"
local core = require "nadir.core"
local describe = require "nadir.util.describe"
local native = require "nadir.native"
local tunables = require "nadir.tuning.tunables"

---@class nadir.internal.ConsoleCommand
---@field help string
---@field run function
---@field at_load boolean? whether it was registered by code that a reload runs again

local console_commands = {}

---Implements nadir.command.
---@param modules nadir.internal.ModuleSet
---@param name any
---@param help any
---@param run any
function console_commands.register(modules, name, help, run)
  if run == nil then
    help, run = "", help
  end
  check.type("command", "the name", name, "string")
  check.type("command", "the help", help, "string")
  check.type("command", "the last argument", run, "function")
  if not name:find "^[%a_][%w_]*$" then
    check.fail("command", "the name must be one word, got '%s'", name)
  end
  modules.commands[name] = { help = help, run = run, at_load = modules:is_loading() }
end

---After a reload, keeps the commands that were added in play or by an `init`, since that code does
---not run again.
---@param modules nadir.internal.ModuleSet
---@param old nadir.internal.ModuleSet
function console_commands.inherit(modules, old)
  for name, command in pairs(old.commands) do
    if not command.at_load then
      rawset(modules.commands, name, modules.commands[name] or command)
    end
  end
end

---The globals of a console line: a few names of its own, and then the level's globals.
---@param play nadir.internal.Play
---@return table
local function console_globals(play)
  local globals = play.modules.globals
  local own = { nadir = core, world = play.world, state = play.state, player = play.state.player }
  return setmetatable(own, { __index = globals, __newindex = globals })
end

---@param ... any
---@return string
local function describe_all(...)
  local shown = table.pack(...)
  for i = 1, shown.n do
    shown[i] = type(shown[i]) == "string" and shown[i] or describe(shown[i])
  end
  return table.concat(shown, "  ")
end

---Runs one console line. Call it through `enter`.
---@param play nadir.internal.Play
---@param line string
---@return string output
function console_commands.evaluate(play, line)
  local word, rest = line:match "^%s*([%a_][%w_]*)%f[%s\0]%s*(.*)$"
  local command = play.modules.commands[word or false]
  if command and not rest:find "^=" then
    local arguments = {}
    for argument in rest:gmatch "[^%s,]+" do
      arguments[#arguments + 1] = tunables.parse(argument)
    end
    return describe_all(command.run(play.world, play.state, table.unpack(arguments)))
  end
  local globals = console_globals(play)
  local chunk, message = load("return " .. line, "=console", "t", globals)
  if not chunk then
    chunk, message = load(line, "=console", "t", globals)
  end
  if word and (not chunk or rest == "" and globals[word] == nil) then
    local meant = native.nearest_name(word, check.names(play.modules.commands))
    if meant then
      error(("unknown command '%s' (did you mean '%s'?)"):format(word, meant), 0)
    end
  end
  return describe_all((chunk or error(message, 0))())
end

return console_commands
