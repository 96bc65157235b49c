---@meta nadir.core
-- The part of the "nadir" module that is written in C: the constructors of worlds, shapes, vectors
-- and the like. The Lua library requires this instead of "nadir", which is built on top of it.

---@type nadir
local core

return core
