-- Runs the trials of `nadir gym` at several tick rates, for the default character metrics and for
-- three very different sets of metrics ("sheets").

local t = require "nadir.test"

local SHEETS = {
  default = {},
  floaty = {
    jump_height = 4,
    time_to_apex = 0.9,
    run_speed = 12,
    sprint_speed = 18,
    accel_time = 0.5,
    air_control = 1,
    max_slope_deg = 60,
  },
  mouse = {
    height = 0.4,
    radius = 0.1,
    crouch_height = 0.25,
    step_height = 0.08,
    jump_height = 0.5,
    time_to_apex = 0.25,
    run_speed = 2,
  },
  giant = {
    height = 5,
    radius = 1.2,
    crouch_height = 3,
    step_height = 1.5,
    jump_height = 3,
    max_slope_deg = 30,
    coyote_time = 0.3,
  },
}
for name, sheet in pairs(SHEETS) do
  t.scenario(("every model passes the gym with the %s sheet"):format(name), function()
    local missed = {}
    for _, rate in ipairs(name == "default" and { 30, 60, 120, 240 } or { 30, 120 }) do
      for _, row in ipairs(require("gym.measure").run(sheet, { rate = rate })) do
        for model, result in pairs(row.models) do
          missed[#missed + 1] = not result.ok
              and ("%s, %s at %d Hz: %s"):format(row.name, model, rate, result.measured)
            or nil
        end
      end
    end
    t.equal(table.concat(missed, "\n"), "")
  end)
end
