-- The module that scripts require: the C bindings, and the classes that are written in Lua.

local nadir = require "nadir.core"

nadir.type = require("nadir.native").type
nadir.vehicle = require("nadir.vehicle").define
nadir.character = require("nadir.character").define
nadir.camera = require("nadir.camera").define

nadir.tune = require("nadir.tuning").tune
nadir.command = require("nadir.commands").register

-- The level helpers load on first use, which keeps start-up quick.
local HELPERS = { perlin = "nadir.noise", platform = "nadir.platform" }
for _, name in ipairs { "ramp", "stairs", "quarter_pipe", "loop", "torus", "track" } do
  HELPERS[name] = "nadir.geometry"
end
for _, name in ipairs { "load_mesh", "load_hull", "load_scene", "load_heightfield" } do
  HELPERS[name] = "nadir.import"
end
setmetatable(nadir, {
  __index = function(_, name)
    local module = HELPERS[name] and require(HELPERS[name])
    return type(module) == "table" and module[name] or module
  end,
  __pairs = function()
    local all = {}
    for _, names in ipairs { nadir, HELPERS } do
      for name in next, names do
        all[name] = nadir[name]
      end
    end
    return next, all
  end,
})

require "nadir.director" -- world:planet
require "nadir.events" -- world:on
require "nadir.fleet" -- world:spawn

require("nadir.output").install()

return nadir
