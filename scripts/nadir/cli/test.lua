-- nadir test: finds scenario files, runs each in a process of its own, and reports.

local STATUS = require "nadir.app.status"
local Suite = require "nadir.testing.suite"
local files = require "nadir.util.files"
local host = require "nadir.host"
local native = require "nadir.native"
local output = require "nadir.util.output"
local pool = require "nadir.testing.worker_pool"
local system = require "nadir.system"
local terminal = require "nadir.app.terminal"
local tunable_names = require "nadir.app.tunable_names"

require "nadir.test" -- Once, for every child.

local WATCH_INTERVAL = 0.1

---Links to folders are not followed, since they can form a loop. A file is listed once.
---@param paths string[]
---@param found table
---@return string[] found
local function search(paths, found)
  for _, path in ipairs(paths) do
    local key, inner = system.real_path(path) or path, {}
    if system.is_folder(path) then
      local names, cause = system.list_folder(path)
      table.sort(names or error(("cannot read %s: %s"):format(path, cause), 0))
      for _, name in ipairs(names or {}) do
        local full = path:gsub("/*$", "/", 1) .. name
        local is_script = name:find "%.lua$" and not system.is_folder(full)
        inner[#inner + 1] = (is_script or system.is_folder(full, true)) and full or nil
      end
      search(inner, found)
    elseif not found[key] then
      found[#found + 1], found[key] = path, true
    end
  end
  return found
end

---Output keeps to the order of the files, however many run at once.
---@param suites nadir.internal.Suite[]
---@param jobs integer
local function run(suites, jobs)
  local printed = 1
  local function show(is_last)
    while suites[printed] do
      local suite = suites[printed]
      for _, line in ipairs(suite.lines) do
        terminal.print(line)
      end
      suite.lines = {}
      if not suite.is_done and not is_last then
        break
      end
      printed = printed + 1
    end
    local share, count = 0, 0
    for _, suite in ipairs(suites) do
      share = share
        + (suite.is_done and 1 or #suite.results / math.max(suite.count or 1, #suite.results, 1))
      count = count + #suite.results
    end
    terminal.progress(share / math.max(#suites, 1), ("%d done"):format(count))
  end
  pool.run(jobs, function()
    for i = printed, #suites do
      if suites[i].is_waiting then
        return suites[i]:task()
      end
    end
  end, show)
  for _, suite in ipairs(suites) do
    suite:interrupt()
  end
  show(true)
  terminal.clear()
end

---@param suites nadir.internal.Suite[]
---@param options nadir.internal.Options
---@return integer status
local function report(suites, options)
  local counts, found, failures = { passed = 0, failed = 0, skipped = 0 }, 0, {}
  for _, suite in ipairs(suites) do
    found = found + suite.found
    for _, result in ipairs(suite.results) do
      counts[result.status] = counts[result.status] + 1
    end
  end
  local summary = ("%d passed, %d failed"):format(counts.passed, counts.failed)
  if options.junit then
    failures[1] = files.make_folders(files.folder_of(options.junit))
      or files.write(options.junit, require "nadir.testing.junit"(suites))
  end
  if options.plots then
    local page = options.shard and ("report-%d-of-%d.html"):format(table.unpack(options.shard))
    failures[#failures + 1] =
      require "nadir.testing.html_report"(options.plots, page or "report.html", suites, summary)
  end
  if found == 0 and not host.is_interrupted() then
    failures[#failures + 1] = options.filter and "no scenario's name contains the filter"
      or "found no scenarios"
  end
  for name in pairs(not options.shard and not host.is_interrupted() and options.set or {}) do
    failures[#failures + 1] = tunable_names.unknown(name)
      and "--set: " .. tunable_names.unknown(name)
  end
  for _, failure in ipairs(failures) do
    output.say("%s", failure)
  end
  if counts.skipped > 0 then
    print(("%d skipped"):format(counts.skipped))
  end
  local ok = counts.failed == 0 and not failures[1]
  print(terminal.paint(ok and "green" or "red", summary))
  return host.is_interrupted() and STATUS.INTERRUPTED or ok and STATUS.OK or STATUS.FAILED
end

---Waits for a save, or for a scenario file to come or go.
---@param watcher nadir.internal.Watcher
---@param suites nadir.internal.Suite[]
---@param paths string[] as they were given
---@return table<string, nadir.internal.Suite> unchanged by their paths
local function await_change(watcher, suites, paths)
  local listed, saved = table.concat(search(paths, {}), "\0"), nil
  output.say "watching for saves; Ctrl-C ends"
  while
    not saved
    and listed == table.concat(search(paths, {}), "\0")
    and not host.is_interrupted()
  do
    system.sleep(WATCH_INTERVAL)
    saved = watcher:poll()
  end
  local unchanged = {}
  for _, suite in ipairs(suites) do
    unchanged[suite.path] = suite
    for _, path in ipairs(saved or {}) do
      unchanged[suite.path] = not suite.files[path] and unchanged[suite.path] or nil
    end
  end
  return unchanged
end

---@param options nadir.internal.Options
---@return integer status
return function(options)
  for _, path in ipairs(options.paths) do
    if not system.real_path(path) then
      output.say("cannot open %s: there is no such file or folder", path)
      return STATUS.USAGE
    end
  end
  local old_report = options.junit and not options.junit:find "^/dev/" and files.read(options.junit)
  if old_report and not old_report:find "^%s*$" and not old_report:find "^[^%w]*<" then
    output.say("--junit: %s is not XML, so it is left as it is", options.junit)
    return STATUS.USAGE
  elseif options.show then
    if options.paths[2] or system.is_folder(options.paths[1]) then
      output.say "--show takes one scenario file"
      return STATUS.USAGE
    end
    return require "nadir.testing.show_scenario"(options.paths[1], options)
  end
  local jobs, unchanged = options.jobs or host.count_processors(), {}
  local watcher = options.watch and require("nadir.reload.watcher").new()
  host.catch_interrupt()
  while true do
    local suites = {}
    for i, path in ipairs(search(options.paths, {})) do
      suites[i] = unchanged[path] or Suite.new(path, i - 1, options)
    end
    if jobs > 1 and suites[2] and not options.given.threads then -- The cores are the jobs'.
      native.configure(options.rate, options.seed, 1, options.simd)
    end
    run(suites, jobs)
    local status = report(suites, options)
    if not watcher or host.is_interrupted() then
      return status
    end
    for _, suite in ipairs(suites) do
      for path in pairs(suite.files) do
        watcher:add { [path] = files.read(path) }
      end
    end
    unchanged = await_change(watcher, suites, options.paths)
    if host.is_interrupted() then
      return STATUS.INTERRUPTED
    end
  end
end
