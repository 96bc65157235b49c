-- Formats the results of a test run as JUnit XML.

local escape = require("nadir.testing.escape").markup

---@param results nadir.internal.Result[]
---@return string attributes the counts and total time, for a `testsuite` or `testsuites` element
local function totals(results)
  local counts, seconds = { passed = 0, failed = 0, skipped = 0 }, 0
  for _, result in ipairs(results) do
    counts[result.status], seconds = counts[result.status] + 1, seconds + result.seconds
  end
  return ('tests="%d" failures="%d" errors="0" skipped="%d" time="%.3f"'):format(
    #results,
    counts.failed,
    counts.skipped,
    seconds
  )
end

---@param path string
---@param result nadir.internal.Result
---@return string
local function test_case(path, result)
  local message = result.message or ""
  local outcome = result.status == "failed"
      and ('<failure message="%s">%s</failure>'):format(
        escape(message:match "[^\n]*"),
        escape(message)
      )
    or result.status == "skipped" and ('<skipped message="%s"/>'):format(escape(message))
    or ""
  local format = '    <testcase classname="%s" file="%s" name="%s" time="%.3f">%s</testcase>'
  return format:format(escape(path), escape(path), escape(result.name), result.seconds, outcome)
end

---@param suites nadir.internal.Suite[]
---@return string
return function(suites)
  local lines, all = {}, {}
  for _, suite in ipairs(suites) do
    if suite.results[1] then
      lines[#lines + 1] = ('  <testsuite name="%s" %s>'):format(
        escape(suite.path),
        totals(suite.results)
      )
      for _, result in ipairs(suite.results) do
        lines[#lines + 1], all[#all + 1] = test_case(suite.path, result), result
      end
      lines[#lines + 1] = "  </testsuite>"
    end
  end
  local format = '<?xml version="1.0" encoding="UTF-8"?>\n<testsuites %s>\n%s\n</testsuites>\n'
  return format:format(totals(all), table.concat(lines, "\n"))
end
