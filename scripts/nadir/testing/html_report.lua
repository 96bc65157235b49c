-- Writes the --plots folder: an HTML page with every result and chart, and a CSV file of each
-- scenario's traces.

local chart = require "nadir.testing.chart"
local escape = require "nadir.testing.escape"
local files = require "nadir.util.files"
local system = require "nadir.system"

local PAGE = [[
<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"/><title>Nadir: %s</title><style>
body { font: 15px sans-serif; margin: 2em; color: #222 }
h3 { font-weight: normal; margin-bottom: 0.3em }
pre { background: #f4f4f4; padding: 0.7em; white-space: pre-wrap }
.passed { color: #1a7f37 } .failed { color: #c62828 } .skipped { color: #9a6700 }
svg text { font-size: 12px; fill: #555 } svg .name { font-size: 14px; fill: #222 }
.grid { stroke: #ddd } .trace { stroke: #1f6feb; stroke-width: 1.6; stroke-linecap: pass; fill: none }
</style></head><body><h1>%s</h1>
%s
</body></html>
]]

---@param samples string pairs of a time and a value, packed as doubles
---@return number[] times
---@return number[] values
local function unpack_samples(samples)
  local times, values = {}, {}
  for i = 1, #samples // 16 do
    times[i], values[i] = ("dd"):unpack(samples, 16 * i - 15)
  end
  return times, values
end

---The table has a column for each trace, and a row for each time. A trace's time can repeat or go
---back, as when a scenario has two worlds. That starts a new pass, whose rows follow the last
---pass's.
---@param traces { name: string, samples: string }[]
---@return string
local function as_csv(traces)
  local header, rows, by_time = { "time" }, {}, {}
  for column, trace in ipairs(traces) do
    local times, values = unpack_samples(trace.samples)
    local pass = 0
    header[column + 1] = trace.name
    for i, time in ipairs(times) do
      pass = pass + (i > 1 and time <= times[i - 1] and 1 or 0)
      local key = ("%d %a"):format(pass, time)
      if not by_time[key] then
        by_time[key] = { time, pass = pass }
        rows[#rows + 1] = by_time[key]
        for other = 1, #traces do
          by_time[key][other + 1] = false
        end
      end
      by_time[key][column + 1] = values[i]
    end
  end
  table.sort(rows, function(a, b)
    return a.pass < b.pass or a.pass == b.pass and a[1] < b[1]
  end)
  for i, row in ipairs(rows) do
    rows[i] = escape.csv(row)
  end
  return escape.csv(header) .. table.concat(rows)
end

---@param path string the scenario's file
---@param name string the scenario's name
---@return string file_name for its CSV. A hash in it tells apart names that read the same
local function csv_file_name(path, name)
  local words = (path:match("([^/]*)$"):gsub("%.lua$", "") .. " " .. name)
    :gsub("%W+", "-")
    :gsub("^%-", "")
  return ("%s-%08x.csv"):format(
    words:sub(1, 80):gsub("%-$", ""),
    system.digest(path .. "\0" .. name) & 0xffffffff
  )
end

---@param folder string
---@param page string the name of the HTML file
---@param suites nadir.internal.Suite[]
---@param summary string
---@return string? failure
return function(folder, page, suites, summary)
  local parts, failure = {}, files.make_folders(folder)
  for _, suite in ipairs(suites) do
    parts[#parts + 1] = suite.results[1] and ("<h2>%s</h2>"):format(escape.markup(suite.path))
    for _, result in ipairs(suite.results) do
      parts[#parts + 1] = ('<h3><b class="%s">%s</b> %s</h3>'):format(
        result.status,
        result.status,
        escape.markup(result.name)
      )
      parts[#parts + 1] = result.message and ("<pre>%s</pre>"):format(escape.markup(result.message))
      for _, trace in ipairs(result.traces or {}) do
        parts[#parts + 1] = chart(trace.name, unpack_samples(trace.samples))
      end
      if result.traces then
        local name = csv_file_name(suite.path, result.name)
        failure = failure or files.write(folder .. "/" .. name, as_csv(result.traces))
        parts[#parts + 1] = ('<p><a href="%s">CSV</a></p>'):format(name)
      end
    end
  end
  return failure
    or files.write(folder .. "/" .. page, PAGE:format(summary, summary, table.concat(parts, "\n")))
end
