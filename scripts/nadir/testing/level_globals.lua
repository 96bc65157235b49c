-- Keeps the global variables of a scenario's levels apart.
--
-- A scenario and the levels that it loads use one table of globals, so that the scenario can set a
-- level's variables and read them. But two levels must not see each other's. So the globals that a
-- level creates belong to its play, and are taken out of the table while another play is in use.

local native = require "nadir.native"

---@class nadir.internal.LevelGlobals
---@field names table<any, true> the globals that the play's scripts have created
---@field values table<any, any> their values, while they are out of the table

local level_globals = {}

---@type table<nadir.internal.Play, nadir.internal.LevelGlobals>
local of_play = setmetatable({}, { __mode = "k" })

-- The play whose globals are in the table. It is held weakly, so that its world can be collected.
---@type { play: nadir.internal.Play? }
local active = setmetatable({}, { __mode = "v" })
---@type nadir.internal.LevelGlobals
local active_globals = { names = {}, values = {} }

---@param globals table
---@param name any
---@param value any
local function create_global(globals, name, value)
  rawset(globals, name, value)
  active_globals.names[name] = active.play and active.play.entered or nil
end

---A play's `on_activate`: swaps the last play's globals for this one's.
---@param play nadir.internal.Play
function level_globals.activate(play)
  local globals = play.modules.globals
  -- A play that another play's scripts have loaded shares that one's globals.
  if active.play == play or active.play and active.play.entered then
    return
  elseif not getmetatable(globals) then
    setmetatable(globals, { __newindex = create_global })
  end
  for name in native.unordered_next, active_globals.names do
    active_globals.values[name] = rawget(globals, name)
    rawset(globals, name, nil)
  end
  of_play[play] = of_play[play] or { names = {}, values = {} }
  active.play, active_globals = play, of_play[play]
  for name in native.unordered_next, active_globals.names do
    -- If the scenario has made a global of the same name meanwhile, that one stays.
    if rawget(globals, name) == nil then
      rawset(globals, name, active_globals.values[name])
    else
      active_globals.names[name] = nil
    end
  end
  active_globals.values = {}
end

---A play's `clear_globals`: removes the globals that its scripts have created.
---@param play nadir.internal.Play
function level_globals.clear(play)
  level_globals.activate(play)
  for name in native.unordered_next, active.play == play and active_globals.names or {} do
    rawset(play.modules.globals, name, nil)
  end
end

return level_globals
