-- What ragdolls and ropes share: each is a set of bodies and joints that is made, found, matched on
-- a reload and destroyed as one thing.

local check = require "nadir.util.check"
local core = require "nadir.core"
local declarations = require "nadir.sim.declarations"
local world_storage = require "nadir.sim.world_storage"

---@class nadir.internal.Assembly
---@field world nadir.World
---@field name string?
---@field valid boolean whether any of its bodies is
---@field bodies nadir.Body[]|table<string, nadir.Body>
---@field joints nadir.Joint[]|table<string, nadir.Joint>
---@field layout any[] the values that decided where its bodies were put
---@field is_rearranged boolean? whether the present call of `make` has changed `layout`
local Assembly = {}

local assembly = {}

local AT_REST = { 0, 0, 0 }

---@type fun(world: nadir.World): table<string, nadir.internal.Assembly[]>
local by_name = world_storage.slot(function()
  return {}
end)

---Adds a body. If a reload has changed the layout, a body that is kept goes back to its place, so
---that the parts fit together again.
---@param self nadir.internal.Assembly
---@param label string its name within the assembly
---@param fields table
---@return nadir.Body
function assembly.add_body(self, label, fields)
  fields.name = self.name and self.name .. "." .. label
  local body = self.world:body(fields)
  if self.is_rearranged then
    body.position, body.rotation = fields.position, fields.rotation
    body.velocity, body.angular_velocity = fields.velocity or AT_REST, AT_REST
  end
  table.insert(self.bodies, body)
  return body
end

---@param self nadir.internal.Assembly
---@param label string its name within the assembly
---@param fields table
---@return nadir.Joint
function assembly.add_joint(self, label, fields)
  fields.name = self.name and self.name .. "." .. label
  local joint = self.world:joint(fields)
  table.insert(self.joints, joint)
  return joint
end

---Destroys the bodies, and with them the joints.
function Assembly:destroy()
  for _, body in ipairs(self.bodies) do
    if body.valid then
      body:destroy()
    end
  end
end
assembly.destroy = Assembly.destroy

---@param self nadir.internal.Assembly
---@return boolean
local function is_valid(self)
  for _, body in ipairs(self.bodies) do
    if body.valid then
      return true
    end
  end
  return false
end

---Makes the metatable of one kind of assembly.
---@param kind string what `nadir.type` calls it
---@param methods table
---@return table
function assembly.metatable(kind, methods)
  return {
    __name = kind,
    __index = function(self, key)
      if key == "valid" then
        return is_valid(self)
      end
      return methods[key] or Assembly[key]
    end,
  }
end

---@param self nadir.internal.Assembly
local function register(self)
  local kept = {}
  for _, other in ipairs(by_name(self.world)[self.name] or {}) do
    kept[#kept + 1] = other.valid and other or nil
  end
  kept[#kept + 1] = self
  by_name(self.world)[self.name] = kept
end

---@param world nadir.World
---@param name string
---@return nadir.internal.Assembly? oldest the oldest that has the name
function assembly.find(world, name)
  for _, found in ipairs(by_name(world)[name] or {}) do
    if found.valid then
      return found
    end
  end
end

---@param a any[]
---@param b any[]
---@return boolean
local function same_list(a, b)
  for i = 1, #a do
    if a[i] ~= b[i] then
      return false
    end
  end
  return true
end

---Makes an assembly or, if the level's `build` made the same one last time, updates that. If
---`make` fails for a new one, the parts that it had added are destroyed.
---@param world nadir.World
---@param metatable table from `assembly.metatable`
---@param name string?
---@param layout any[] values that decide where the bodies go, with false for one that is left out
---@param make fun(self: any, is_new: boolean) adds the bodies and joints
---@return any assembly
function assembly.declare(world, metatable, name, layout, make)
  return declarations.group(world, metatable.__name, name, function(old)
    local self = old or setmetatable({ world = world, name = name }, metatable)
    self.is_rearranged = old and not same_list(layout, self.layout)
    self.layout, self.bodies, self.joints = layout, {}, {}
    local made = false
    local _ <close> = setmetatable({}, {
      __close = function()
        if not (made or old) then
          Assembly.destroy(self)
        end
      end,
    })
    make(self, not old)
    made, self.is_rearranged = true, nil
    if name and not old then
      register(self)
    end
    return self
  end)
end

---@param where string
---@param name string
---@param value any
---@return nadir.Vec3
function assembly.check_vector(where, name, value)
  check.type(where, name, value, "vec3 or table")
  local ok, vector = pcall(core.vec3, value)
  return ok and vector or check.fail(where, "%s must be three finite numbers", name)
end

return assembly
