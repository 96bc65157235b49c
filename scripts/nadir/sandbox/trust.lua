-- The sandbox's rules: which files scripts may use, and the error for whatever needs --trusted.
-- docs/trust.md states the rules for users.
--
-- Paths are compared as real paths: absolute, with every ".." and symbolic link resolved. The real
-- path of a folder ends with a slash here.

local files = require "nadir.util.files"
local host = require "nadir.host"
local native = require "nadir.native"
local project = require "nadir.loader.project"
local shipped = require "nadir.loader.shipped"
local system = require "nadir.system"

local trust = {
  -- Whether the sandbox is on. It stays off with --trusted.
  is_confined = false,
  -- What the user sets to turn the sandbox off, for error messages.
  setting = "--trusted",
  ---@type string? the real path of the project's outermost folder
  project_root = nil,
}

-- The extensions of modules and assets: all that can be loaded from a load-only folder.
local IS_LOADABLE =
  { lua = true, obj = true, stl = true, gltf = true, glb = true, bin = true, png = true }

-- The project's folders and the output folders. Scripts may read and write their files.
local writable_folders = {}
-- Folders from which scripts may load modules and assets, even if they are outside the project.
local load_only_folders = {}
-- The set of scripts that the command line names. Each may be loaded even if it is a link that
-- leads out of the project.
local is_entry_script = {}

---@param folder string "" is the working folder
---@return string real ending with one slash
local function real_folder(folder)
  local real = system.real_path(folder == "" and "." or folder) or folder
  return ((real .. "/"):gsub("^//", "/"))
end

