-- Scripted input: a list of what the players do at which ticks.

local actions = require "nadir.input.actions"
local check = require "nadir.util.check"
local input = require "nadir.input.input"
local player_input = require "nadir.input.player_input"
local recorded_commands = require "nadir.replay.recorded_commands"

---@class nadir.internal.Cues
---@field list { tick: integer, cue: nadir.Cue }[] sorted by the play's tick at which each is due
---@field start number the play's time when the cues were given
---@field rate number the tick rate by which times have been turned into ticks
---@field next integer the index of the first that has not been given
---@field failed table<nadir.Cue, boolean> for each console line so far: whether it failed
local Cues = {}
Cues.__index = Cues

local FIELDS = {
  tick = "number",
  time = "number",
  player = true,
  set = "table",
  press = "table",
  motion = "table",
  view = "table",
  tune = "table",
  restart = "boolean",
  console = "string",
  may_fail = "boolean",
  drag = "table",
  place = "table",
}

---@param where string
---@param cue any
local function check_cue(where, cue)
  check.fields(where, cue, FIELDS)
  local when = cue.tick or cue.time
  if not when or cue.tick and cue.time or when < 0 or when > 1e12 then
    check.fail(where, "needs either a tick or a time, of 0 or more")
  end
  if cue.player ~= nil then
    actions.check_player(where, "player", cue.player)
  end
  for _, name in ipairs { "set", "press", "motion" } do
    for action, value in pairs(cue[name] or {}) do
      check.type(where, ("each key of %s"):format(name), action, "string")
      check.type(where, action, value, name == "set" and "number or boolean" or "number")
    end
  end
  for _, name in ipairs { "view", "drag", "place" } do
    for i = 1, cue[name] and 4 or 0 do
      check.type(
        where,
        ("%s[%d]"):format(name, i),
        cue[name][i],
        i == 1 and name ~= "view" and "number or string" or "number"
      )
    end
  end
end

---@param list { tick: integer }[]
local function sort_by_tick(list)
  table.sort(list, function(a, b)
    return a.tick < b.tick
  end)
end

---@param play nadir.internal.Play
---@param cues any
---@return nadir.internal.Cues
function Cues.new(play, cues)
  check.type("perform", "the cues", cues, "table")
  local list, rate = {}, play.world.rate
  for i, cue in ipairs(cues) do
    check_cue(("perform: cue %d"):format(i), cue)
    list[i] = { tick = play.tick + math.floor((cue.tick or cue.time * rate) + 0.5), cue = cue }
  end
  sort_by_tick(list)
  return setmetatable({ list = list, next = 1, failed = {}, start = play.time, rate = rate }, Cues)
end

---Finds the ticks of the cues that wait for a time again, when a new level has another tick rate.
---@param play nadir.internal.Play
function Cues:change_rate(play)
  self.list, self.next = table.move(self.list, self.next, #self.list, 1, {}), 1
  self.rate = play.world.rate
  for _, entry in ipairs(self.list) do
    if entry.cue.time then
      local wait = self.start + entry.cue.time - play.time
      entry.tick = play.tick + math.floor(wait * self.rate + 0.5)
    end
  end
  sort_by_tick(self.list)
end

---@param play nadir.internal.Play
---@param cue nadir.Cue
local function apply_cue(play, cue)
  for name, value in pairs(cue.tune or {}) do
    recorded_commands.tune(play, name, value)
  end
  if cue.restart then
    recorded_commands.perform(play, { "restart" })
  end
  for _, kind in ipairs { "place", "drag" } do
    if cue[kind] then
      recorded_commands.perform(play, { kind, table.unpack(cue[kind], 1, 4) })
    end
  end
  if cue.console then
    local ok, message = recorded_commands.perform(play, { "console", cue.console })
    if not (ok or cue.may_fail) then
      error(message, 0)
    end
    play.cues.failed[cue] = not ok
  end
  local own = input.of_player(play.input, cue.player)
  for action, value in pairs(cue.set or {}) do
    own:set(action, value)
  end
  for action, value in pairs(cue.press or {}) do
    input.press(own, action, value)
  end
  for control, amount in pairs(cue.motion or {}) do
    player_input.receive(own, control, player_input.check_send(own, control, amount))
  end
  if cue.view then
    input.set_view(own, table.unpack(cue.view, 1, 4))
  end
end

---Applies the cues that are due before the coming tick.
---@param play nadir.internal.Play
function Cues:advance(play)
  if play.world.rate ~= self.rate then
    self:change_rate(play)
  end
  while self.list[self.next] and self.list[self.next].tick <= play.tick do
    self.next = self.next + 1
    apply_cue(play, self.list[self.next - 1].cue)
  end
end

return Cues
