-- The kinds of component: the objects of a world that the bindings make, other than bodies, joints
-- and characters. Whatever in the library lists kinds reads this table.

---@class nadir.internal.ComponentKind
---@field name string what `nadir.type` calls one, and what follows `native.declare_`
---@field list string? the method of the world that lists them
---@field field string? for a kind that goes on a body: the field of a vehicle class that makes it
---@field members string? for a controller, of which a class has one: the field of those it drives

-- A vehicle makes its components in this order, so each controller comes after its members.
---@type nadir.internal.ComponentKind[]|table<string, nadir.internal.ComponentKind> also by name
local component_kinds = {
  { name = "planet", list = "planets" },
  { name = "field", list = "fields" },
  { name = "water", list = "waters" },
  { name = "thruster", list = "thrusters", field = "thrusters" },
  { name = "hover", field = "hover", members = "thrusters" },
  { name = "flight", list = "flights", field = "flight", members = "thrusters" },
  { name = "wheel", list = "wheels", field = "wheels" },
  { name = "drivetrain", list = "drivetrains", field = "drivetrain", members = "wheels" },
  { name = "wing", list = "wings", field = "wings" },
}

for _, kind in ipairs(component_kinds) do
  component_kinds[kind.name] = kind
end

return component_kinds
