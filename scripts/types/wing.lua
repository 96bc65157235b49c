---@meta
-- Wings.

---The argument of `body:wing`. It describes a whole wing, from tip to tip. Vectors are in the
---body's local space, and angles are in radians.
---@class (exact) nadir.WingFields
---@field name string? A name for `world:find`.
---Where the lift acts: the middle of the span, a quarter of the chord behind the leading edge.
---Required, unless a vehicle class inherits it.
---@field at nadir.Vector?
---@field area number? The area in m². Required, unless a vehicle class inherits it.
---The way that positive lift points; { 0, 1, 0 } by default. A fin has { 1, 0, 0 }.
---@field normal nadir.Vector?
---@field forward nadir.Vector? The way that the leading edge faces; { 0, 0, -1 } by default.
---The square of the span, over the area; 6 by default. A longer wing gives more lift for each
---degree, and has less induced drag.
---@field aspect_ratio number?
---@field incidence number? How far the leading edge is raised; 0 by default.
---@field dihedral number? How far each tip is raised, which levels a sideslip; 0 by default.
---@field stall_angle number? The angle of attack at which the stall begins; 0.26 (15°) by default.
---@field zero_lift_drag number? The drag coefficient when there is no lift; 0.015 by default.
---@field efficiency number? Oswald's efficiency, which divides the induced drag; 0.85 by default.
---The fraction of the chord that the control surface takes up; 0.25 by default. With 1, the whole
---wing turns.
---@field flap number?
---@field deflection number? The control surface's angle, from -1 to 1. Positive adds lift.
---An angle from -1 to 1 that is added to the left half's deflection, and taken from the right
---half's. Positive rolls to the right.
---@field aileron number?

---A wing, made by `body:wing`. The air pushes on it in each tick, and it is destroyed with its
---body. What it reports is from the last tick in which that body was awake. A property is read-only
---unless it says that it can be set.
---@class nadir.Wing
---@field valid boolean False once the wing or its body is destroyed.
---@field world nadir.World The world that the wing is in.
---@field body nadir.Body The body that the wing is on.
---@field force nadir.Vec3 The air's force on the wing, in N, in world space.
---@field lift number The part of that force which is across the airflow, in N.
---@field drag number The part of that force which is along the airflow, in N.
---@field airspeed number The wing's speed through the air, in m/s.
---@field angle_of_attack number From -π to π radians, with the incidence.
---@field stall number From 0, before the stall, to 1, when all the flow has separated.
---@field name string? The name for `world:find`. Can be set.
---@field at nadir.Vec3 Where the lift acts, in the body's local space. Can be set.
---@field area number The area in m². Can be set.
---@field normal nadir.Vec3 The way that positive lift points, in local space. Can be set.
---@field forward nadir.Vec3 The way that the leading edge faces, in local space. Can be set.
---@field aspect_ratio number The square of the span, over the area. Can be set.
---@field incidence number How far the leading edge is raised, in radians. Can be set.
---@field dihedral number How far each tip is raised, in radians. Can be set.
---@field stall_angle number The angle of attack at which the stall begins. Can be set.
---@field zero_lift_drag number The drag coefficient when there is no lift. Can be set.
---@field efficiency number Oswald's efficiency, from 0.1 to 1. Can be set.
---@field flap number The fraction of the chord that the control surface takes up. Can be set.
---@field deflection number The control surface's angle, from -1 to 1 radians. Can be set.
---@field aileron number The opposite deflection of the two halves, in radians. Can be set.
local Wing = {}

---Returns a point of the wing's polar, with its present `deflection`. A force is its coefficient
---times `area * world.air_density * airspeed ^ 2 / 2`.
---@param angle number The angle of attack, in radians.
---@return number lift
---@return number drag
function Wing:coefficients(angle) end

---Removes the wing from its body.
function Wing:destroy() end
