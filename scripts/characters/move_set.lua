-- Combines moves, such as those in characters/moves/, into one character class.
-- local Hero = nadir.character(move_set.combine { "characters.moves.ledge_grab", MyDash })
--
-- One move runs at a time, and `hero.move` is its name. While none runs, the character walks and
-- jumps as usual, and each move in turn is asked whether it starts. If the character's model has a
-- clip with the move's name, that plays during the move.

local motion = require "characters.motion"
local steering = require "characters.steering"

---@class characters.Move
---@field name string
---@field settings table<string, number>? added to the class's settings
---@field interruptible boolean? whether another move may start while this one runs
---@field in_water boolean? whether the move also works when the character is waist-deep or more
---Returns true to begin. `memory` is a table of the move's own, for each character.
---@field start fun(self: nadir.Character, tick: characters.Tick, memory: table): boolean?
---Runs in each tick, from the one in which the move starts. Returns true to go on.
---@field step fun(self: nadir.Character, tick: characters.Tick, memory: table): boolean?

---What a move is told in each tick.
---@class characters.Tick
---@field dt number
---@field age number the seconds since the running move began
---@field input nadir.Input
---@field gravity nadir.Vec3 at the character, in m/s², before its metrics scale it
---@field up nadir.Vec3 the direction against gravity
---@field stick nadir.Vec3 where the player steers, as a level direction with a length up to 1
---@field controls nadir.CharacterControls goes to `drive` afterward, so a move can change it
---@field speed number? a move sets this to hold the character at that many m/s in this tick

local move_set = {}

local MAX_SPEED_MULTIPLIER = 1000 -- The most that a character accepts.
local WAIST_DEEP = 0.5 -- the fraction of the character that is under water

---Makes `tick.speed` the character's top speed or, if that is nil, puts back the usual one.
---@param self nadir.Character
---@param tick characters.Tick?
local function set_top_speed(self, tick)
  if tick and tick.speed then
    local usual = tick.controls.crouch and self.metrics.crouch_speed or self.metrics.run_speed
    tick.controls.sprint = false
    self.usual_speed_multiplier = self.usual_speed_multiplier or self.speed_multiplier
    self.speed_multiplier = usual > 0 and math.min(tick.speed / usual, MAX_SPEED_MULTIPLIER) or 1
  elseif self.usual_speed_multiplier then
    self.speed_multiplier, self.usual_speed_multiplier = self.usual_speed_multiplier, nil
  end
end

---Ends the running move, if there is one. Call it when you teleport or respawn the character.
---@param self nadir.Character
function move_set.stop(self)
  if self.move then
    self.move, self.move_age, self.scripted = nil, nil, false
    set_top_speed(self)
  end
end

---@param self nadir.Character
---@param move characters.Move
---@return table
local function memory_of(self, move)
  self.move_memory[move.name] = self.move_memory[move.name] or {}
  return self.move_memory[move.name]
end

---Returns the move that runs in this tick, if any.
---@param self nadir.Character
---@param moves characters.Move[]
---@param tick characters.Tick
---@return characters.Move?
local function choose(self, moves, tick)
  local is_dry = self.body.submerged < WAIST_DEEP
  local running
  for _, move in ipairs(moves) do
    running = move.name == self.move and (is_dry or move.in_water) and move or running
  end
  if running and not running.interruptible then
    return running
  end
  for _, move in ipairs(moves) do
    local may_start = move ~= running and (is_dry or move.in_water)
    if may_start and move.start(self, tick, memory_of(self, move)) then
      move_set.stop(self)
      self.move, self.move_age = move.name, 0
      return move
    end
  end
  return running
end

---@param self nadir.Character
---@param moves characters.Move[]
---@param dt number
---@param input nadir.Input
local function step(self, moves, dt, input)
  self.steering, self.move_memory = self.steering or {}, self.move_memory or {}
  local stick = steering.direction(self.steering, self, input, dt)
  stick = stick / math.max(stick:length(), 1)
  -- `self.gravity` is from the last tick. On a small planet, that lag would speed up a swing.
  local in_field = self.field and self.field:gravity_at(self.body.position)
  local gravity = in_field and in_field * self.body.gravity_scale or self.gravity
  ---@type characters.Tick
  local tick = {
    dt = dt,
    age = 0,
    input = input,
    gravity = gravity,
    up = (-gravity):normalized(self.up),
    stick = stick,
    controls = {
      move = stick,
      jump = input:held "jump",
      sprint = input:held "sprint",
      crouch = input:held "crouch",
    },
  }
  local move = choose(self, moves, tick)
  tick.age = self.move_age or 0
  if move and move.step(self, tick, memory_of(self, move)) then
    self.move_age = tick.age + dt
    set_top_speed(self, tick)
  else
    move_set.stop(self)
  end
  self:drive(tick.controls)
end

---Returns the fields of a character class that has these moves. If two could start in the same
---tick, the earlier one does.
---@param list (characters.Move|string)[] each a move, or the name of a module that returns one
---@param fields nadir.CharacterClassFields? the class's other fields. Its `step` runs first
---@return nadir.CharacterClassFields
function move_set.combine(list, fields)
  local moves, seen, class = {}, {}, { settings = {} }
  for i, entry in ipairs(list) do
    local move = type(entry) == "string" and require(entry) or entry
    if type(move) ~= "table" or not (move.name and move.start and move.step) then
      error(("combine: move %d must be a table with a name, a start and a step"):format(i), 2)
    elseif seen[move.name] then
      error(("combine: two moves are named '%s'"):format(move.name), 2)
    end
    moves[i], seen[move.name] = move, true
    for name, value in pairs(move.settings or {}) do
      class.settings[name] = value
    end
  end
  for name, value in pairs(fields and fields.settings or {}) do
    class.settings[name] = value
  end
  for name, value in pairs(fields or {}) do
    class[name] = class[name] or value
  end

  local own_step = class.step
  function class.step(self, dt, input)
    if own_step then
      own_step(self, dt, input)
    end
    if self.valid and self.player and not motion.is_seated(self) then
      step(self, moves, dt, input)
    elseif self.valid then
      move_set.stop(self)
    end
    if self.valid then
      motion.animate(self, self.move)
    end
  end
  return class
end

return move_set
