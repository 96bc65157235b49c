---@meta nadir.host
-- What the nadir program's C code gives its Lua code. The script runtime never uses it.

---@class nadir.internal.host
---@field version string
---@field shader_folder string
---@field is_terminal fun(descriptor: integer): boolean
---@field catch_interrupt fun() the first Ctrl-C then only sets a flag
---@field is_interrupted fun(): boolean
---@field guard fun(fn: function, ...: any): ... calls `fn` under the time limit
---@field limit fun(seconds: number, fn: function, ...: any): ... the same for a scenario
---@field set_time_limit fun(seconds: number)
---@field set_memory_limit fun(megabytes: integer)
---@field explain fun(message: any): any names the limit, if that is why there was not enough memory
---@field refuse_finalizers fun() `setmetatable` then raises for a metatable with `__gc`
---@field count_processors fun(): integer
---@field start_child fun(): integer, integer its id, or 0 in the child; and its output
---@field receive fun(pipes: integer[], milliseconds: integer): table<integer, string> "" at an end
---@field end_child fun(child: integer, pipe: integer, kill: boolean?): string, boolean its fate
local host = {}

---@param width integer
---@param height integer
---@param title string? with none, it is off screen
---@param shaders string their folder
---@param scale number of the overlay; 0 for the display's
---@return nadir.internal.View?
---@return string? failure
function host.open_view(width, height, title, shaders, scale) end

return host
