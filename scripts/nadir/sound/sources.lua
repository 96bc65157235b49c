-- world:sound, which makes a sound source.
--
-- A source is only data: what plays, where, and how far it has got in simulated time. It is a job,
-- so it is found, matched on a reload and rewound as a timer is. Nothing here knows whether anyone
-- is listening. listener.lua turns the sources into voices.

local assembly = require "nadir.sim.assembly"
local check = require "nadir.util.check"
local driver = require "nadir.sim.driver"
local jobs = require "nadir.time.jobs"
local native = require "nadir.native"
local scheduler = require "nadir.sim.scheduler"
local sound_files = require "nadir.sound.sound_files"
local time_queue = require "nadir.sim.time_queue"
local world_storage = require "nadir.sim.world_storage"

---What a script can give and read back.
---@class nadir.internal.SoundSettings
---@field sound nadir.Sound
---@field loop boolean
---@field body nadir.Body?
---@field position nadir.Vec3?
---@field volume number
---@field pitch number
---@field radius number

---@class nadir.internal.SoundSource: nadir.internal.Job
---@field settings nadir.internal.SoundSettings
---@field declared nadir.internal.SoundSettings as the last call of world:sound gave them
---@field since number the tick at which the pitch was last set
---@field played number how many seconds of the sound had been played by then
---@field played_out_at integer? the tick in which a one-shot came to its end

local sources = {}

local MAX_SOURCES = 10000 -- In one world.
local DEFAULT_RADIUS = 5 -- m
-- The least and the most of each number.
local RANGES = { volume = { 0, 1e6 }, pitch = { 0, 1000 }, radius = { 0.001, 1e9 } }
local SETTABLE = { "volume", "pitch", "radius", "position" }

-- A device plays a little behind the simulation. So that it can finish a one-shot, the one-shot
-- stays in the world's list for this many simulated seconds after its end.
local TAIL_SECONDS = 0.25
-- With fewer sources than this, dropping those that have ended is not worth a pass.
local MIN_SWEEP = 16

local OPTIONS = {
  name = "string",
  owner = true,
  body = "body or vehicle or character",
  position = true,
  volume = true,
  pitch = true,
  radius = true,
  loop = "boolean",
}

-- The fields that the scheduler and this file may add to a source. Any other name is a mistake.
local OWN_FIELDS = {}
for name in
  ("name owner subject due slot has_ended is_declared played_out_at followers"):gmatch "%S+"
do
  OWN_FIELDS[name] = true
end

local SOURCE = scheduler.define("sound", "sound_source")

local storage_of = world_storage.slot(function()
  ---@type { list: nadir.internal.SoundSource[], sweep_at: integer }
  return { list = {}, sweep_at = MIN_SWEEP }
end)

---@param source nadir.internal.SoundSource
---@param tick number
---@return number seconds how much of its sound has been played by then. A loop's keeps growing
function sources.played_at(source, tick)
  local seconds = (tick - source.since) / source.schedule.world.rate
  return source.played + seconds * source.settings.pitch
end

---Makes a one-shot due when its sound runs out at its present pitch.
---@param source nadir.internal.SoundSource
local function schedule_end(source)
  local world, settings = source.schedule.world, source.settings
  if settings.loop or settings.pitch == 0 then
    time_queue.remove(source.schedule.queue, source)
  else
    local left = sound_files.newest(settings.sound, driver.play_of(world)).duration - source.played
    scheduler.sleep(source, source.since, math.max(left, 0) / settings.pitch)
  end
end

SOURCE.start = schedule_end

---@param source nadir.internal.SoundSource
function SOURCE.wake(source)
  source.played_out_at = source.schedule.world.tick
  scheduler.finish(source)
end

function SOURCE.release() end

---@param source nadir.internal.SoundSource
---@param name string
---@param value any
local function change(source, name, value)
  local is_retimed = (name == "pitch" or name == "sound") and source.valid
  if is_retimed then
    local tick = source.schedule.world.tick
    source.played, source.since = sources.played_at(source, tick), tick
  end
  source.settings[name] = value
  if is_retimed then
    schedule_end(source)
  end
end

---@param name string one of SETTABLE
---@param value any
---@return any
local function read_setting(name, value)
  local range = RANGES[name]
  if not range then
    return value ~= nil and assembly.check_vector("sound", name, value) or nil
  elseif type(value) ~= "number" or not (value >= range[1] and value <= range[2]) then
    check.type("sound", name, value, "number")
    check.range("sound", name, value, range[1], range[2])
  end
  return value + 0.0
end

