---@meta
-- A window or an off-screen picture, as in nadir/view.h. It is not part of the scripts' API.

---@class nadir.internal.ViewInfo
---@field width number in UI units, or 0 while the window is minimised
---@field height number in UI units, or 0 while the window is minimised
---@field refresh_rate number the fastest display's refresh rate in Hz, or 0 if it is unknown
---@field draw_calls number how many draw calls the last frame made
---@field own_seconds number the time spent posing and preparing the last frame, outside its passes
---@field alert_height number the height that error messages covered in the last frame, in UI units
---@field textures number how many textures of models are on the GPU
---@field warning string? why a model's texture is drawn in magenta

---A change in one gamepad. With neither a `guid` nor a `control`, it has been disconnected.
---@class nadir.internal.GamepadEvent
---@field slot integer identifies the gamepad while it is connected
---@field guid string? its model, if it has just been connected
---@field name string? given with `guid`
---@field has_mapping boolean given with `guid`
---@field control string? the button or axis that has moved
---@field value number given with `control`

---One player's part of a split screen. A render state may list up to four, as `viewports`.
---@class nadir.internal.Viewport
---@field x number the left edge, as a fraction of the view's width
---@field y number the top edge, as a fraction of the view's height
---@field width number as a fraction of the view's width
---@field height number as a fraction of the view's height
---@field position nadir.Vec3 the camera's position
---@field rotation nadir.Quat the camera's rotation
---@field fov_deg number the camera's vertical field of view
---@field shadow nadir.internal.DropShadow? the player's drop shadow
---@field viewer nadir.Body? the body that a first-person camera is inside, whose model is not drawn
---@field draw nadir.Draw? the player's own overlay, positioned from the viewport's top left corner

---A view is closed by a `<close>` variable, or else by the garbage collector.
---@class nadir.internal.View
local View = {}

---Returns the input events since the last call, in order.
---For the control "gamepad", the value is a `nadir.internal.GamepadEvent`.
---@return any[] events a control, its value, the next control, and so on
---@return boolean is_open false once the user has closed the window
function View:poll() end

---Renders a frame. In a window, this also presents the frame, which may wait for vertical sync.
---@param world nadir.World
---@param render_state nadir.internal.RenderState
---@param draw nadir.Draw the lines and text to draw over the world
---@return true? ok
---@return string? failure
function View:draw(world, render_state, draw) end

---Writes the last frame as a PNG.
---@param path string
---@return true? ok
---@return string? failure
function View:save(path) end

---Recompiles the shaders from their files. If any of them fails, all the old ones stay in use.
---@return true? ok
---@return string? failure
function View:reload_shaders() end

---@return nadir.internal.ViewInfo
function View:describe() end

---@param text string mappings in the format of SDL's gamecontrollerdb.txt
function View:add_gamepad_mappings(text) end

---Allows or forbids mouse capture. While it is allowed, a click captures the mouse.
---@param wanted boolean?
function View:want_mouse(wanted) end

---Sets whether Escape is reported like any other key. See nd_view_bind_escape, in nadir/view.h.
---@param bound boolean
function View:bind_escape(bound) end

function View:toggle_full_screen() end

---@param title string
function View:set_title(title) end
