-- Reads and writes a sweep's results: a CSV file with a row for each trial. See docs/formats.md.

local escape = require "nadir.testing.escape"
local files = require "nadir.util.files"

---@class nadir.internal.Row
---@field trial integer
---@field score number? nil if the trial failed
---@field rounding number how far the true score may be from `score`, if a spreadsheet rounded it
---@field plan string the digest of the sweep's plan
---@field scripts string the digest of the files that the trial read
---@field message string why the trial failed, or ""

local results = {}

local VERSION = 1

-- The first columns. One for each tunable follows, and then "error".
local COLUMNS = { "nadir_sweep", "plan", "scripts", "trial", "score" }

-- Stands in the `scripts` column when a trial's process died before it could report.
local NO_DIGEST = "s0"

-- A spreadsheet saves at most this many significant digits, so a score with more is exact.
local SPREADSHEET_DIGITS = 15
-- The most that a stored score is taken to have been rounded, as a fraction of it. Excel's default
-- format saves as few as six digits. A score such as "6" does not pass for 6.4.
local MAX_ROUNDING = 1e-5

local SEPARATORS = { [";"] = "a semicolon (';')", ["\t"] = "a tab" }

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
  return {
    trial = trial,
    score = outcome.score,
    rounding = 0,
    plan = plan.digest,
    scripts = outcome.scripts or NO_DIGEST,
    message = outcome.failure or "",
  }
end

---@param plan nadir.internal.SweepPlan
---@param row nadir.internal.Row
---@return string line
function results.line(plan, row)
  local cells = { VERSION, row.plan, row.scripts, row.trial, row.score or false }
  local values = plan:values(row.trial)
  for _, name in ipairs(plan.names) do
    cells[#cells + 1] = values[name] or "false"
  end
  cells[#cells + 1] = row.message
  return escape.csv(cells)
end

---Whether a trial's new score is the stored one, as far as the stored digits can show.
---@param row nadir.internal.Row
---@param score number?
---@return boolean
function results.has_score(row, score)
  return score == row.score
    or score ~= nil and row.score ~= nil and math.abs(score - row.score) <= row.rounding
end

---Splits a line of CSV into its cells, without their quotes or the spaces around them.
---@param line string
---@return string[]
local function split(line)
  local cells, cell, is_quoted = {}, {}, false
  for piece in (line .. ","):gmatch "([^,]*)," do
    cell[#cell + 1] = piece
    is_quoted = is_quoted ~= (select(2, piece:gsub('"', "")) % 2 == 1)
    if not is_quoted then
      local text = table.concat(cell, ","):match "^%s*(.*%S)" or ""
      local inner = text:match '^"(.*)"$'
      cells[#cells + 1], cell = inner and inner:gsub('""', '"') or text, {}
    end
  end
  return cells
end

---How far a score may have been from its text: one unit of the last digit, unless it has them all.
---@param text string
---@param score number
---@return number
local function rounding_of(text, score)
  local whole, fraction, exponent = text:match "(%d*)%.?(%d*)[eE]?([+-]?%d*)$"
  if #(whole .. fraction):gsub("^0+", "") > SPREADSHEET_DIGITS then
    return 0
  end
  local unit = tonumber(("1e%d"):format((math.tointeger(tonumber(exponent)) or 0) - #fraction))
  return math.min(unit or 0, MAX_ROUNDING * math.abs(score))
end

---Returns where each column is, or nil if the cells are not a header. A tunable may share the name
---of a column, so "error" is the last of its name and the others are the first.
---@param cells string[]
---@return table<string, integer>? places
local function find_columns(cells)
  local places = {}
  for i, cell in ipairs(cells) do
    cell = cell:lower()
    places[cell] = cell ~= "error" and places[cell] or i
  end
  for _, name in ipairs(COLUMNS) do
    if not places[name] then
      return nil
    end
  end
  return places.error and places or nil
end

---Raises with the reason that a file's first line is not a header.
---@param path string
---@param text string the whole file
local function refuse_header(path, text)
  local separator = text:match '^"?nadir_sweep"? *([;\t|])' or text:match "^sep=(.)"
  local cause = "is not a sweep's results, so it is left as it is"
  if text:gsub("[\0\254\255]", ""):find '^"?nadir_sweep' and text:find "\0" then
    cause = "is in UTF-16: save it as CSV in UTF-8"
  elseif separator and separator ~= "," then
    local format = "has %s as its separator: save it with commas, and with decimal points"
    cause = format:format(SEPARATORS[separator] or ("'%s'"):format(separator))
  end
  error(path .. " " .. cause, 0)
end

---@param cells string[]
---@param places table<string, integer>
---@return nadir.internal.Row? row
---@return string? cause why there is none
local function read_row(cells, places)
  local function cell(name)
    return cells[places[name]] or ""
  end
  local version, score = tonumber(cell "nadir_sweep"), tonumber(cell "score")
  local trial = math.tointeger(tonumber(cell "trial"))
  local plan, scripts = cell("plan"):lower():match "^p%x+$", cell("scripts"):lower():match "^s%x+$"
  if version and version > VERSION then
    local format = "it is of version %.0f, and this Nadir reads up to %d: update Nadir"
    return nil, format:format(version, VERSION)
  elseif not score and cell("score"):find "%d" then
    local format = "the score '%s' is not a plain number: save it with a decimal point and no units"
    return nil, format:format(cell "score")
  elseif
    not (version == VERSION and trial and plan and scripts and (score or cell "score" == ""))
    or score and cell "error" ~= ""
  then
    return nil, "this line is damaged. Delete it, and its trial is run again"
  end
  return {
    trial = trial,
    score = score,
    rounding = score and rounding_of(cell "score", score) or 0,
    plan = plan,
    scripts = scripts,
    message = cell "error",
  }
end

---Raises if the file is damaged, or is not a sweep's. It may have been saved again by a
---spreadsheet. A last line that was cut off is skipped. A header may be on any line, so that files
---which were joined with `cat` can be read.
---@param path string
---@return nadir.internal.Row[]
function results.read(path)
  local text, failure = files.read(path)
  text = (text or error("cannot read " .. failure, 0)):gsub("\239\187\191", ""):gsub("\r\n?", "\n")
  local rows, number, places = {}, 0, nil
  for line, ending in text:gmatch "([^\n]*)(\n?)" do
    number = number + 1
    local cells = split(line)
    -- A spreadsheet writes an empty row as commas, and may name its separator on the first line.
    local has_text = line:find '[^%s,"]' and line ~= "sep=,"
    local header = find_columns(cells)
    if header then
      places = header
    elseif not places and has_text then
      local start = table.concat(COLUMNS, ",")
      if ending ~= "" or line:sub(1, #start) ~= start:sub(1, #line) then
        refuse_header(path, text)
      end
    elseif places and has_text then
      local row, cause = read_row(cells, places)
      if ending == "" then -- The line is whole if it has a score and reaches the last column.
        rows[#rows + 1] = row and row.score and #cells >= places.error and row or nil
      else
        rows[#rows + 1] = row or error(("%s:%d: %s"):format(path, number, cause), 0)
      end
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
    lines[#lines + 1] = results.line(plan, row)
  end
  local failure = files.make_folders(files.folder_of(path))
    or files.write(path, table.concat(lines))
  return failure and error(failure, 0)
end

return results
