-- Scrolling plots: what `draw:plot` remembers between frames, and drawing that as charts.

local check = require "nadir.util.check"
local fit_text = require "nadir.draw.fit_text"
local native = require "nadir.native"

---@class nadir.internal.Series
---@field name string
---@field color nadir.Color
---@field times number[] oldest first, one for each value
---@field values number[]
---@field frame integer the last frame in which it was given a value

---@class nadir.internal.Chart
---@field title string
---@field series table<string|integer, nadir.internal.Series> by name, and in order
---@field min number?
---@field max number?
---@field frame integer

---@class nadir.internal.PlotState
---@field charts table<string, nadir.internal.Chart>
---@field shown nadir.internal.Chart[] the charts that this frame has named
---@field time number
---@field frame integer

local plots = {}

local SECONDS, SAMPLES = 8, 240 -- What a chart spans, and the most points in a series.
-- In UI units, at full size. A chart's width includes its legend, which is on its right.
local WIDTH, HEIGHT, LEGEND_WIDTH, LINE, TEXT_SIZE, PADDING, GAP = 490, 132, 170, 19, 16, 8, 6
local MIN_WIDTH = 300 -- Charts are narrowed to this before they start another row.
local FULL_SIZE_HEIGHT = 520 -- On a lower screen, charts shrink.
local MAX_SCREEN_SHARE = 0.6 -- They also shrink if they would cover more of its height than this.
local BACKGROUND = "#101418c8"
local COLORS = { "#ffd24d", "#5ec8ff", "#ff7a6b", "#7be08a", "#d79bff", "#ffffff" }
local OPTIONS = { chart = "string", color = true, min = "number", max = "number" }

---@type table<nadir.Draw, nadir.internal.PlotState>
local states = setmetatable({}, { __mode = "k" })

---@param draw nadir.Draw
---@param time number the world's time. After a rewind, the plots drop their later samples
function plots.begin(draw, time)
  local state = states[draw] or { charts = {}, shown = {}, time = time, frame = 0 }
  states[draw] = state
  state.time, state.frame, state.shown = time, state.frame + 1, {}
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

---Implements draw:plot.
---@param draw nadir.Draw
---@param name any
---@param value any
---@param options any
function plots.add(draw, name, value, options)
  check.type("plot", "the name", name, "string")
  if type(value) ~= "number" then -- A number that is not finite is allowed, and leaves a gap.
    check.type("plot", "the value", value, "number")
  end
  options = options == nil and {} or options
  check.fields("plot", options, OPTIONS)
  if options.color then -- An invisible stroke checks the colour here, at the script's line.
    native.draw_screen_line(draw, 0, 0, 0, 0, 0, options.color, 0)
  end

  local state, title = states[draw], options.chart or name
  local chart = state.charts[title] or { title = title, series = {} }
  state.charts[title] = chart
  if chart.frame ~= state.frame then
    chart.frame, chart.min, chart.max = state.frame, nil, nil
    table.insert(state.shown, chart)
  end
  chart.min, chart.max = options.min or chart.min, options.max or chart.max
  local series = chart.series[name]
  if not series then
    local color = COLORS[#chart.series % #COLORS + 1]
    series = { name = name, color = color, times = {}, values = {}, frame = 0 }
    chart.series[name], chart.series[#chart.series + 1] = series, series
  end
  series.color, series.frame = options.color or series.color, state.frame
  add_sample(series, state.time, value)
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
---@param box { x: number, y: number, width: number, height: number }
---@param scale number
---@param now number
local function draw_chart(draw, chart, box, scale, now)
  local low, high = range_of(chart)
  local padding, line = PADDING * scale, LINE * scale
  local left, top, legend_width =
    box.x + padding, box.y + padding / 2, box.width * LEGEND_WIDTH / WIDTH
  local width = box.width - legend_width - 2 * padding
  local baseline, span = box.y + box.height - padding, box.height - line - 2 * padding
  draw:rect(check.merge(box, { color = BACKGROUND, radius = GAP * scale }))
  local title = ("%s    %.3g to %.3g"):format(chart.title, low, high)
  fit_text(draw, title, box.width - 2 * padding, { x = left, y = top, size = TEXT_SIZE * scale })
  for row, series in ipairs(chart.series) do
    local x, y, value
    for i, time in ipairs(series.times) do
      local age = now - time
      local last_x, last_y = x, y
      value, x = series.values[i], left + width * (1 - age / SECONDS)
      local fraction = math.min(math.max((value - low) / (high - low), 0), 1)
      y = age <= SECONDS and value - value == 0 and baseline - span * fraction or nil
      if y and last_y then
        native.draw_screen_line(draw, last_x, last_y, x, y, 1.6, series.color, 1)
      end
    end
    local label = ("%.2f%s"):format(value, series.name == chart.title and "" or "  " .. series.name)
    local fields = { x = left + width + padding, y = top + line * row, color = series.color }
    fields.size = TEXT_SIZE * scale
    fit_text(draw, label, legend_width - padding, fields)
  end
end

---Draws charts in rows along the bottom of the screen, where they hide the least.
---@param draw nadir.Draw
---@param charts nadir.internal.Chart[]
---@param now number
local function draw_charts(draw, charts, now)
  local height, screen_width, screen_height = HEIGHT, draw.width, draw.height
  for _, chart in ipairs(charts) do
    height = math.max(height, LINE * (#chart.series + 1) + PADDING)
  end
  local scale, columns, rows = math.min(screen_height / FULL_SIZE_HEIGHT, 1), 1, 1
  while scale > 0 do
    columns = math.max(math.min(math.floor(screen_width / scale / (MIN_WIDTH + GAP)), #charts), 1)
    rows = math.ceil(#charts / columns)
    if rows * (height + GAP) * scale <= MAX_SCREEN_SHARE * screen_height then
      break
    end
    scale = scale * 0.9
  end
  local gap = GAP * scale
  local box = { height = height * scale }
  box.width = math.max(math.min((screen_width - gap) / columns - gap, WIDTH * scale), 0)
  local left = (screen_width - columns * (box.width + gap) + gap) / 2
  for i, chart in ipairs(charts) do
    box.x = left + (i - 1) % columns * (box.width + gap)
    box.y = screen_height - (rows - (i - 1) // columns) * (box.height + gap)
    draw_chart(draw, chart, box, scale, now)
  end
end

---Draws the charts that this frame has named, and forgets whatever it has not.
---@param draw nadir.Draw
function plots.finish(draw)
  local state = states[draw]
  state.charts = {}
  for _, chart in ipairs(state.shown) do
    local kept = {}
    for _, series in ipairs(chart.series) do
      if series.frame == state.frame then
        kept[series.name], kept[#kept + 1] = series, series
      end
    end
    state.charts[chart.title], chart.series = chart, kept
  end
  if state.shown[1] then
    draw_charts(draw, state.shown, state.time)
  end
end

return plots
