---@meta
-- The level helpers, which are members of the "nadir" module. Unless it says otherwise, a shape
-- stands on y = 0, starts at the origin, and leads toward -Z.

---@class nadir.Helpers
local nadir = {}

---A wedge, as a hull.
---@param fields { width: number, length: number, height: number }
---@return nadir.Shape
function nadir.ramp(fields) end

---A compound. Each step is 0.18 m high and 0.28 m deep by default.
---@param fields { width: number, steps: integer, rise: number?, run: number? }
---@return nadir.Shape
function nadir.stairs(fields) end

---@class nadir.CurveFields
---@field radius number of the surface that is ridden
---@field width number
---@field thickness number? 0.3 by default
---@field segments integer?

---A mesh that curves from level up to vertical.
---@param fields nadir.CurveFields
---@return nadir.Shape
function nadir.quarter_pipe(fields) end

---@class nadir.LoopFields: nadir.CurveFields
---@field shift number? how far to the right it comes out; 1.1 widths by default

---A mesh that curves all the way over.
---@param fields nadir.LoopFields
---@return nadir.Shape
function nadir.loop(fields) end

---A mesh ring about Y, centred on the origin. `radius` is to the middle of the tube.
---@param fields { radius: number, tube: number, segments: integer?, sides: integer? }
---@return nadir.Shape
function nadir.torus(fields) end

---@class (exact) nadir.TrackPoint
---@field position nadir.Vector
---@field bank_deg number? positive lowers the right edge, for a right turn
---@field width number?

---@class (exact) nadir.TrackFields
---@field points (nadir.Vector|nadir.TrackPoint)[] that the middle of its surface passes through
---@field width number
---@field closed boolean?
---@field thickness number? 0.3 by default
---@field segments integer? between two points; 16 by default

---A mesh swept along a Catmull-Rom spline, and its frames, for placing things along it.
---@param fields nadir.TrackFields
---@return nadir.Shape
---@return { position: nadir.Vec3, rotation: nadir.Quat, width: number }[] frames
function nadir.track(fields) end

---Smooth noise that is 0 at whole numbers, has a slope of 1 there, and stays within 0.71 of 0.
---@param seed integer? `--seed` by default
---@return fun(x: number, z: number): number
function nadir.perlin(seed) end

---@class (exact) nadir.PlatformPath
---@field points nadir.Vector[] offsets from `position`
---@field speed number on average
---@field wait number? seconds at each point
---@field closed boolean? goes round, instead of there and back
---@field ease boolean? starts and stops gently

---The motions add up.
---@class nadir.PlatformFields: nadir.BodyFields
---@field sine { amplitude: nadir.Vector, period: number, phase: number? }?
---@field path nadir.PlatformPath?
---@field spin nadir.Vector? an angular velocity, for a turntable

---A kinematic body that moves by the world's time.
---@param world nadir.World
---@param fields nadir.PlatformFields
---@return nadir.Body
function nadir.platform(world, fields) end