local get_job_field = SOURCE.metatable.__index

function SOURCE.metatable.__index(source, key)
  local value = source.settings[key]
  if value ~= nil then
    return value
  end
  return get_job_field(source, key)
end

function SOURCE.metatable.__newindex(source, key, value)
  if RANGES[key] or key == "position" then
    check.writable "sound"
    change(source, key, read_setting(key, value))
  elseif OWN_FIELDS[key] then
    rawset(source, key, value)
  elseif OPTIONS[key] or source[key] ~= nil then
    check.fail("sound", "%s cannot be set", key)
  else
    check.fail("sound", "%s", native.unknown_name_message("property", tostring(key), SETTABLE))
  end
end

---@param source nadir.internal.SoundSource
---@return boolean whether it is playing, or has only just played to its end
function sources.is_audible(source)
  if source.played_out_at then
    local world = source.schedule.world
    return world.tick - source.played_out_at <= TAIL_SECONDS * world.rate
  end
  return source.valid
end

---@param list nadir.internal.SoundSource[]
---@param is_kept fun(source: nadir.internal.SoundSource): boolean
---@return nadir.internal.SoundSource[]
local function filter(list, is_kept)
  local kept = {}
  for _, source in ipairs(list) do
    kept[#kept + 1] = is_kept(source) and source or nil
  end
  return kept
end

---Drops the sources that have ended, each time that the list has doubled. Raises at the limit.
---@param world nadir.World
local function make_room(world)
  local storage = storage_of(world)
  if #storage.list >= storage.sweep_at then
    local kept = filter(storage.list, sources.is_audible)
    storage.list = #kept < MAX_SOURCES and kept or filter(kept, scheduler.may_run)
    storage.sweep_at = math.min(math.max(2 * #storage.list, MIN_SWEEP), MAX_SOURCES)
  end
  if #storage.list >= MAX_SOURCES then
    check.fail("sound", "a world can have at most %d sounds playing at once", MAX_SOURCES)
  end
end

---@param world nadir.World
---@return nadir.internal.SoundSource[] list oldest first. Some may have ended
function sources.list(world)
  return storage_of(world).list
end

---@param world nadir.World
---@param sound any
---@param options any
---@return nadir.internal.SoundSettings
local function read_settings(world, sound, options)
  if native.type(sound) ~= "sound" then
    local format = "the first argument must be a sound from nadir.load_sound, got %s"
    check.fail("sound", format, native.type(sound))
  end
  check.fields("sound", options, OPTIONS)
  local member = options.body
  if member and not member.valid then
    check.fail("sound", "the %s has been destroyed (check .valid first)", native.type(member))
  elseif member and member.world ~= world then
    check.fail("sound", "body must not belong to another world")
  end
  local settings = {
    sound = sound,
    loop = options.loop or false,
    body = member and native.type(member) ~= "body" and member.body or member,
    volume = 1.0,
    pitch = 1.0,
    radius = DEFAULT_RADIUS + 0.0,
  }
  for _, name in ipairs(SETTABLE) do
    if options[name] ~= nil then
      settings[name] = read_setting(name, options[name])
    end
  end
  return settings
end

---After a reload, a source takes the settings that the edit changed, and keeps its place in the
---sound. The others stay as play has left them.
---@param source nadir.internal.SoundSource
---@param fields nadir.internal.SoundSource
local function update(source, fields)
  local settings = fields.settings
  for _, name in ipairs { "sound", "body", table.unpack(SETTABLE) } do
    if settings[name] ~= source.declared[name] and source.valid then
      change(source, name, settings[name])
      source.subject = source.settings.body
    end
  end
  source.declared = settings
end

---Implements world:sound.
---@param world nadir.World
---@param sound any
---@param options any
---@return nadir.internal.Job
function sources.sound(world, sound, options)
  options = options == nil and {} or options
  local settings = read_settings(world, sound, options)
  local fields = {
    subject = settings.body,
    settings = settings,
    declared = check.merge(settings),
    since = world.tick,
    played = 0,
  }
  -- A reload never matches a loop with a one-shot, or unnamed sources of two files. So a line that
  -- is added to `build` is heard, and does not take over a one-shot that has ended.
  local file = options.name and "" or sound_files.path_of[sound]
  local variety = (settings.loop and "loop " or "one-shot ") .. file
  make_room(world)
  local common = { name = options.name, owner = options.owner }
  local source = jobs.make(world, SOURCE, common, fields, update, variety)
  if rawequal(source, fields) then
    table.insert(storage_of(world).list, source)
  end
  return source
end

return sources
