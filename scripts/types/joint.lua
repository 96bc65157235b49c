---@meta
-- Joints and events.

---The motion that a joint allows. The joint's `position` measures that motion, and its limits,
---motor and spring act on `position`.
---@alias nadir.JointType
---| "fixed" # Allows no motion.
---| "ball" # Allows any rotation. `position` is the tilt of the axis, which `max` limits.
---| "hinge" # Rotates about the axis. `position` is the angle: -π to π, or within its limits.
---| "slider" # Allows movement along the axis. `position` is the offset.
---| "distance" # Holds `length`, unless it has limits, a motor, a spring or friction.
---| "six_dof" # Each of its six axes is locked, free, limited, sprung or driven.
---| "wheel" # Suspension, steering and an axle. `position` is how far the suspension is compressed.

---What acts on one motion of a joint. For a rotation, `position` is in radians, and each force is a
---torque in N·m. Otherwise they are in metres and newtons.
---@class nadir.JointAxisSettings
---@field min number? The lower limit of `position`; none by default.
---@field max number? The upper limit of `position`; none by default.
---The motor's target: the change in `position` per second. For a wheel, it is the `spin`. For a
---ball joint, it is the most speed with which it turns to `target_rotation`, and 0 is no limit.
---@field motor_speed number?
---@field motor_force number? The most force that the motor can use. The default, 0, turns it off.
---The spring's frequency in Hz, for the two bodies alone. For a wheel, it is for the mass of `a`
---shared among its wheels. The default, 0, turns it off.
---@field spring_frequency number?
---@field spring_damping number? The spring's damping ratio. The default, 1, is critical damping.
---The `position` at which the spring is at rest. The default is 0, or `length` for a distance
---joint.
---@field spring_target number?
---@field spring_stiffness number? The spring's stiffness in N/m, in place of a frequency.
---@field spring_damper number? The damper in N·s/m, which goes with `spring_stiffness` or alone.
---@field friction number? The force that resists any motion. On a wheel, it is the brake's torque.

---An axis of a `six_dof` joint, as it is given. Reading it gives a `nadir.JointAxis`.
---@alias nadir.JointAxisValue "locked"|"free"|nadir.JointAxisSettings|nadir.JointAxis

---An axis of a `six_dof` joint, such as `joint.linear_x`. Setting its properties changes the joint.
---@class nadir.JointAxis: nadir.JointAxisSettings
---@field locked boolean Whether the axis is held at 0. Its other settings then do nothing.
---@field position number The offset or the angle. Read-only.
---@field speed number The change in `position` per second. Read-only.

---The settings of a joint. You can give them to `world:joint`, and set them on the joint
---afterwards.
---@class nadir.JointSettings: nadir.JointAxisSettings
---@field twist_min number? The lower limit of a ball joint's `angle`, from -π; none by default.
---@field twist_max number? The upper limit of a ball joint's `angle`, up to π; none by default.
---The `rotation` that a ball joint's spring or motor drives it to. The default is no rotation.
---@field target_rotation nadir.Quat?
---@field steer number? The angle that a wheel steers to, in radians, positive to the right.
---The most torque with which a wheel steers; unlimited by default. With 0, it swivels freely.
---@field steer_force number?
---@field linear_x nadir.JointAxisValue? A `six_dof` joint's offset along its X; locked by default.
---@field linear_y nadir.JointAxisValue? Its offset along Y.
---@field linear_z nadir.JointAxisValue? Its offset along Z.
---@field angular_x nadir.JointAxisValue? Its angle about X.
---@field angular_y nadir.JointAxisValue? Its angle about Y.
---@field angular_z nadir.JointAxisValue? Its angle about Z.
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
---The joint's axis, in world space. A hinge, a slider and a wheel require one, and a wheel's is its
---axle. A ball joint's default is +Y, and a `six_dof` joint's is +X. An angle grows
---counter-clockwise, seen from the tip of the axis.
---@field axis nadir.Vector?
---The centre of a ball joint's cone, in world space; `axis` by default.
---@field cone_axis nadir.Vector?
---The direction in which a wheel's suspension is compressed, in world space; +Y by default. The
---wheel also steers about it.
---@field suspension_axis nadir.Vector?
---@field frame nadir.Quat? The rotation of a `six_dof` joint's axes, in place of `axis`.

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
---How far `b` has turned about the axis, in radians, counting whole turns. For a ball joint, this
---is its twist.
---@field angle number
---@field spin number The change in `angle` per second.
---@field rotation nadir.Quat How far `b` has turned since it was joined, in the axes of `a`.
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
