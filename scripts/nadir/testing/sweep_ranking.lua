-- Prints a sweep's best trials as a table, and then a summary.

local terminal = require "nadir.app.terminal"

---@param cell string
---@return integer characters or bytes, if the text is not UTF-8
local function width_of(cell)
  return utf8.len(cell) or #cell
end

---Prints lines of cells in right-aligned columns.
---@param lines string[][]
local function print_table(lines)
  local widths = {}
  for _, line in ipairs(lines) do
    for i, cell in ipairs(line) do
      widths[i] = math.max(widths[i] or 0, width_of(cell))
    end
  end
  for _, line in ipairs(lines) do
    for i, cell in ipairs(line) do
      line[i] = (" "):rep(widths[i] - width_of(cell)) .. cell
    end
    print(table.concat(line, "  "))
  end
end

---@param plan nadir.internal.SweepPlan
---@param ranked nadir.internal.Row[] best first
---@param count integer how many to print
local function print_ranks(plan, ranked, count)
  local lines = { { "rank", "score", table.unpack(plan.names) } }
  for rank = 1, math.min(#ranked, count) do
    local line = { tostring(rank), ("%.6g"):format(ranked[rank].score) }
    local values = plan:values(ranked[rank].trial)
    for _, name in ipairs(plan.names) do
      line[#line + 1] = tostring(values[name])
    end
    lines[rank + 1] = line
  end
  print_table(lines)
end

---@param plan nadir.internal.SweepPlan
---@param trial integer
---@return string flags that give a run the trial's values
local function set_flags(plan, trial)
  local flags, values = {}, plan:values(trial)
  for i, name in ipairs(plan.names) do
    flags[i] = "--set " .. terminal.quote(name .. "=" .. tostring(values[name]))
  end
  return table.concat(flags, " ")
end

---@param sweep nadir.internal.Sweep
---@param best "highest"|"lowest"
---@param top integer how many trials to list
---@return boolean all_failed whether some trials ran, and none has a score
return function(sweep, best, top)
  local scored, failed = {}, {}
  for _, row in pairs(sweep.rows) do
    table.insert(row.score and scored or failed, row)
  end
  table.sort(scored, function(a, b)
    return best == "lowest" and a.score < b.score or best == "highest" and a.score > b.score
  end)
  if scored[1] then
    print_ranks(sweep.plan, scored, top)
    print(("The %s score is with %s"):format(best, set_flags(sweep.plan, scored[1].trial)))
  end
  if failed[1] then
    print(("Trial %d failed: %s"):format(failed[1].trial, failed[1].message))
  end
  local summary = "%d scored, %d failed, of %d trials; see %s"
  print(summary:format(#scored, #failed, sweep.plan.count, sweep.results_path))
  return #failed > 0 and #scored == 0
end
