-- What a play has been through: each tick's input and acts, and a moment to start from now and
-- then. Any tick is reached by going back to the moment before it, and running on from there.

local acts = require "nadir.live.acts"
local host = require "nadir.host"
local input = require "nadir.input"
local moment = require "nadir.live.moment"
local native = require "nadir.native"
local output = require "nadir.output"

---One tick.
---@class nadir.internal.Entry
---@field acts nadir.internal.Act[]? done just before it
---@field input nadir.internal.Sample
---@field subjects any[]? whose paths are kept
---@field places (nadir.Vec3|false)[]? of each of those after it
---@field hash string? after it, in a recording

---@class nadir.internal.Keyframe: nadir.internal.Moment
---@field at integer

---Ticks are counted from its start.
---@class nadir.internal.History
---@field play nadir.internal.Play
---@field seconds number to keep. With 0 it only passes the ticks on to its recorder
---@field budget number of bytes
---@field recorder nadir.internal.Recorder?
---@field entries table<integer, nadir.internal.Entry>
---@field keyframes nadir.internal.Keyframe[]
---@field now integer the coming tick
---@field reached integer the furthest tick that can be gone to
---@field last integer the tick that the input runs up to, which after a rewind is later
---@field pending nadir.internal.Act[] since the last tick
---@field current nadir.internal.Entry? the tick that has begun
---@field forced nadir.internal.Sample? its input, if that is not the player's
---@field rerunning boolean
---@field due integer when the next keyframe is
---@field bytes integer
---@field is_short boolean? whether the budget has made it keep less
---@field subjects any[]
local History = {}
History.__index = History

History.SECONDS, History.BUDGET = 30, 256 * 2 ^ 20

local INTERVAL, LONGEST_INTERVAL = 0.5, 5 -- s between keyframes
local KEYFRAME_SHARE = 0.02 -- of real time, at most, unless they would be too far apart
local MOST_SUBJECTS = 16
local HAS_POSITION = { body = true, vehicle = true, character = true }

---@param play nadir.internal.Play
---@param seconds number
---@param budget number?
---@return nadir.internal.History
function History.new(play, seconds, budget)
  local fields = {
    play = play,
    seconds = seconds,
    budget = budget or History.BUDGET,
    entries = {},
    keyframes = {},
    now = 0,
    reached = 0,
    last = 0,
    pending = {},
    rerunning = false,
    due = 0,
    bytes = 0,
    subjects = {},
  }
  local self = setmetatable(fields, History)
  if seconds > 0 then
    self:add_keyframe()
  end
  return self
end

---@return integer tick the earliest that can be gone to
function History:first()
  return self.keyframes[1].at
end