---@param path string a real path
---@param folder string a real path
---@return boolean
local function is_within(path, folder)
  return path:sub(1, #folder) == folder
end

---A folder that is, or contains, the user's home is too broad to be assumed to be a project.
---@param folder string a real path
---@return boolean
local function contains_home(folder)
  return is_within(real_folder(os.getenv "HOME" or "/"), folder)
end

---@return boolean whether the working folder has a "levels" folder, or another of a project's
local function working_folder_looks_like_project()
  for name in native.unordered_next, project.SUBFOLDERS do
    if system.is_folder(project.working_folder .. name) then
      return true
    end
  end
  return false
end

---Finds the folders of a script's project. This also lets scripts load from the working folder and
---from the folder above the script's, as `require` needs, even if those are not in the project.
---@param entry string? the script's path. With none, the project is found as for a shipped script
---@return string[] folders their real paths, outermost first
local function find_project_folders(entry)
  local entry_folders = entry and project.folders_of(entry) or { shipped.STANDARD }
  local script_folder = real_folder(entry_folders[1])
  local parent = entry_folders[2] and real_folder(entry_folders[2])
  local working = real_folder(project.working_folder)
  local is_shipped = is_within(script_folder, shipped.STANDARD)

  local folders = {}
  if working ~= script_folder and (is_within(script_folder, working) or is_shipped) then
    if working_folder_looks_like_project() and not contains_home(working) then
      table.insert(folders, working)
    end
  end
  if not is_shipped then
    if parent and not contains_home(parent) then
      table.insert(folders, parent)
    end
    table.insert(folders, script_folder)
  end

  table.insert(load_only_folders, working)
  if parent then
    table.insert(load_only_folders, parent)
  end
  return folders
end

---Lets scripts use the project of a script that the command line names.
---@param entry string? the script's path; nil if there is none, as for the level picker
function trust.add_project(entry)
  local real = entry and system.real_path(entry) -- A pipe has no real path, and so no project.
  local folders = find_project_folders(real and entry)
  for _, folder in ipairs(folders) do
    table.insert(writable_folders, folder)
  end
  trust.project_root = folders[1]
  if entry then
    is_entry_script[real or entry] = true
  end
end

---Lets scripts use the project of the level that a recording names.
---
---A recording can name any file as its level, and can contain Lua of its own. So a project folder
---becomes writable only if it, or a project folder around it, contains the recording or the working
---folder. Otherwise scripts may only load from it.
---@param level string the level's path
---@param recording string the recording's path
function trust.add_recorded_project(level, recording)
  local is_script = (system.real_path(level) or ""):find "%.lua$"
  local recording_folder = real_folder(files.folder_of(recording))
  local working = real_folder(project.working_folder)
  for _, folder in ipairs(find_project_folders(is_script and level or nil)) do
    if is_within(recording_folder, folder) or is_within(working, folder) then
      trust.project_root = trust.project_root or folder
    end
    table.insert(trust.project_root and writable_folders or load_only_folders, folder)
  end
end

---Lets scripts read and write in a folder that the command line names.
---@param folder string? nil adds nothing
function trust.add_folder(folder)
  if folder then
    table.insert(writable_folders, real_folder(folder))
  end
end

---Creates the output folders, so that scripts can write in them from the start. A folder that
---cannot be created is skipped here, and is reported by the code that later writes to it.
---@param plots string? the folder that --plots names
---@param frames string? the folder that --frames names
function trust.add_outputs(plots, frames)
  if plots then
    local failure = files.make_folders(plots)
    if not failure then
      trust.add_folder(plots)
    end
  end
  if frames and system.make_folder(frames) then
    trust.add_folder(frames)
  end
end

---@param real string a real path
---@param folders string[]
---@return boolean whether the path is in one of the folders, with no hidden name below that folder
local function is_visible_in_any(real, folders)
  for _, folder in ipairs(folders) do
    if is_within(real, folder) and not real:find("/.", #folder, true) then
      return true
    end
  end
  return false
end

---@return boolean whether the working folder is in the project or in an output folder
function trust.is_working_folder_writable()
  return is_visible_in_any(real_folder(project.working_folder), writable_folders)
end

---Like `system.real_path`, but the file and the folders around it need not exist yet.
---@param path string
---@return string? real nil if the path goes through a broken link, whose target cannot be checked
local function resolve(path)
  local real = system.real_path(path)
  if real or system.is_taken(path) then
    return real
  end
  local folder, name = path:match "^(.-)([^/]+)/*$"
  if not name then
    return nil
  end
  local real_parent = resolve(folder == "" and "." or folder)
  return real_parent and real_parent:gsub("/?$", "/", 1) .. name
end

---Whether scripts may use a file in the given way.
---@param path any
---@param access nadir.internal.Access
---@return boolean
function trust.allows(path, access)
  if not trust.is_confined then
    return true
  elseif type(path) ~= "string" then
    return false
  end
  -- The system would cut a path off at a zero byte, so a path with one is never resolved.
  local real = not path:find "\0" and resolve(path)
  if not real then
    return access == "load" and is_entry_script[path] == true
  elseif
    is_within(real, shipped.STANDARD)
    or host.shader_folder and is_within(real, host.shader_folder .. "/")
  then
    return access ~= "write"
  elseif is_visible_in_any(real, writable_folders) then
    return true
  elseif access ~= "load" then
    return false
  elseif is_entry_script[real] then
    return true
  end
  local extension = (real:match "%.(%w+)$" or ""):lower()
  return IS_LOADABLE[extension] == true and is_visible_in_any(real, load_only_folders)
end

---Raises an error at the script's line, unless scripts are trusted.
---@param name string the function or path that the script asked for
---@param action string completes the sentence "scripts cannot ... without --trusted"
function trust.require_trusted(name, action)
  if trust.is_confined then
    local format = "%s%s: scripts cannot %s without %s"
    error(format:format(native.location(), name, action, trust.setting), 0)
  end
end

---Raises an error at the script's line, unless scripts may use a file in the given way.
---@param path any
---@param access nadir.internal.Access
function trust.check(path, access)
  if not trust.allows(path, access) then
    local verb = access == "write" and "change" or "read"
    local action = verb .. " hidden files, or any outside their project and output folders,"
    trust.require_trusted(tostring(path), action)
  end
end

return trust
