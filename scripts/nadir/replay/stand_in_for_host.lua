-- Lets a recording that was made in another program play without that host. The recording itself
-- gives the host's files, and the answers of its functions.

local host_functions = require "nadir.replay.host_functions"
local mount = require "nadir.loader.mount"
local project = require "nadir.loader.project"

---@param recorded nadir.internal.Recording
return function(recorded)
  if recorded.has_host_files then
    mount.add(mount.HOST, {
      read = function(name)
        return recorded.originals[mount.HOST .. name]
      end,
    })
    project.working_folder = mount.HOST
  end
  for _, name in ipairs(recorded.host_functions) do
    host_functions.define(name, nil)
  end
  for _, answer in ipairs(recorded.build_answers) do
    host_functions.queue_answer(table.unpack(answer))
  end
end
