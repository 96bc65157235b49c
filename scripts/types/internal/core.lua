---@meta nadir.core
-- The part of the "nadir" module that is written in C.

---@type nadir
local core

return core
