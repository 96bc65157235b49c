---@meta
-- Joints, and events.

---Each leaves one measure free, the joint's `position`.
---@alias nadir.JointType
---| "fixed" # none
---| "ball" # the tilt of the axis; it takes `max` alone
---| "hinge" # the angle about the axis, counter-clockwise seen from its tip, from -pi to pi
---| "slider" # the offset along the axis
---| "distance" # between the anchors: held at `length`, unless it has limits, a motor or a spring

---These make a joint, and are properties that can be set afterwards.
---@class nadir.JointSettings
---@field min number? the lower limit of `position`
---@field max number?
---@field motor_speed number? of `position`
---@field motor_force number? the most force or torque that the motor has; 0, the default, is off
---@field spring_frequency number? Hz; 0, the default, is off
---@field spring_damping number? 1, which is critical, by default
---@field spring_target number? the `position` at rest: 0, or a distance joint's `length`
---@field length number? of a distance joint; by default, as its anchors are
---@field break_force number? newtons
---@field break_torque number?
---@field collide boolean? whether its two bodies still touch; false by default

---@class (exact) nadir.JointFields: nadir.JointSettings
---@field type nadir.JointType
---@field name string?
---@field a nadir.Member
---@field b nadir.Member? if it is left out, `a` is joined to the world
---@field anchor nadir.Vector? in the world; by default, the origin of the last body named
---@field anchor_b nadir.Vector? a distance joint's other end
---@field axis nadir.Vector? in the world; a hinge and a slider need one, and a ball's is +Y

---@class nadir.Joint: nadir.JointSettings
---@field valid boolean false once it, or either body, is destroyed, or it has broken
---@field name string? this and the fields below are read-only
---@field world nadir.World
---@field type nadir.JointType
---@field a nadir.Body
---@field b nadir.Body?
---@field point_a nadir.Vec3 where it is fastened to `a` now, in the world
---@field point_b nadir.Vec3 and to `b`, or to the world
---@field position number of `b` against `a`, or of `a` against the world
---@field speed number
---@field force number the most that it bore in its last tick awake
---@field torque number
local Joint = {}

function Joint:destroy() end

---@alias nadir.EventName
---| "contact" # `a` and `b` began to touch, with `point`, `normal` and `impulse`
---| "separate" # they parted, or one was destroyed
---| "enter" # `body` began to overlap `sensor`
---| "leave" # it stopped, or one was destroyed
---| "joint_broke" # with `joint`, `a` and `b`
---| "jumped" # with `character`
---| "landed" # `character` came down on `ground` at `speed`
---| "crushed" # `by` began to squeeze `character`, which has no way out
---| "field_changed" # `field`, which may be nil, has come to act on `body` in place of `previous`
---| "planet_changed" # `body` has come under `planet` from `previous`
---| "lost_in_space" # `body` has had no gravity for the world's `lost_in_space_time`
---| "out_of_bounds" # `body` has left the world's `bounds`, and moves on

---A plain table, which may be kept. Each kind has only its own fields.
---@class nadir.Event
---@field type nadir.EventName
---@field a nadir.Body
---@field b nadir.Body
---@field point nadir.Vec3
---@field normal nadir.Vec3 from `a` toward `b`
---@field impulse number newton seconds along the normal, for the whole impact
---@field sensor nadir.Body
---@field body nadir.Body
---@field joint nadir.Joint
---@field character nadir.Character
---@field ground nadir.Body
---@field speed number
---@field by nadir.Body
---@field field nadir.Field?
---@field planet nadir.Planet|nadir.Field
---@field previous nadir.Planet|nadir.Field|nil

---@class nadir.Subscription
---@field valid boolean
local Subscription = {}

---Removes the handler.
function Subscription:destroy() end
