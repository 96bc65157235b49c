---@meta
-- Functions of the "nadir" module that build common pieces of a level. Sizes are in metres. Unless
-- it says otherwise, each shape stands on y = 0, starts at the origin, and leads toward -Z.

---@class nadir.Helpers: nadir.Assemblies
local nadir = {}

---Makes a wedge that rises to `height` over `length`. The shape is a convex hull.
---@param fields { width: number, length: number, height: number }
---@return nadir.Shape
function nadir.ramp(fields) end

---Makes a flight of stairs, as a compound of boxes. Each step is `rise` high, 0.18 m by default,
---and `run` deep, 0.28 m by default.
---@param fields { width: number, steps: integer, rise: number?, run: number? }
---@return nadir.Shape
function nadir.stairs(fields) end

---The argument of `nadir.quarter_pipe`.
---@class nadir.CurveFields
---@field radius number The radius of the inner surface, which is the one to ride on.
---@field width number The width of the surface.
---@field thickness number? The thickness behind the surface; 0.3 m by default.
---How many flat pieces make the curve. The default is 96 for a quarter pipe, and 384 for a loop.
---@field segments integer?

---Makes a mesh that curves up from horizontal to vertical.
---@param fields nadir.CurveFields
---@return nadir.Shape
function nadir.quarter_pipe(fields) end

---The argument of `nadir.loop`.
---@class nadir.LoopFields: nadir.CurveFields
---@field shift number? How far the exit is to the right of the entrance; 1.1 × `width` by default.

---Makes a mesh of a full vertical loop.
---@param fields nadir.LoopFields
---@return nadir.Shape
function nadir.loop(fields) end

---Makes a mesh of a ring around the Y axis, centred on the origin. `radius` is the distance to the
---middle of the tube, and `tube` is the tube's own radius. The mesh has `segments` pieces around
---the ring, 64 by default, and `sides` around the tube, 32 by default.
---@param fields { radius: number, tube: number, segments: integer?, sides: integer? }
---@return nadir.Shape
function nadir.torus(fields) end

---A point of a track that has its own bank or width.
---@class (exact) nadir.TrackPoint
---@field position nadir.Vector A point on the middle of the track's surface.
---@field bank_deg number? A positive bank lowers the right edge, for a right turn; 0 by default.
---@field width number? The width at this point; by default, the track's `width`.

---The argument of `nadir.track`.
---@class (exact) nadir.TrackFields
---@field points (nadir.Vector|nadir.TrackPoint)[] The middle of the surface passes through these.
---@field width number The width of the surface.
---@field closed boolean? If true, the track joins its last point to its first.
---@field thickness number? The thickness below the surface; 0.3 m by default.
---@field segments integer? How many flat pieces there are between two points; 16 by default.

---Makes a mesh of a road that follows a Catmull-Rom spline through the points. It also returns the
---pose and width of the road at the ends of its segments, for placing things along it. Each pose
---has its -Z along the road, and its +Y out of the surface.
---@param fields nadir.TrackFields
---@return nadir.Shape
---@return { position: nadir.Vec3, rotation: nadir.Quat, width: number }[] frames
function nadir.track(fields) end

---Returns a function that gives two-dimensional Perlin noise, for terrain. The noise is smooth, and
---stays between -0.71 and 0.71. Where x and z are both whole numbers, it is 0 and has a slope of 1.
---@param seed integer? The default is the value of `--seed`.
---@return fun(x: number, z: number): number
function nadir.perlin(seed) end

---A route of straight lines for a platform to follow.
---@class (exact) nadir.PlatformPath
---@field points nadir.Vector[] Two or more stops, as offsets from the platform's `position`.
---@field speed number The average speed between two stops, in m/s.
---@field wait number? How many seconds the platform waits at each stop; 0 by default.
---If true, the platform goes from the last stop straight to the first. By default it retraces its
---route.
---@field closed boolean?
---@field ease boolean? If true, the platform speeds up and slows down smoothly at each stop.

---The argument of `nadir.platform`. If it has more than one of `sine`, `path` and `spin`, their
---motions are added together.
---@class nadir.PlatformFields: nadir.BodyFields
---Moves the platform to and fro about `position`, by amplitude × sin(2π × time / period + phase).
---`period` is in seconds, and `phase` is in radians and 0 by default.
---@field sine { amplitude: nadir.Vector, period: number, phase: number? }?
---@field path nadir.PlatformPath? Moves the platform along a route.
---@field spin nadir.Vector? Turns the platform at this angular velocity, in rad/s.

---Creates a moving platform: a kinematic body whose pose depends only on the world's time.
---@param world nadir.World
---@param fields nadir.PlatformFields
---@return nadir.Body
function nadir.platform(world, fields) end
