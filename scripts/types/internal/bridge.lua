---@meta nadir.bridge
-- What the Lua code of libnadir-play needs of its host. bindings/play/api/bridge.c defines it.

local bridge = {}

---Passes a line to the host's log function, if it has one.
---@param line string
---@param is_notice boolean? whether it is from Nadir, and not from a script
function bridge.log(line, is_notice) end

---Calls the host's loader.
---@param path string within the project
---@return string? text
function bridge.read_from_host(path) end

---Reads one of the scripts that are built into the library.
---@param path string within scripts/
---@return string? text
function bridge.read_embedded(path) end

---Sets the world that the host's bodies belong to.
---@param world nadir.World?
function bridge.set_world(world) end

---Sets the fields of nd_play_info.
---@param tick integer
---@param is_repeat boolean
---@param has_quit boolean
---@param is_recording any
function bridge.set_info(tick, is_repeat, has_quit, is_recording) end

return bridge
