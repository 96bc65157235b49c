-- LÖVE's settings for the example.

---@param settings table
function love.conf(settings)
  settings.window.title, settings.window.depth = "Nadir in LÖVE", 24
  settings.modules.audio = false
end
