-- What a host gives to every play in its Lua state.
--
-- The defaults suit a host that trusts its scripts and sets no limits. The nadir program replaces
-- them at start-up with its sandbox, its watchdog and its command line's tuning. Nothing here
-- belongs to one play, and no play changes it.

local native = require "nadir.native"

---How a script wants to use a file. "load" means reading it as a module or an asset.
---@alias nadir.internal.Access "load"|"read"|"write"

---Decides what scripts may do.
---@class nadir.internal.Permissions
---@field is_confined boolean false if scripts may do anything
---@field allows fun(path: any, access: nadir.internal.Access): boolean
---@field check fun(path: any, access: nadir.internal.Access) raises unless `allows` is true
---@field require_trusted fun(name: string, action: string) raises if scripts are confined

---@class nadir.internal.Environment
---@field guard fun(fn: function, ...: any): ... calls a script's function under the host's limits
---@field permissions nadir.internal.Permissions
---@field globals table the globals that scripts start with
---@field libraries table<string, table> scripts' copies of Lua's standard libraries, if any
---@field public package table what scripts see as `package`
---@field public_modules table<string, true> "nadir.*" modules that confined scripts may require
---@field overrides nadir.internal.Overrides the tuning that each play starts with
---@field on_file fun(path: string)? is told of each file that a script reads or looks for
---@field on_tunable fun(name: string)? is told of each tunable that a script declares
local environment = {
  guard = native.call_with_traceback,
  permissions = {
    is_confined = false,
    allows = function()
      return true
    end,
    check = function() end,
    require_trusted = function() end,
  },
  globals = _G,
  libraries = {},
  package = package,
  public_modules = {},
  overrides = {},
}

return environment
