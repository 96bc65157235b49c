---@meta
-- The Lua functions that the C bindings call: see bindings/lua/callbacks.h.

---Callbacks that serve every world. scripts/nadir/init.lua registers them.
---@class nadir.internal.Callbacks
---@field spawn fun(world: nadir.World, class: any, options: any): table implements world:spawn
---@field subscribe fun(world: nadir.World, event: any, handler: any): nadir.Subscription world:on
---@field deliver_events fun(world: nadir.World, events: table[]) runs after a tick's physics
---@field read_camera fun(written: any): nadir.internal.CameraSetup? checks a planet's `camera`
---@field set_planet_camera fun(world: nadir.World, planet: nadir.Planet, setup: any)
---@field get_planet_camera fun(world: nadir.World, planet: nadir.Planet): any as it was written
---@field plot fun(draw: nadir.Draw, name: any, value: any, options: any) implements draw:plot
---@field trail fun(draw: nadir.Draw, key: any, position: any, options: any) implements draw:trail

---Takes over creating a thing in one world, and gives that thing. `kind` is "body", "joint",
---"character", "field", "planet", "thruster" or "hover". `mount` is the body that a part goes on.
---@alias nadir.internal.CreateCallback fun(kind: string, fields: table, mount: nadir.Body?): any
