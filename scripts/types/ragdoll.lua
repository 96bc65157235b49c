---@meta
-- Ragdolls and ropes, which are made of ordinary bodies and joints.

---@class nadir.Assemblies: nadir.Models
local nadir = {}

---The angles of a ragdoll's joints. A joint that is left out is as it is when the ragdoll stands
---with its arms down. A rotation turns a limb from there, in the axes of the part that it hangs
---from: +X is to the right, +Y up and -Z forward.
---@class (exact) nadir.RagdollPose
---@field waist nadir.Quat? Turns the chest on the pelvis.
---@field neck nadir.Quat? Turns the head on the chest.
---@field left_shoulder nadir.Quat? Turns the upper arm on the chest.
---@field right_shoulder nadir.Quat? Turns the upper arm on the chest.
---@field left_hip nadir.Quat? Turns the thigh on the pelvis.
---@field right_hip nadir.Quat? Turns the thigh on the pelvis.
---@field left_elbow number? The bend in radians, from 0 to 2.44.
---@field right_elbow number? The bend in radians, from 0 to 2.44.
---@field left_knee number? The bend in radians, from 0 to 2.44.
---@field right_knee number? The bend in radians, from 0 to 2.44.

---The fields of `nadir.ragdoll`.
---@class (exact) nadir.RagdollFields
---A name for `world:find` and for a reload. The parts are then named "NAME.head" and so on.
---@field name string?
---@field position nadir.Vector? The point between the soles of its feet; { 0, 0, 0 } by default.
---@field rotation nadir.Quat? By default it stands upright in the gravity at `position`.
---@field velocity nadir.Vector? The starting velocity of every part, in m/s.
---@field height number? From 0.1 to 100 m; 1.8 m by default.
---@field mass number? The total mass; 70 kg by default.
---@field color nadir.Color? The colour that it is drawn in.
---@field layer string? The collision layer of its parts.
---@field pose nadir.RagdollPose? A pose to hold from the start, as `hold` does.
---@field strength number? As for `hold`. The default is 1 with a `pose`, and otherwise 0.
---A character that goes limp. The ragdoll takes its place, velocity, height, mass, colour and
---layer. The character touches nothing and follows the pelvis until `get_up`. The ragdoll drives
---the bones of its model, and without one it is hidden.
---@field character nadir.Character?
---@field visual nadir.Model? A model whose bones the ragdoll drives, drawn in place of its bodies.
---The model's node for each of the ragdoll's bodies, where the usual names do not find it.
---@field bones table<string, string>?

---Creates a human figure of eleven bodies on ten joints, which have limits and friction.
---@param world nadir.World
---@param fields nadir.RagdollFields?
---@return nadir.Ragdoll
function nadir.ragdoll(world, fields) end

---A figure that `nadir.ragdoll` makes.
---@class nadir.Ragdoll
---@field valid boolean False once all its bodies are destroyed.
---@field name string? The name that it was made with.
---@field world nadir.World The world that it is in.
---A list, which also has each body by name: `pelvis`, `chest`, `head`, and `left_` or `right_` with
---`upper_arm`, `forearm`, `thigh` or `shin`.
---@field bodies table<integer|string, nadir.Body>
---A list, which also has each joint by its name in a pose, such as `left_knee`.
---@field joints table<integer|string, nadir.Joint>
---@field character nadir.Character? The character that it was made from, if any.
local Ragdoll = {}

---Drives the joints to a pose with springs, and keeps them there. Nothing balances the ragdoll.
---@param pose nadir.RagdollPose? By default, the pose that it is in.
---@param strength number? Multiplies the springs' stiffness, from 0 to 100; 1 by default.
function Ragdoll:hold(pose, strength) end

---Lets the joints go limp.
function Ragdoll:relax() end

---Returns the pose that the ragdoll is in.
---@return nadir.RagdollPose
function Ragdoll:pose() end

---Destroys a ragdoll that was made from a character. The character appears on the ground under the
---pelvis, or in the air if no ground is in reach, with the ragdoll's velocity.
function Ragdoll:get_up() end

---Removes the bodies and joints. If the ragdoll was made from a character, that gets up.
function Ragdoll:destroy() end

---The fields of `nadir.rope`.
---@class (exact) nadir.RopeFields
---@field name string? A name for `world:find` and for a reload. The links are then "NAME.1" and on.
---@field from nadir.Vector? The first end, in world space; by default, the origin of `a`.
---@field to nadir.Vector? The last end, in world space; by default, the origin of `b`.
---@field a (nadir.Member|nadir.World)? What the first end is tied to; by default, the world.
---@field b (nadir.Member|nadir.World)? What the last end is tied to. By default it is loose.
---@field length number? By default, the distance between the ends. A longer rope starts sagging.
---@field links integer? From 2 to 4,096. By default each is under 0.4 m long, up to 64 of them.
---@field radius number? At most 0.9 of a link's length; 0.03 m by default, if that fits.
---@field mass number? The total mass; by default, 1 kg for each metre.
---@field drag number? The links' air resistance; 0.5 /s by default. Give 0 in a vacuum.
---@field break_force number? The rope parts where its tension exceeds this, in N; never by default.
---@field color nadir.Color? The colour that it is drawn in.
---@field layer string? The collision layer of its links.

---Creates a rope or a chain: capsules on ball joints, which collide with what is around them.
---@param world nadir.World
---@param fields nadir.RopeFields
---@return nadir.Rope
function nadir.rope(world, fields) end

---A rope that `nadir.rope` makes.
---@class nadir.Rope
---@field valid boolean False once all its links are destroyed.
---@field name string? The name that it was made with.
---@field world nadir.World The world that it is in.
---@field bodies nadir.Body[] The links, from the first end to the last.
---The joints in the same order. The two that tie its ends are also `joints.a` and `joints.b`.
---Destroy one to cut the rope.
---@field joints table<integer|string, nadir.Joint>
local Rope = {}

---Removes the links and joints.
function Rope:destroy() end
