-- Drives the shipped level `crates` for two seconds, and prints the speed and the hash.
local nadir = require "nadir_ffi"

local play = nadir.open "crates"
play:set_action("throttle", 1)
play:step(120)
print(("%.0f m/s"):format(-play:get_body(play:find "player").velocity.z))
print(play:hash())
play:close()