---With no player: the oldest vehicles and scripted characters, or else the oldest dynamic bodies.
function History:choose_subjects()
  local world, subjects = self.play.world, {}
  for _, record in ipairs(native.vehicles(world)) do
    subjects[#subjects + 1] = #subjects < MOST_SUBJECTS and record.instance or nil
  end
  for _, body in ipairs((subjects[1] or self.play.state.player) and {} or world:bodies()) do
    subjects[#subjects + 1] = #subjects < MOST_SUBJECTS and body.type == "dynamic" and body or nil
  end
  self.subjects = subjects
end

---@return any[] subjects
---@return (nadir.Vec3|false)[] places
function History:locate()
  local player, places = rawget(self.play.state, "player"), {}
  if HAS_POSITION[native.type(player)] and (self.subjects[1] ~= player or self.subjects[2]) then
    self.subjects = { player }
  end
  for i, subject in ipairs(self.subjects) do
    places[i] = subject.valid and subject.position
  end
  return self.subjects, places
end

---@param index integer
function History:drop_keyframe(index)
  local dropped = table.remove(self.keyframes, index)
  self.bytes = self.bytes - dropped.bytes
  moment.free(dropped)
end

function History:add_keyframe()
  local keyframes, rate, start = self.keyframes, self.play.world.rate, host.clock()
  local added = moment.save(self.play, keyframes[#keyframes]) --[[@as nadir.internal.Keyframe]]
  added.at, keyframes[#keyframes + 1], self.bytes = self.now, added, self.bytes + added.bytes
  self:choose_subjects()
  local interval = math.max(INTERVAL, (host.clock() - start) / KEYFRAME_SHARE)
  self.due = self.now + math.ceil(rate * math.min(interval, LONGEST_INTERVAL))

  while keyframes[2] do
    local is_spare = self.now - keyframes[2].at >= self.seconds * rate
    if not is_spare and self.bytes <= self.budget then
      break
    end
    self.is_short = not is_spare
    for tick = keyframes[1].at, keyframes[2].at - 1 do
      self.entries[tick] = nil
    end
    self:drop_keyframe(1)
  end
end

function History:begin_tick()
  if not self.rerunning then
    local sample = self.forced or input.sample(self.play.input)
    self.current = { acts = self.pending[1] and self.pending or nil, input = sample }
  end
end

---@param entry nadir.internal.Entry
function History:keep(entry)
  local now, list = self.now, entry.acts or {}
  while self.keyframes[#self.keyframes].at >= now do
    self:drop_keyframe(#self.keyframes)
  end
  for tick = now, self.forced and 0 or self.last do
    self.entries[tick] = nil
  end
  entry.subjects, entry.places = self:locate()
  self.entries[now - 1], self.reached = entry, now
  self.last = self.forced and math.max(self.last, now) or now

  -- A reload is too slow to be run again in every frame of a rewind.
  local reloaded = false
  for _, act in ipairs(list) do
    reloaded = reloaded or act[1] == "reload"
  end
  if reloaded or now >= self.due then
    self:add_keyframe()
  end
end

function History:end_tick()
  local entry = self.current
  if self.rerunning or not entry then
    return
  end
  self.current, self.pending, self.now = nil, {}, self.now + 1
  if self.recorder then
    self.recorder:add(self.now - 1, entry, self.play.world)
  end
  if self.seconds > 0 then
    self:keep(entry)
  end
end

---@param entry nadir.internal.Entry
---@param with_edits boolean
---@param act_on fun(play: nadir.internal.Play, act: nadir.internal.Act)
function History:run(entry, with_edits, act_on)
  local play = self.play
  for _, act in ipairs(entry.acts or {}) do
    if with_edits or not acts.IS_EDIT[act[1]] then
      act_on(play, act)
    end
  end
  input.play_back(play.input, entry.input, not self.rerunning)
  self.forced = entry.input
  local ok, message = pcall(play.world.step, play.world)
  input.play_back(play.input, nil)
  self.forced = nil
  if not ok then
    error(message, 0)
  end
end

---Takes a real tick, with an entry's input and acts in place of the player's.
---@param entry nadir.internal.Entry
---@param with_edits boolean
function History:follow(entry, with_edits)
  self:run(entry, with_edits, acts.perform)
end

---Runs a tick that leaves no trace here, and prints nothing.
---@param entry nadir.internal.Entry
---@param with_edits boolean
function History:rerun(entry, with_edits)
  local _ <close> = output.mute()
  self.rerunning = true
  local ok, message = pcall(self.run, self, entry, with_edits, acts.apply)
  self.rerunning = false
  if not ok then
    error(message, 0)
  end
end

---@param tick integer
---@return nadir.internal.Keyframe keyframe the last that is not after it, or else the first
function History:keyframe_for(tick)
  local index = #self.keyframes
  while index > 1 and self.keyframes[index].at > tick do
    index = index - 1
  end
  return self.keyframes[index]
end

---Puts the play, with the code that it had then, just before a tick, or as near as is kept.
---@param tick integer
function History:seek(tick)
  local play, keyframe = self.play, self:keyframe_for(math.min(tick, self.reached))
  play.newest = play.newest or { edits = play.modules.edits, overrides = play.modules.overrides }
  moment.restore(play, keyframe)
  input.finish(play.input, false)
  self.now, self.pending, self.current = keyframe.at, {}, nil
  self.due = math.min(self.due, self.now + math.ceil(INTERVAL * play.world.rate))
  while self.now < math.min(tick, self.reached) do
    self:rerun(self.entries[self.now], true)
    self.now = self.now + 1
  end
end

---Undoes the tick that an error has left half done, if all of it can be undone.
function History:undo_failed_tick()
  local pending = self.pending
  if self.current and self.recorder then
    self.recorder:add(self.now, self.current)
  end
  if self.current and self.seconds > 0 and not self:keyframe_for(self.now).inexact then
    local _ <close> = output.mute()
    self:seek(self.now)
    for _, act in ipairs(pending) do
      acts.perform(self.play, act)
    end
  end
end

function History:close()
  while self.keyframes[1] do
    self:drop_keyframe(1)
  end
end

return History
