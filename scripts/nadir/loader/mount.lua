-- Folders that are not on disk. libnadir-play has the shipped scripts built in, and a host may give
-- a project's files through a loader of its own. Once such a folder is mounted, the library finds,
-- reads and watches its files as it does any others.

local files = require "nadir.util.files"
local system = require "nadir.system"

---Each function takes a path within the folder, with no "." or ".." in it.
---@class nadir.internal.Mount
---@field read fun(name: string): string?
---@field is_constant boolean? whether its files never change

local mount = {}

-- Where the built-in scripts and the files from a host's loader appear.
mount.EMBEDDED, mount.HOST = "/<nadir>/", "/<host>/"

---@type table<string, nadir.internal.Mount> by folder
local mounts = {}

---@param path string
---@return boolean whether it is in one of the two folders
function mount.is_virtual(path)
  return path:sub(1, #mount.HOST) == mount.HOST or path:sub(1, #mount.EMBEDDED) == mount.EMBEDDED
end

---@param folder string
---@return boolean whether it is mounted
function mount.has(folder)
  return mounts[folder] ~= nil
end

---Finds a path's mounted folder. As at the root of a disk, ".." leads no higher than that folder.
---@param path any
---@return string? folder nil if the path is in none
---@return string name the path within that folder
---@return boolean is_folder whether the path ends as only a folder's can
local function resolve(path)
  local folder = type(path) == "string" and (path .. "/"):match "^/<%a+>/" or nil
  if not mounts[folder] then
    return nil, "", false
  end
  local parts, last = {}, ""
  for part in path:sub(#folder + 1):gmatch "[^/]*" do
    last = part
    if part == ".." then
      parts[#parts] = nil
    elseif part ~= "." and part ~= "" then
      parts[#parts + 1] = part
    end
  end
  return folder, table.concat(parts, "/"), last == "" or last == "." or last == ".."
end

-- What each function of `system` gives for a mounted path. A loader cannot list its folders, so any
-- path that is written as a folder's is taken to be one.
local answers = {}

function answers.is_file(folder, name, is_folder)
  return not is_folder and mounts[folder].read(name) ~= nil
end

function answers.is_folder(_, _, is_folder)
  return is_folder
end

function answers.is_taken(folder, name, is_folder)
  return is_folder or answers.is_file(folder, name)
end

function answers.real_path(folder, name, is_folder)
  return answers.is_taken(folder, name, is_folder) and (folder .. name):gsub("/$", "") or nil
end

function answers.stamp(folder)
  return mounts[folder].is_constant and "constant" or nil
end

local function read(folder, name, is_folder)
  local text = not is_folder and mounts[folder].read(name)
  return text or false, not text and folder .. name .. ": No such file or directory" or nil
end

---Replaces a function of a path with one that answers for mounted paths itself.
---@param module table
---@param name string
---@param answer fun(folder: string, name: string, is_folder: boolean): ...
local function intercept(module, name, answer)
  local on_disk = module[name]
  module[name] = function(path, ...)
    local folder, within, is_folder = resolve(path)
    if folder then
      return answer(folder, within, is_folder)
    end
    return on_disk(path, ...)
  end
end

---@param folder string `mount.EMBEDDED` or `mount.HOST`
---@param source nadir.internal.Mount
function mount.add(folder, source)
  if not next(mounts) then
    for name, answer in pairs(answers) do
      intercept(system, name, answer)
    end
    intercept(files, "read", read)
  end
  mounts[folder] = source
end

return mount
