---@meta nadir.system
-- Files and the clock, for the Lua library. It is no part of the API.

---@class nadir.internal.system
---@field script_folder string where the shipped scripts are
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
local system = {}

return system
