---@meta nadir.host
-- What the program gives the Lua library. It is no part of the API.

---@class nadir.internal.host
---@field version string
---@field script_folder string where the shipped scripts are
---@field shader_folder string
---@field is_file fun(path: string): boolean
---@field is_folder fun(path: string, not_by_link: boolean?): boolean
---@field is_taken fun(path: string): boolean by anything, even a link that leads nowhere
---@field is_link fun(path: string): boolean
---@field real_path fun(path: string): string?
---@field stamp fun(path: string): string? differs after any change; nil if too fresh to be sure
---@field make_folder fun(path: string): true?, string?
---@field list_folder fun(path: string): string[]?, string? in no order, and without hidden names
---@field digest fun(text: string, earlier: integer?): integer
---@field clock fun(): number
---@field sleep fun(seconds: number) for under a second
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

return host
