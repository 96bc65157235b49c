-- With --trusted, each of the library's own modules of 0.1.0 is found by its name. What such a
-- module holds was never public, so it is not checked.

local t = require "nadir.test"

local NAMES = [[
  core host native actions build camera character check class cli.gym cli.help cli.main cli.new
  cli.options cli.replay cli.run cli.status cli.sweep cli.test commands declarations director
  drop_shadow enter events files fleet geometry import input json level literal live.acts
  live.cues live.export live.ghost live.history live.mending live.moment live.rebuild
  live.recorder live.recording live.renewal live.replay live.session live.tuning_file
  live.watcher modules noise output platform play plots report rigging sandbox sandbox_files show
  testing.chart testing.escape testing.html_report testing.junit testing.monitors testing.pool
  testing.runner testing.show testing.suite testing.sweep_plan testing.sweep_results
  testing.terminal trails trust tuning vehicle window.console window.debug_views window.desk
  window.free_camera window.help window.inspector window.keys window.loop window.pacer
  window.panel window.picker window.profile window.scrubber window.shaders window.sliders
]]

t.scenario("the library's own modules are found", function()
  local failures = {}
  for name in NAMES:gmatch "%S+" do
    local found, message = pcall(require, "nadir." .. name)
    failures[#failures + 1] = not found and message:match "[^\n]*" or nil
  end
  t.equal(table.concat(failures, "\n"), "")
end)
