-- A project in a temporary folder, which a scenario edits while it plays.

local support = require "support"
local t = require "nadir.test"

-- Writes `files`, which are texts by module name, and loads the one named "level". Returns a value
-- to keep in a `<close>` variable. It has the `play`, its `state`, and `edit(name, old, new, ...)`,
-- which replaces each plain text `old` in a file with the `new` that follows it, and reloads.
return function(files, options)
  local folder, texts = support.folder(), {}
  for name, text in pairs(files) do
    texts[name] = text
    folder.write(name .. ".lua", text)
  end
  local project = setmetatable({}, getmetatable(folder))
  project.play = t.load(folder.path .. "/level.lua", options)
  project.state = project.play.state
  function project.edit(name, ...)
    local changes = { ... }
    for i = 1, #changes, 2 do
      local text, count =
        texts[name]:gsub(changes[i]:gsub("%p", "%%%0"), { [changes[i]] = changes[i + 1] })
      t.ok(count > 0, changes[i] .. " is in " .. name)
      texts[name] = text
    end
    folder.write(name .. ".lua", texts[name])
    project.play:reload()
  end
  return project
end
