---@meta
-- Surfaces: what a body, a compound's part, a mesh's triangle or a heightfield's cell is covered
-- with. Where a body has a surface, its settings replace the body's own.

---The argument of `nadir.surface`.
---@class (exact) nadir.SurfaceFields
---@field name string? A name for your own use. A reload also recognises the surface by it.
---@field friction number? The coefficient of friction; 0.6 by default.
---@field restitution number? How much things bounce, from 0 to 1; 0 by default.
---@field rolling_resistance number? The force that resists rolling, over the load; 0 by default.
---How fast the surface runs over its body, as a conveyor's belt does, in m/s in the body's local
---space. It is still by default.
---@field velocity nadir.Vector?
---@field friction_combine nadir.Combine? The rule for friction; by default, that of the body.
---@field restitution_combine nadir.Combine? The rule for restitution; by default, that of the body.
---A label is reported by hits and contacts, but is not felt: the body's own settings apply.
---@field label_only boolean?
---@field data table? A table of your own values, which becomes `surface.data`.

---A surface, made by `nadir.surface`. Any number of bodies and shapes can share it, in any worlds.
---Setting a property changes it for all of them, and wakes what touches them.
---@class nadir.Surface
---False once the surface is destroyed. Using anything else but `name` and `data` is then an error.
---@field valid boolean
---@field name string? The name that it was given. Read-only.
---A table for your own values. You can change its contents, which rewind, but not replace it.
---@field data table
---@field friction number The coefficient of friction.
---@field restitution number How much things bounce, from 0 to 1.
---@field rolling_resistance number The force that resists rolling, over the load.
---@field velocity nadir.Vector The velocity of a conveyor, in m/s in its body's local space.
---@field friction_combine nadir.Combine? The rule for friction, or nil for that of the body.
---@field restitution_combine nadir.Combine? The rule for restitution, or nil for that of the body.
---Whether the surface is reported but not felt. Setting any other property makes this false.
---@field label_only boolean
local Surface = {}

---Takes the surface off everything that has it, which uncovers those bodies' own settings.
function Surface:destroy() end
