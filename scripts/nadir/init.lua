-- The module that scripts require: the C bindings, and the classes that are written in Lua.

local nadir = require "nadir.core"

nadir.vehicle = require("nadir.vehicle").define
nadir.camera = require("nadir.camera").define

require "nadir.fleet" -- world:spawn
require("nadir.modules").install()

return nadir
