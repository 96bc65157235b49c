-- Which folders make up the project of a level or scenario file.

local files = require "nadir.util.files"
local shipped = require "nadir.loader.shipped"
local system = require "nadir.system"

local project = {}

-- The working folder, or the project that a host has named in its place. It is "" or ends with "/".
project.working_folder = ""

-- A script in a folder with one of these names belongs to the project in the folder above.
project.SUBFOLDERS =
  { levels = true, scenarios = true, vehicles = true, characters = true, cameras = true }

---@param entry string a level or scenario file
---@return string[] folders the file's own, then the one above if that is its project's
function project.folders_of(entry)
  local folder = files.folder_of(entry)
  if not project.SUBFOLDERS[(system.real_path(folder .. ".") or ""):match "[^/]*$"] then
    return { folder }
  end
  local parent, own = folder:match "^(.-)([^/]*)/$"
  return { folder, project.SUBFOLDERS[own] and parent or folder .. "../" }
end

---Where `require` looks, after the folder of the script that calls it. See docs/levels.md.
---@param entry string? a level or scenario file
---@return string[] folders
function project.search_folders(entry)
  local folders = entry and project.folders_of(entry) or {}
  local root = folders[2] and files.canonical(folders[2] .. ".") .. "/"
  -- The shipped scripts are one project, so a shipped level finds the shipped classes before any
  -- of the same name in the working folder.
  local is_shipped = root == shipped.STANDARD or root == shipped.EXAMPLES
  local rest = is_shipped and { shipped.STANDARD, shipped.EXAMPLES, project.working_folder }
    or { project.working_folder, shipped.STANDARD, shipped.EXAMPLES }
  return table.move(rest, 1, #rest, #folders + 1, folders)
end

return project
