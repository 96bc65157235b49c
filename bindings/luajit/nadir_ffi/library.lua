-- Finds and loads libnadir-play. Returns the FFI namespace of its functions and constants.

require "nadir_ffi.declarations"
local ffi = require "ffi"

local NAME = "libnadir-play.so." .. ffi.C.ND_PLAY_ABI_VERSION

---Looks beside this file, then in a checkout's build, and then leaves it to the system.
---@return string path
local function find()
  local folder = debug.getinfo(1, "S").source:match "^@(.*/)" or "./"
  for _, path in ipairs { folder .. NAME, folder .. "../../../build/" .. NAME } do
    local file = io.open(path)
    if file then
      file:close()
      return path
    end
  end
  return NAME
end

local ok, library = pcall(ffi.load, os.getenv "NADIR_LIBRARY" or find())
if not ok then
  error(("%s. Install Nadir, or set NADIR_LIBRARY to its %s"):format(library, NAME), 0)
end
return library --[[@as any]]
