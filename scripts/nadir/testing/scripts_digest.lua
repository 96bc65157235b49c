-- The `scripts` column of a sweep's results: one digest of the text of every file that a trial
-- read. A stored row is reused only if its digest shows that the scripts are the same.

local files = require "nadir.util.files"
local shipped = require "nadir.loader.shipped"
local system = require "nadir.system"

local scripts_digest = {}

-- Holds a file for each release. Each line has the `system.digest` of one of that release's shipped
-- scripts, in hexadecimal, then a space and the script's shipped name.
local RELEASES_FOLDER = system.script_folder .. "/digests/"

---@param name string the name of a file in RELEASES_FOLDER
---@return table<string, integer> digests by shipped name
local function read_release(name)
  local digests = {}
  for digest, script in assert(files.read(RELEASES_FOLDER .. name)):gmatch "(%x+) (%S+)" do
    digests[script] = tonumber(digest, 16)
  end
  return digests
end

---The files' own digests are sorted, so neither their paths nor their order affects the result.
---@param paths table<string, true> a path that is not a file is left out
---@param substitutes table<string, integer>? by shipped name: digests to use for those files
---@return string
function scripts_digest.of(paths, substitutes)
  local digests = {}
  for path in pairs(paths) do
    local name = substitutes and system.is_file(path) and shipped.name_of(path)
    if substitutes and name then
      digests[#digests + 1] = substitutes[name] -- A file that the release lacked is left out.
    elseif system.is_file(path) then
      digests[#digests + 1] = system.digest(files.read(path) or "")
    end
  end
  table.sort(digests)
  return ("s%016x"):format(system.digest(table.concat(digests, " ")))
end

---Whether a stored digest is of these files, either as they are, or with the shipped scripts as
---they were in an earlier release. A new release may reword those without changing what they do.
---@param paths table<string, true>
---@param stored string
---@return boolean
function scripts_digest.matches(paths, stored)
  if scripts_digest.of(paths) == stored then
    return true
  end
  for _, name in ipairs(assert(system.list_folder(RELEASES_FOLDER))) do
    if scripts_digest.of(paths, read_release(name)) == stored then
      return true
    end
  end
  return false
end

return scripts_digest
