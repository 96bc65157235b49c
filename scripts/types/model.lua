---@meta
-- Models and their animation.

---@class nadir.Models
local nadir = {}

---The options of `nadir.load_model`. A point of the file is scaled, then rotated, and then moved.
---@class (exact) nadir.ModelOptions
---@field scale (number|nadir.Vector)? Along the file's axes; 1 by default. A negative one mirrors.
---@field position nadir.Vector? Where the model's origin is on the body; { 0, 0, 0 } by default.
---By default, a half turn about Y, which makes glTF's front, +Z, the body's forward.
---`nadir.quat.identity` keeps the file's axes, as `nadir.load_mesh` does.
---@field rotation nadir.Quat?
---@field node string? Only this node and those under it. The node's origin becomes the model's.
---True multiplies the model's colours by the body's `color`, and a material's name does that to one
---material. By default, only a file with no colours of its own is tinted.
---@field tint (boolean|string)?

---Loads a glTF, GLB, OBJ or STL file, for the `visual` of a body or a character. The file is looked
---for where modules are. Saving it, or one of its textures, reloads it.
---@param path string
---@param options nadir.ModelOptions?
---@return nadir.Model
function nadir.load_model(path, options) end

---What `nadir.load_model` gives. It never changes, and any number of bodies can show it.
---@class nadir.Model
---@field min nadir.Vec3 The lowest corner of its bounding box at rest, in the body's local space.
---@field max nadir.Vec3 The highest corner of that box.
---A list of the names of its clips. Indexing it with a name gives that clip's length in seconds.
---@field clips table<integer|string, any>
---@field nodes string[] The names of its nodes, bones included, parents first.

---The options of `animate`. Each call sets them all.
---@class (exact) nadir.AnimateOptions
---@field speed number? Multiplies the pace; 1 by default. 0 holds the pose, and below 0 reverses.
---@field loop boolean? True by default. A clip that does not loop holds its last pose.
---The seconds of the cross-fade from what was playing; 0 by default. A blend also takes about this
---long to follow a change of `ground_speed`.
---@field fade number?
---@field time number? Jumps to this many seconds into the clip, even if it is playing already.
---For a blend: the speed in m/s that picks its clips. By default, the body's present speed or, for
---a character, its speed over the ground.
---@field ground_speed number?
---With true, the call does nothing while a clip that was started without this is still playing.
---@field fallback boolean?

---The fields of `pose_node`. A rotation turns a node away from its rest pose, in the body's axes.
---@class (exact) nadir.NodePoseFields
---@field follow (nadir.Wheel|nadir.Body)? The node stays with this, with no further calls.
---In world space. With `follow`, it is in the local space of that, and false leaves the node on its
---parent.
---@field position (nadir.Vector|false)?
---@field rotation nadir.Quat? In world space or, with `follow`, in the local space of that.
---@field turn nadir.Quat? A rotation about the node's origin, on top of its clip or its `rotation`.
---@field scale number? Multiplies the node's size; 1 by default. 0 hides it.
---@field fade number? The seconds that the pose takes to replace the clip's; 0 by default.

---The methods of a body, a character or a vehicle whose `visual` is a model. None of them changes
---the simulation or its hash.
---@class nadir.Animated
local Animated = {}

---Plays a clip, on simulated time. If it is playing already, it carries on with the new options.
---A table such as `{ idle = 0, walk = 1.6, run = 6 }` blends up to 8 clips by speed. It gives the
---speed in m/s at which each clip's feet do not slide. Nil goes back to the rest pose.
---@param clip string|table<string, number>|nil
---@param options nadir.AnimateOptions?
function Animated:animate(clip, options) end

---Returns what is playing, or nil if nothing is. For a blend, it is the clip nearest in speed.
---@return string? clip
---@return number time The seconds into the clip.
---@return boolean finished Whether the clip does not loop, and has reached its end.
function Animated:current_clip() end

---Poses a node and those under it, until the next call for that node. The pose moves with the body.
---@param node string
---@param fields nadir.NodePoseFields
function Animated:pose_node(node, fields) end

---Gives a posed node back to the clips.
---@param node string
---@param options { fade: number? }? The seconds that it takes to blend back; 0 by default.
function Animated:release_node(node, options) end

---Returns a node's pose in world space. At rest, its rotation is the body's.
---@param node string
---@return nadir.Vec3 position
---@return nadir.Quat rotation
function Animated:node_pose(node) end
