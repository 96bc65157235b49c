---@meta nadir.host
-- What the program gives the Lua library. It is no part of the API.

---@class nadir.internal.host
---@field script_folder string where the shipped scripts are
---@field is_file fun(path: string): boolean
---@field real_path fun(path: string): string?
---@field guard fun(fn: function, ...: any): ... calls `fn` under the time limit
local host = {}

return host
