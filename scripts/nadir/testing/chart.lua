-- Draws one trace as an SVG line chart.

local escape = require("nadir.testing.escape").markup

-- The image's size, and the edges of the plot within it, in pixels.
local WIDTH, HEIGHT = 560, 220
local LEFT, TOP, RIGHT, BOTTOM = 70, 28, 545, 190

---NaN and infinity are not plotted. Nor is a value so large that scaling it could overflow.
---@param value number
---@return boolean
local function is_plottable(value)
  return math.abs(value) < 1e300
end

---The range of an axis. If the values are all but equal, it is widened by 1% (at least 0.001) each
---way, so that it is never empty.
---@param values number[]
---@return number low
---@return number high
local function range_of(values)
  local low, high = math.huge, -math.huge
  for _, value in ipairs(values) do
    if is_plottable(value) then
      low, high = math.min(low, value), math.max(high, value)
    end
  end
  low, high = low <= high and low or 0, low <= high and high or 0
  local margin = high - low > 1e-9 * math.abs(high) and 0 or math.max(math.abs(high) / 100, 1e-3)
  return low - margin, high + margin
end

---Where an axis has grid lines: about five multiples of 1, 2 or 5 times a power of ten.
---@param low number
---@param high number
---@return number[]
local function grid_values(low, high)
  local step = 10 ^ math.floor(math.log((high - low) / 3, 10))
  step = step * ((high - low) / step > 15 and 5 or (high - low) / step > 6 and 2 or 1)
  local list = {}
  for i = math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) do
    list[#list + 1] = i * step
  end
  return list
end

---Only the lowest and highest points in each column of pixels are drawn, so that a long trace makes
---a small file. The line breaks at a gap, and where time goes back.
---@param xs number[]
---@param ys (number|false)[] false is a gap
---@return string path the `d` attribute of an SVG path
local function path_data(xs, ys)
  local steps, i = {}, 1
  while xs[i] do
    local first, low, high = i, i, i
    while ys[first] and ys[i + 1] and math.floor(xs[i + 1]) == math.floor(xs[first]) do
      i = i + 1
      low, high = ys[i] < ys[low] and i or low, ys[i] > ys[high] and i or high
    end
    if ys[first] then
      local a, b = math.min(low, high), math.max(low, high)
      local joined = ys[first - 1] and xs[first - 1] <= xs[first]
      steps[#steps + 1] = ("%s%.1f %.1fL%.1f %.1f"):format(
        joined and "L" or "M",
        xs[a],
        ys[a],
        xs[b],
        ys[b]
      )
    end
    i = i + 1
  end
  return table.concat(steps)
end

---@param name string
---@param times number[]
---@param values number[]
---@return string
return function(name, times, values)
  local first, last = range_of(times)
  local low, high = range_of(values)
  local function x_of(time)
    return LEFT + (RIGHT - LEFT) * (time - first) / (last - first)
  end
  local function y_of(value)
    return is_plottable(value) and BOTTOM - (BOTTOM - TOP) * (value - low) / (high - low)
  end
  local parts, xs, ys = {}, {}, {}
  for _, time in ipairs(grid_values(first, last)) do
    local format =
      '<path class="grid" d="M%.1f %dV%d"/><text x="%.1f" y="%d" text-anchor="middle">%g s</text>'
    parts[#parts + 1] = format:format(x_of(time), TOP, BOTTOM, x_of(time), BOTTOM + 18, time)
  end
  for _, value in ipairs(grid_values(low, high)) do
    local format =
      '<path class="grid" d="M%d %.1fH%d"/><text x="%d" y="%.1f" text-anchor="end">%g</text>'
    parts[#parts + 1] = format:format(LEFT, y_of(value), RIGHT, LEFT - 6, y_of(value) + 4, value)
  end
  for i, time in ipairs(times) do
    xs[i], ys[i] = x_of(time), y_of(values[i])
  end
  local format = '<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" role="img">'
    .. '<text class="name" x="%d" y="16">%s</text>%s<path class="trace" d="%s"/></svg>'
  return format:format(WIDTH, HEIGHT, LEFT, escape(name), table.concat(parts), path_data(xs, ys))
end
