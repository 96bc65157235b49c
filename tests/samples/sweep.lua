-- The scenario of sweep-1.csv, which holds a digest of this file's text.

local nadir = require "nadir"
local t = require "nadir.test"

t.scenario("score", { sweep = { x = { 0, 2 }, mode = { "calm", "wild" } } }, function()
  local x, mode = nadir.tune("x", 0), nadir.tune("mode", "calm")
  return (x > 0 or mode == "wild") and x + #mode + (mode == "wild" and 0.5 or 0)
    or error('calm, and "zero"', 0)
end)
