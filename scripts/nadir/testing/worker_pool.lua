-- Runs tasks in processes of their own, a few at a time, and passes on what they send.

local host = require "nadir.host"
local literal = require "nadir.util.literal"
local system = require "nadir.system"

---@class nadir.internal.Task
---@field work fun(send: fun(message: table)) runs in the child. A message is of plain values
---@field hear fun(message: table) in the parent; a line of output comes as `{ line = ... }`
---@field finish fun(fate: string?) is told what became of a child that did not end well
---@field deadline number? by the clock, after which it is killed

local pool = {}

-- What a child writes after this is a message, and before it, a line of output. A script cannot
-- guess it, so nothing that it prints is taken for one.
local MARK = ("\30%016x"):format(system.digest(("%p %a"):format(pool, system.clock())))
local POLL = 100 -- ms
-- A child that has not stopped itself this many seconds after its time is up is killed.
local GRACE = 4

---@param seconds number 0 for none
---@return number? deadline
function pool.deadline(seconds)
  return seconds > 0 and system.clock() + seconds + GRACE or nil
end

---@param task nadir.internal.Task
---@return table child
local function start(task)
  local id, pipe = host.start_child()
  if id == 0 then
    local ok, failure = pcall(task.work, function(message)
      io.stdout:write(MARK .. literal(message) .. "\n")
    end)
    if not ok then
      io.stderr:write(tostring(failure), "\n")
    end
    io.stdout:write(ok and MARK .. "{ complete = true }\n" or "")
    os.exit(ok) -- Closing the state would copy every page that it shares with its parent.
  end
  return { task = task, id = id, pipe = pipe, pieces = {} }
end

---@param child table
---@param text string
local function receive(child, text)
  for piece, ending in text:gmatch "([^\n]*)(\n?)" do
    table.insert(child.pieces, piece)
    if ending ~= "" then
      local line = table.concat(child.pieces)
      local before, source = line:match("^(.*)" .. MARK .. "({.*})$")
      local decode = source and load("return " .. source, "=message", "t", {})
      child.pieces = {}
      if not decode or before ~= "" then
        child.task.hear { line = decode and before or line }
      end
      local message = decode and decode()
      child.complete = child.complete or message and message.complete
      if message and not message.complete then
        child.task.hear(message)
      end
    end
  end
end

---Returns once there is no task left, or at Ctrl-C.
---@param jobs integer
---@param next_task fun(): nadir.internal.Task?
---@param each fun()? is called whenever something may have happened
function pool.run(jobs, next_task, each)
  local children = {}
  while not host.is_interrupted() do
    local task = #children < jobs and next_task()
    if task then
      children[#children + 1] = start(task)
    elseif not children[1] then
      return
    else
      local pipes = {}
      for i, child in ipairs(children) do
        pipes[i] = child.pipe
      end
      local texts = host.receive(pipes, POLL)
      for i = #children, 1, -1 do
        local child, text = children[i], texts[children[i].pipe]
        receive(child, text or "")
        local is_late = not text and system.clock() > (child.task.deadline or math.huge)
        if text == "" or is_late then
          local fate, clean = host.end_child(child.id, child.pipe, is_late)
          table.remove(children, i)
          child.task.finish(
            is_late and "ran past its time limit, and was killed"
              or not (clean and child.complete) and fate
              or nil
          )
        end
      end
      local _ = each and each()
    end
  end
  for _, child in ipairs(children) do
    receive(child, host.receive({ child.pipe }, 0)[child.pipe] or "")
    host.end_child(child.id, child.pipe, true)
  end
end

return pool
