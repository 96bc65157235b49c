-- Writes the shipped hero, scripts/characters/hero.glb:
--   build/nadir run tests/api/write_hero.lua --headless --trusted

local system = require "nadir.system"

return {
  build = function()
    local file <close> = assert(io.open(system.script_folder .. "/characters/hero.glb", "wb"))
    assert(file:write((require "hero.file")))
  end,
}
