-- Reads and writes a sweep's results: a CSV file with a row for each trial. See docs/formats.md.

local escape = require "nadir.testing.escape"
local files = require "nadir.util.files"

---@class nadir.internal.Row
---@field trial integer
---@field score number? nil if the trial failed
---@field plan string the digest of the sweep's plan
---@field scripts string the digest of the files that the trial read
---@field message string why the trial failed, or ""
---@field line string the row's text in the file, with its newline

local results = {}

local VERSION = 1

-- The first columns. One for each tunable follows, and then "error".
local COLUMNS = { "nadir_sweep", "plan", "scripts", "trial", "score" }

-- Stands in the `scripts` column when a trial's process died before it could report.
local NO_DIGEST = "s0"

---@param names string[]
---@return string line
function results.header(names)
  local cells = table.move(names, 1, #names, #COLUMNS + 1, { table.unpack(COLUMNS) })
  cells[#cells + 1] = "error"
  return escape.csv(cells)
end

---@param plan nadir.internal.SweepPlan
---@param trial integer
---@param outcome nadir.internal.TrialOutcome
---@return nadir.internal.Row
function results.row(plan, trial, outcome)
  local scripts, score, message = outcome.scripts or NO_DIGEST, outcome.score, outcome.failure
  local cells, values = { VERSION, plan.digest, scripts, trial, score or false }, plan:values(trial)
  for _, name in ipairs(plan.names) do
    cells[#cells + 1] = values[name] or "false"
  end
  cells[#cells + 1] = message or false
  return {
    trial = trial,
    score = score,
    plan = plan.digest,
    scripts = scripts,
    message = message or "",
    line = escape.csv(cells),
  }
end

---Raises if the file is damaged, or is not a sweep's. A last line that was cut off is skipped. So
---is a header on any line, so that files which were joined with `cat` can be read.
---@param path string
---@return nadir.internal.Row[]
function results.read(path)
  local text, cause = files.read(path)
  -- A spreadsheet may have added a byte-order mark and CRLF line endings.
  text = (text or error("cannot read " .. cause, 0)):gsub("^\239\187\191", ""):gsub("\r\n", "\n")
  if COLUMNS[1]:sub(1, #text) ~= text:sub(1, #COLUMNS[1]) then
    error(path .. " is not a sweep's results, so it is left as it is", 0)
  end
  local rows, number = {}, 0
  for line in text:gmatch "[^\n]*\n" do
    number = number + 1
    local version = tonumber(line:match "^(%d+),")
    local plan, scripts, trial, score = line:match "^1,(p%x+),(s%x+),(%d+),([^,]*),"
    if version and version > VERSION then
      error(
        ("%s: it is of version %.0f, and this Nadir reads up to %d: update Nadir"):format(
          path,
          version,
          VERSION
        ),
        0
      )
    elseif math.type(tonumber(trial)) == "integer" and (score == "" or tonumber(score)) then
      local quoted = line:gsub('""', "\0"):match ',"([^"]*)"\n$'
      local message = quoted and quoted:gsub("\0", '"') or line:match ",([^,]*)\n$"
      rows[#rows + 1] = {
        trial = tonumber(trial),
        score = tonumber(score),
        plan = plan,
        scripts = scripts,
        message = message,
        line = line,
      }
    elseif line:find "%S" and not line:find(COLUMNS[1], 1, true) then
      error(
        ("%s:%d: this line is damaged. Delete it, and its trial is run again"):format(path, number),
        0
      )
    end
  end
  return rows
end

---Replaces the file with the rows, in the order of their trials. Raises if it cannot.
---@param path string
---@param plan nadir.internal.SweepPlan
---@param rows table<integer, nadir.internal.Row> by trial
function results.write(path, plan, rows)
  local lines = { results.header(plan.names) }
  for _, row in pairs(rows) do
    lines[#lines + 1] = row.line
  end
  local failure = files.make_folders(files.folder_of(path))
    or files.write(path, table.concat(lines))
  return failure and error(failure, 0)
end

return results
