---@meta
-- A window, or an off-screen picture: see nadir/view.h. It is no part of the API.

---@class nadir.internal.ViewInfo
---@field width number
---@field height number
---@field refresh_rate number
---@field draw_calls number
---@field own_seconds number

---What can fail gives true, or nil and the cause.
---@class nadir.internal.View
---@field poll fun(self): any[]? each control and its value, by turns; nil once it has been closed
---@field draw fun(self, world: nadir.World, shown: table, draw: nadir.Draw): true?, string?
---@field save fun(self, path: string): true?, string?
---@field reload_shaders fun(self): true?, string?
---@field describe fun(self): nadir.internal.ViewInfo
---@field want_mouse fun(self, wanted: any)
---@field toggle_full_screen fun(self)
---@field set_title fun(self, title: string)
