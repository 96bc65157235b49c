---@meta nadir.system
-- Files and the clock, for the Lua library (bindings/play/system.c). This module is not part of the
-- public API.

---@class nadir.internal.system
---@field script_folder string the real path of the shipped scripts, with no final slash
local system = {}

---Whether a path leads to anything but a folder. A pipe or a device counts as a file.
---@param path string
---@return boolean
function system.is_file(path) end

---@param path string
---@param excluding_links boolean? if true, a symbolic link to a folder does not count
---@return boolean
function system.is_folder(path, excluding_links) end

---Whether anything has this name, even a symbolic link that leads nowhere.
---@param path string
---@return boolean
function system.is_taken(path) end

---Whether a path names a symbolic link.
---@param path string
---@return boolean
function system.is_link(path) end

---@param path string
---@return string? real the absolute path with no links, or nil if nothing is there
function system.real_path(path) end

---Returns a string that changes whenever the file does. Returns nil if the file is missing, or has
---changed so recently that another change might leave its time the same.
---@param path string
---@return string?
function system.stamp(path) end

---Creates one folder. It is not a failure if something has that name already.
---@param path string
---@return true?
---@return string? cause
function system.make_folder(path) end

---@param path string
---@return string[]? names in no particular order, and without those that start with a dot
---@return string? cause
function system.list_folder(path) end

---The 64-bit FNV-1a hash of a text.
---@param text string
---@param earlier integer? the hash of the text before this, to continue from
---@return integer
function system.digest(text, earlier) end

---@return number seconds since an arbitrary start, on a monotonic clock
function system.clock() end

---@param seconds number at most 0.9 of it is slept
function system.sleep(seconds) end

return system
