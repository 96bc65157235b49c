-- Runs Nadir's levels, vehicles and characters in LuaJIT and LÖVE, through the FFI.

local C = require "nadir_ffi.library"
local Play = require "nadir_ffi.play"
local ffi = require "ffi"
local shapes = require "nadir_ffi.shapes"
local values = require "nadir_ffi.values"

local nadir = {
  open = Play.new,
  vec3 = values.vec3,
  quat = values.quat,
  box = shapes.box,
  sphere = shapes.sphere,
  capsule = shapes.capsule,
  cylinder = shapes.cylinder,
  hull = shapes.hull,
  mesh = shapes.mesh,
  heightfield = shapes.heightfield,
  C = C, -- The functions of <nadir/play.h> and <nadir/vector.h>, as they are in C.
}

---Returns the 4 x 4 matrix from a pose's local space to the world, column by column.
---@param pose { position: table?, rotation: table? } such as a body in a frame, or its camera
---@param origin table? positions come out relative to this: give the camera's, to stay precise
---@return number[]
function nadir.matrix(pose, origin)
  local matrix, list = ffi.new "float[16]", {}
  C.nd_pose_to_matrix(values.to_pose(pose.position, pose.rotation), origin or {}, matrix)
  for i = 1, 16 do
    list[i] = matrix[i - 1]
  end
  return list
end

return nadir
