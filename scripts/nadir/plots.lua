-- Scrolling plots: what `draw:plot` remembers between frames, and drawing that as charts.

local check = require "nadir.check"
local native = require "nadir.native"

---@class nadir.internal.Series
---@field name string
---@field color nadir.Color
---@field times number[] oldest first, as `values` is
---@field values number[]
---@field frame integer the last that it was given a value in

---@class nadir.internal.Chart
---@field title string
---@field series table<string|integer, nadir.internal.Series> by name, and in order
---@field min number?
---@field max number?
---@field frame integer

---@class nadir.internal.Board
---@field charts table<string, nadir.internal.Chart>
---@field shown nadir.internal.Chart[] in this frame
---@field time number
---@field frame integer

local plots = {}

local SECONDS, SAMPLES = 8, 240
local LEFT, TOP, WIDTH, HEIGHT, LEGEND, LINE = 14, 128, 300, 138, 190, 21 -- Pixels.
local COLORS = { "#ffd24d", "#5ec8ff", "#ff7a6b", "#7be08a", "#d79bff", "#ffffff" }
local OPTIONS = { chart = "string", color = true, min = "number", max = "number" }

---@type table<nadir.Draw, nadir.internal.Board>
local boards = setmetatable({}, { __mode = "k" })

---@param draw nadir.Draw
---@param time number the world's. If it has gone back, the plots lose what came after
function plots.begin(draw, time)
  local board = boards[draw] or { charts = {}, shown = {}, time = time, frame = 0 }
  boards[draw] = board
  board.time, board.frame, board.shown = time, board.frame + 1, {}
end

---@param series nadir.internal.Series
---@param time number
---@param value number
local function add_sample(series, time, value)
  local times, values = series.times, series.values
  while times[1] and times[#times] > time do
    times[#times], values[#values] = nil, nil
  end
  if not times[1] or time - times[#times] >= 0.999 * SECONDS / SAMPLES then
    times[#times + 1] = time
  end
  values[#times] = value
  if #times > SAMPLES then
    table.remove(times, 1)
    table.remove(values, 1)
  end
end

---The body of draw:plot.
---@param draw nadir.Draw
---@param name any
---@param value any
---@param options any
function plots.add(draw, name, value, options)
  check.type("plot", "the name", name, "string")
  if type(value) ~= "number" then -- One that is not finite leaves a gap.
    check.type("plot", "the value", value, "number")
  end
  options = options == nil and {} or options
  check.fields("plot", options, OPTIONS)
  if options.color then
    native.stroke(draw, 0, 0, 0, 0, 0, options.color, 0)
  end

  local board, title = boards[draw], options.chart or name
  local chart = board.charts[title] or { title = title, series = {} }
  board.charts[title] = chart
  if chart.frame ~= board.frame then
    chart.frame, chart.min, chart.max = board.frame, nil, nil
    table.insert(board.shown, chart)
  end
  chart.min, chart.max = options.min or chart.min, options.max or chart.max
  local series = chart.series[name]
  if not series then
    local color = COLORS[#chart.series % #COLORS + 1]
    series = { name = name, color = color, times = {}, values = {}, frame = 0 }
    chart.series[name], chart.series[#chart.series + 1] = series, series
  end
  series.color, series.frame = options.color or series.color, board.frame
  add_sample(series, board.time, value)
end

---@param chart nadir.internal.Chart
---@return number low
---@return number high
local function range_of(chart)
  local low, high = math.huge, -math.huge
  for _, series in ipairs(chart.series) do
    for _, value in ipairs(series.values) do
      if math.abs(value) < 1e30 then
        low, high = math.min(low, value), math.max(high, value)
      end
    end
  end
  low = chart.min or low < math.huge and low or 0
  return low, math.max(chart.max or high, low + 1e-6 * (1 + math.abs(low)))
end

---@param draw nadir.Draw
---@param chart nadir.internal.Chart
---@param top number
---@param now number
---@return number bottom
local function draw_chart(draw, chart, top, now)
  local low, high = range_of(chart)
  local height = math.max(HEIGHT, LINE * (#chart.series + 1) + 12)
  local middle, floor, span = top + height / 2, top + height - 8, height - LINE - 16
  native.stroke(draw, LEFT, middle, LEFT + WIDTH + LEGEND, middle, height, "#101418", 0.72)
  draw:text(("%s    %.3g to %.3g"):format(chart.title, low, high), LEFT + 8, top + 3)
  for row, series in ipairs(chart.series) do
    local x, y, value
    for i, time in ipairs(series.times) do
      local age = now - time
      local last_x, last_y = x, y
      value, x = series.values[i], LEFT + 8 + (WIDTH - 16) * (1 - age / SECONDS)
      local share = math.min(math.max((value - low) / (high - low), 0), 1)
      y = age <= SECONDS and value - value == 0 and floor - span * share or nil
      if y and last_y then
        native.stroke(draw, last_x, last_y, x, y, 1.6, series.color, 1)
      end
    end
    local label = series.name == chart.title and "" or "  " .. series.name
    draw:text(("%.2f%s"):format(value, label), LEFT + WIDTH, top + 3 + LINE * row, series.color)
  end
  return top + height
end

---Draws the charts that this frame has named, and forgets whatever it has not.
---@param draw nadir.Draw
function plots.finish(draw)
  local board, top = boards[draw], TOP
  board.charts = {}
  for _, chart in ipairs(board.shown) do
    local kept = {}
    for _, series in ipairs(chart.series) do
      if series.frame == board.frame then
        kept[series.name], kept[#kept + 1] = series, series
      end
    end
    board.charts[chart.title], chart.series = chart, kept
    top = draw_chart(draw, chart, top, board.time) + 6
  end
end

return plots
