---@meta
-- Joints and events.

---The motion that a joint allows. The joint's `position` measures that motion, and its limits,
---motor and spring act on `position`.
---@alias nadir.JointType
---| "fixed" # Allows no motion.
---| "ball" # Allows any rotation. `position` is the tilt of the axis, and only `max` applies to it.
---| "hinge" # Allows rotation about the axis. `position` is the angle, from -π to π.
---| "slider" # Allows movement along the axis. `position` is the offset.
---| "distance" # Keeps the anchors `length` apart, unless it has limits, a motor or a spring.

---The settings of a joint. You can give them to `world:joint`, and set them on the joint
---afterwards. For a hinge or a ball joint, `position` is in radians, and a hinge's `motor_force` is
---a torque in N·m. For the other types, they are in metres and newtons.
---@class nadir.JointSettings
---@field min number? The lower limit of `position`; none by default.
---@field max number? The upper limit of `position`; none by default.
---@field motor_speed number? The motor's target: the change in `position` per second.
---@field motor_force number? The most force that the motor can use. The default, 0, turns it off.
---@field spring_frequency number? The spring's frequency in Hz. The default, 0, turns it off.
---@field spring_damping number? The spring's damping ratio. The default, 1, is critical damping.
---The `position` at which the spring is at rest. The default is 0, or `length` for a distance
---joint.
---@field spring_target number?
---@field length number? A distance joint's length; by default, the distance between its anchors.
---@field break_force number? The joint breaks if its force exceeds this many N; never by default.
---The joint breaks if its torque exceeds this many N·m; never by default.
---@field break_torque number?
---@field collide boolean? Whether the two bodies collide with each other; false by default.

---The argument of `world:joint`. The bodies are joined in their present poses.
---@class (exact) nadir.JointFields: nadir.JointSettings
---@field type nadir.JointType The motion that the joint allows.
---@field name string? A name for `world:find`. A reload also recognises the joint by it.
---@field a nadir.Member The first body.
---@field b nadir.Member? The second body. Without one, `a` is joined to the world.
---The point at which the bodies are joined, in world space. The default is the origin of `b`, or of
---`a` if there is no `b`. A distance joint runs from `anchor` on `a` to `anchor_b`. Without
---`anchor_b`, `anchor` is on the nearer body, or on the world if there is no `b`. An end that is
---left out is at its body's origin.
---@field anchor nadir.Vector?
---@field anchor_b nadir.Vector? A distance joint's end on `b` or on the world, in world space.
---The joint's axis, in world space. A hinge and a slider require one, and a ball joint's default is
---+Y. A hinge's angle grows counter-clockwise, seen from the tip of the axis.
---@field axis nadir.Vector?

---A connection between two bodies, or between a body and the world, made by `world:joint`. Its
---settings can be set, and the properties in this table are read-only.
---@class nadir.Joint: nadir.JointSettings
---@field valid boolean False once the joint has broken, or it or either body has been destroyed.
---@field name string? The name for `world:find`.
---@field world nadir.World The world that the joint is in.
---@field type nadir.JointType The motion that the joint allows.
---@field a nadir.Body The first body.
---@field b nadir.Body? The second body, or nil if `a` is joined to the world.
---@field point_a nadir.Vec3 The present position of the anchor on `a`, in world space.
---@field point_b nadir.Vec3 The present position of the anchor on `b` or on the world.
---The angle, offset or distance of `b` relative to `a`. With no `b`, it is that of `a` relative to
---the world.
---@field position number
---@field speed number The change in `position` per second.
---@field force number The greatest force on the joint in N, in the last tick that it was awake.
---@field torque number The greatest torque on the joint in N·m, in the last tick that it was awake.
local Joint = {}

---Removes the joint, which frees its bodies.
function Joint:destroy() end

---The events that `world:on` can handle. The names in the descriptions are fields of the event.
---@alias nadir.EventName
---| "contact" # The bodies `a` and `b` started to touch, with `point`, `normal` and `impulse`.
---| "separate" # The bodies `a` and `b` stopped touching, or one of them was destroyed.
---| "enter" # `body` started to overlap `sensor`.
---| "leave" # `body` stopped overlapping `sensor`, or one of them was destroyed.
---| "joint_broke" # `joint`, between `a` and `b`, exceeded its breaking force or torque.
---| "jumped" # `character` jumped.
---| "landed" # `character` landed on `ground` at `speed`.
---| "crushed" # The body `by` started to squeeze `character`, which has no way out.
---| "field_changed" # `field` started to act on `body` in place of `previous`. Either can be nil.
---| "planet_changed" # The gravity of `planet` started to act on `body`, after that of `previous`.
---| "lost_in_space" # `body` has had no gravity for the world's `lost_in_space_time`.
---| "out_of_bounds" # The centre of `body` left the world's `bounds`. The body is not stopped.

---The argument of an event handler. It is a plain table, which you can keep. An event has only the
---fields that apply to its type.
---@class nadir.Event
---@field type nadir.EventName The name of the event.
---@field a nadir.Body The first body of a contact or a joint.
---@field b nadir.Body The second body of a contact or a joint.
---@field point nadir.Vec3 The point of contact, in world space.
---@field normal nadir.Vec3 The contact normal, which points from `a` toward `b`.
---@field impulse number The total impulse of the impact along the normal, in N·s.
---@field sensor nadir.Body The sensor that was entered or left.
---@field body nadir.Body The body that the event happened to.
---@field joint nadir.Joint The joint that broke.
---@field character nadir.Character The character that the event happened to.
---@field ground nadir.Body The body that the character landed on.
---@field speed number The speed of the landing relative to the ground, in m/s.
---@field by nadir.Body The body that is crushing the character.
---@field field nadir.Field? The body's new gravity field, or nil if it has left every field.
---@field planet nadir.Planet|nadir.Field The new planet, or the new field if that has no planet.
---@field previous nadir.Planet|nadir.Field|nil The field or the planet that the body had before.

---An event handler's registration, which `world:on` returns.
---@class nadir.Subscription
---@field valid boolean False once the handler has been removed.
local Subscription = {}

---Removes the handler.
function Subscription:destroy() end
