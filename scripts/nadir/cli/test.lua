-- nadir test: finds scenario files, runs each in a worker process, and reports the results.

local Pool = require "nadir.testing.worker_pool"
local STATUS = require "nadir.app.status"
local Suite = require "nadir.testing.suite"
local files = require "nadir.util.files"
local host = require "nadir.host"
local output = require "nadir.util.output"
local system = require "nadir.system"
local terminal = require "nadir.app.terminal"
local tunable_names = require "nadir.app.tunable_names"

-- Seconds between checks for saved files, with --watch.
local WATCH_INTERVAL = 0.1

---The Lua files and subfolders of a folder, sorted. Links to folders are left out, since they can
---form a loop.
---@param folder string
---@return string[] paths
local function entries_of(folder)
  local names, cause = system.list_folder(folder)
  if not names then
    error(("cannot read %s: %s"):format(folder, cause), 0)
  end
  table.sort(names)
  local paths = {}
  for _, name in ipairs(names) do
    local path = folder:gsub("/*$", "/", 1) .. name
    if name:find "%.lua$" and not system.is_folder(path) or system.is_folder(path, true) then
      paths[#paths + 1] = path
    end
  end
  return paths
end

---@param paths string[] files, and folders to search
---@return string[] found each file once, however many paths lead to it
local function find_scenario_files(paths)
  local found, seen = {}, {}
  local function add_all(list)
    for _, path in ipairs(list) do
      local real = system.real_path(path) or path
      if system.is_folder(path) then
        add_all(entries_of(path))
      elseif not seen[real] then
        found[#found + 1], seen[real] = path, true
      end
    end
  end
  add_all(paths)
  return found
end

---Each file has an equal share of the bar, since a file's scenarios are unknown until it has
---loaded.
---@param suites nadir.internal.Suite[]
local function show_progress(suites)
  local files_done, results = 0, 0
  for _, suite in ipairs(suites) do
    local expected = math.max(suite.count or 1, #suite.results, 1)
    files_done = files_done + (suite.is_done and 1 or #suite.results / expected)
    results = results + #suite.results
  end
  terminal.progress(files_done / math.max(#suites, 1), ("%d done"):format(results))
end

---Runs the files that need it. However many run at once, their output keeps to their order: a
---file's lines are held back until every earlier file is done.
---@param suites nadir.internal.Suite[]
---@param pool nadir.internal.WorkerPool
---@param jobs integer
local function run_suites(suites, pool, jobs)
  local current = 1 -- The first file whose output has not all been printed.
  local function print_output(is_final)
    while suites[current] do
      local suite = suites[current]
      for _, line in ipairs(suite.lines) do
        terminal.print(line)
      end
      suite.lines = {}
      if not suite.is_done and not is_final then
        break
      end
      current = current + 1
    end
    show_progress(suites)
  end
  local function next_task()
    for i = current, #suites do
      if suites[i].needs_worker then
        return suites[i]:next_task()
      end
    end
  end
  pool:run(jobs, next_task, print_output)
  for _, suite in ipairs(suites) do
    suite:interrupt()
  end
  print_output(true)
  terminal.clear()
end

---Writes the reports that --junit and --plots ask for.
---@param suites nadir.internal.Suite[]
---@param options nadir.internal.Options
---@param summary string
---@return string[] failures
local function write_reports(suites, options, summary)
  local failures = {}
  if options.junit then
    failures[1] = files.make_folders(files.folder_of(options.junit))
      or files.write(options.junit, require "nadir.testing.junit"(suites))
  end
  if options.plots then
    local page = options.shard and ("report-%d-of-%d.html"):format(table.unpack(options.shard))
    failures[#failures + 1] =
      require "nadir.testing.html_report"(options.plots, page or "report.html", suites, summary)
  end
  return failures
end

---Writes the reports, and prints the summary and whatever went wrong with the run as a whole.
---@param suites nadir.internal.Suite[]
---@param options nadir.internal.Options
---@return integer status
local function report(suites, options)
  local counts, found = { passed = 0, failed = 0, skipped = 0 }, 0
  for _, suite in ipairs(suites) do
    found = found + suite.found
    for _, result in ipairs(suite.results) do
      counts[result.status] = counts[result.status] + 1
    end
  end
  local summary = ("%d passed, %d failed"):format(counts.passed, counts.failed)
  local failures = write_reports(suites, options, summary)
  if found == 0 and not host.is_interrupted() then
    failures[#failures + 1] = options.filter and "no scenario's name contains the filter"
      or "found no scenarios"
  end
  -- Only a whole run shows that no script declares a tunable.
  local is_whole_run = not options.shard and not host.is_interrupted()
  for name in pairs(is_whole_run and options.set or {}) do
    local complaint = tunable_names.unknown(name)
    failures[#failures + 1] = complaint and "--set: " .. complaint
  end
  for _, failure in ipairs(failures) do
    output.say("%s", failure)
  end
  if counts.skipped > 0 then
    print(("%d skipped"):format(counts.skipped))
  end
  local ok = counts.failed == 0 and not failures[1]
  print(terminal.colorize(ok and "green" or "red", summary))
  return host.is_interrupted() and STATUS.INTERRUPTED or ok and STATUS.OK or STATUS.FAILED
end

---Waits until a file that the scenarios used is saved, a scenario file comes or goes, or Ctrl-C.
---@param watcher nadir.internal.Watcher
---@param suites nadir.internal.Suite[]
---@param paths string[] the command line's
---@return table<string, nadir.internal.Suite> unaffected by path: those that need not run again
local function wait_for_change(watcher, suites, paths)
  for _, suite in ipairs(suites) do
    for path in pairs(suite.files) do
      watcher:add { [path] = files.read(path) }
    end
  end
  local function listing()
    return table.concat(find_scenario_files(paths), "\0")
  end
  local old_listing, saved = listing(), nil
  output.say "watching for saves; Ctrl-C ends"
  while not saved and listing() == old_listing and not host.is_interrupted() do
    system.sleep(WATCH_INTERVAL)
    saved = watcher:poll()
  end
  local unaffected = {}
  for _, suite in ipairs(suites) do
    unaffected[suite.path] = suite
    for _, path in ipairs(saved or {}) do
      if suite.files[path] then
        unaffected[suite.path] = nil
      end
    end
  end
  return unaffected
end

---@param options nadir.internal.Options
---@return string? complaint about a path on the command line
local function check_paths(options)
  for _, path in ipairs(options.paths) do
    if not system.real_path(path) then
      return ("cannot open %s: there is no such file or folder"):format(path)
    end
  end
  -- `nadir test --junit a.lua b.lua` is an easy mistake, and must not overwrite a.lua.
  local old_report = options.junit and not options.junit:find "^/dev/" and files.read(options.junit)
  if old_report and not old_report:find "^%s*$" and not old_report:find "^[^%w]*<" then
    return ("--junit: %s is not XML, so it is left as it is"):format(options.junit)
  elseif options.show and (options.paths[2] or system.is_folder(options.paths[1])) then
    return "--show takes one scenario file"
  end
end

---@param options nadir.internal.Options
---@return integer status
return function(options)
  local complaint = check_paths(options)
  if complaint then
    output.say("%s", complaint)
    return STATUS.USAGE
  elseif options.show then
    return require "nadir.testing.show_scenario"(options.paths[1], options)
  end
  local jobs, unaffected = options.jobs or host.count_processors(), {}
  local watcher = options.watch and require("nadir.reload.watcher").new()
  host.catch_interrupt()
  repeat
    local suites = {}
    for i, path in ipairs(find_scenario_files(options.paths)) do
      suites[i] = unaffected[path] or Suite.new(path, i - 1, options)
    end
    if jobs > 1 and suites[2] and not options.given.threads then
      options.threads = 1 -- The workers keep every core busy.
    end
    run_suites(suites, Pool.new(options), jobs)
    local status = report(suites, options)
    if not watcher or host.is_interrupted() then
      return status
    end
    unaffected = wait_for_change(watcher, suites, options.paths)
  until host.is_interrupted()
  return STATUS.INTERRUPTED
end
