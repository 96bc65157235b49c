-- nadir.load_sound. A sound file is found, watched and recorded as a module is.

local check = require "nadir.util.check"
local environment = require "nadir.loader.environment"
local files = require "nadir.util.files"
local native = require "nadir.native"

local sound_files = {}

local MAX_FILE_BYTES = 128 * 2 ^ 20

---@type table<nadir.Sound, true> those that have been loaded since a player last emptied this
sound_files.unprepared = setmetatable({}, { __mode = "k" })

---@type table<nadir.Sound, string> the real path of each sound's file
sound_files.path_of = setmetatable({}, { __mode = "k" })

-- By real path: the last contents that were opened, and the result.
---@type table<string, { contents: string, sound: nadir.Sound?, failure: string? }>
local cache = {}

---@param path string a real path
---@param contents string
---@return nadir.Sound? sound
---@return string? failure
local function open(path, contents)
  local cached = cache[path]
  if not cached or cached.contents ~= contents then
    local sound, failure = native.open_sound(contents)
    cached = { sound = sound, failure = failure, contents = contents }
    cache[path] = cached
    if sound then
      sound_files.path_of[sound], sound_files.unprepared[sound] = path, true
    end
  end
  cached.contents = contents -- Comparing a string with itself is quick, and with a copy is not.
  return cached.sound, cached.failure
end

---Raises if a file is too large, without reading it.
---@param path string
local function check_size(path)
  environment.permissions.check(path, "load")
  local file <close> = io.open(path, "rb")
  local size = file and file:seek "end" or 0
  if size > MAX_FILE_BYTES then
    local format = "%s: the file has %.0f MB, and the limit is %.0f MB: save it as Ogg Vorbis"
    check.fail("load_sound", format, path, math.ceil(size / 2 ^ 20), MAX_FILE_BYTES / 2 ^ 20)
  end
end

---Implements nadir.load_sound.
---@param modules nadir.internal.ModuleSet
---@param name any
---@param ... any
---@return nadir.Sound
function sound_files.load_sound(modules, name, ...)
  if select("#", ...) > 0 then
    check.fail("load_sound", "takes only a path: give the options to world:sound")
  end
  local path = modules:find_file("load_sound", name)
  check_size(path)
  local sound, failure = open(files.canonical(path), modules:read(path))
  return sound or check.fail("load_sound", "%s: %s", path, failure)
end

---A script may keep a sound across a reload, and never load it again. This follows its file.
---@param sound nadir.Sound
---@param play nadir.internal.Play?
---@return nadir.Sound newest the play's present version of the file, if that is a good one
function sound_files.newest(sound, play)
  local path = sound_files.path_of[sound]
  local contents = play and play.modules.edits[path]
  return contents and open(path, contents) or sound
end

return sound_files
