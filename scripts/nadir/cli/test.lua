-- nadir test: finds scenario files, and runs each in a process of its own.

local STATUS = require "nadir.cli.status"
local host = require "nadir.host"
local output = require "nadir.output"
local runner = require "nadir.runner"

---Links to folders are not followed, since they can form a loop.
---@param folder string
---@param found string[]
local function search(folder, found)
  local names = assert(host.list_folder(folder))
  table.sort(names)
  for _, name in ipairs(names) do
    local path = folder:gsub("/*$", "/", 1) .. name
    if host.is_folder(path, true) then
      search(path, found)
    elseif name:find "%.lua$" then
      found[#found + 1] = path
    end
  end
end

---@param options nadir.internal.Options
---@return integer status
return function(options)
  local found, passed, failed = {}, 0, 0
  for _, path in ipairs(options.paths) do
    if host.is_folder(path) then
      search(path, found)
    elseif host.is_file(path) then
      found[#found + 1] = path
    else
      output.say("cannot open %s: there is no such file or folder", path)
      return STATUS.USAGE
    end
  end
  for _, path in ipairs(found) do
    local child, pipe = host.start_child()
    if child == 0 then
      host.send(pipe, ("%d %d"):format(runner.run_file(path, options.filter)))
      os.exit(STATUS.OK, true)
    end
    local good, bad = host.receive({ pipe }, -1)[pipe]:match "(%d+) (%d+)"
    local _, clean = host.end_child(child, pipe)
    passed, failed = passed + (good or 0), failed + (bad or 0) + (good and clean and 0 or 1)
  end
  if passed + failed == 0 then
    output.say(options.filter and "no scenario's name contains the filter" or "found no scenarios")
  end
  print(("%d passed, %d failed"):format(passed, failed))
  return passed > 0 and failed == 0 and STATUS.OK or STATUS.FAILED
end
