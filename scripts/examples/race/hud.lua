-- A racer's HUD: place and lap times, the standings, a map, speed and the thrusters' health.

local marshal = require "race.marshal"

local hud = {}

local PANEL, DIM, GOLD = "#101418b8", "#b8c0d4", "#ffd84d"
local ORDINALS = { "1st", "2nd", "3rd" }
local TOP_SPEED = 60 -- m/s at which the speed bar is full
local KEYS_TIME = 8 -- s for which the keys are shown, of which the last is a fade

---Returns a number that grows as a racer gets further into the race.
---@param line race.Mark[]
---@param entry race.Entry
---@return number laps
local function progress(line, entry)
  local fraction = (entry.mark - marshal.mark_of(line, 1)) % #line / #line
  -- Near the finish line, the nearest mark can be on the other side of it from the racer.
  if entry.checkpoint == 1 and fraction < 0.5 then
    fraction = fraction + 1
  elseif entry.checkpoint == 2 and fraction > 0.5 then
    fraction = fraction - 1
  end
  return (entry.lap_start and #entry.laps or -1) + fraction
end

---@param seconds number?
---@return string
local function clock(seconds)
  return seconds and ("%d:%05.2f"):format(seconds // 60, seconds % 60) or "–"
end

---@param draw nadir.Draw
---@param u number the HUD's unit of length
---@param time number
---@param order race.Entry[] from first to last
---@param own race.Entry
local function draw_standings(draw, u, time, order, own)
  draw:rect {
    margin = u,
    width = 15 * u,
    height = (7.4 + 1.5 * #order) * u,
    radius = u / 2,
    color = PANEL,
  }
  for place, entry in ipairs(order) do
    local y, color = (7.2 + 1.5 * place) * u, entry == own and GOLD or DIM
    local dot = entry.vehicle.body.color
    draw:rect { x = 2 * u, y = y, anchor = "left", width = u, height = u, radius = u, color = dot }
    draw:text(
      entry.vehicle.name,
      { x = 3.6 * u, y = y, anchor = "left", size = 1.3 * u, color = color }
    )
    local best = entry.laps[1] and math.min(table.unpack(entry.laps))
    draw:text(clock(best), { x = 15 * u, y = y, anchor = "right", size = 1.3 * u, color = color })
    if entry == own then
      draw:text(
        ORDINALS[place] or place .. "th",
        { x = 2 * u, y = 1.6 * u, size = 3.8 * u, color = GOLD }
      )
    end
  end
  local right = { x = 15 * u, y = 2.6 * u, anchor = "top_right", size = 2 * u }
  draw:text("Lap " .. #own.laps + 1, right)
  draw:text(
    clock(own.lap_start and time - own.lap_start or 0),
    { x = 2 * u, y = 5.4 * u, size = 2 * u }
  )
  draw:text("best", { x = 15 * u, y = 6.2 * u, anchor = "top_right", size = 1.2 * u, color = DIM })
end

---Draws the circuit from above, in the lower left corner, with a dot for each racer.
---@param draw nadir.Draw
---@param u number
---@param line race.Mark[]
---@param entries race.Entry[]
local function draw_map(draw, u, line, entries)
  local low, high = { x = math.huge, z = math.huge }, { x = -math.huge, z = -math.huge }
  for _, mark in ipairs(line) do
    local x, _, z = mark.position:unpack()
    low.x, low.z, high.x, high.z =
      math.min(low.x, x), math.min(low.z, z), math.max(high.x, x), math.max(high.z, z)
  end
  local scale = 13 * u / (high.x - low.x + high.z - low.z) * 1.4
  local width, height = (high.z - low.z) * scale + 2 * u, (high.x - low.x) * scale + 2 * u
  draw:rect {
    anchor = "bottom_left",
    margin = u,
    width = width,
    height = height,
    radius = u / 2,
    color = PANEL,
  }
  local function dot(position, size, color)
    local x, y =
      2 * u + (position.z - low.z) * scale, draw.height - 2 * u - (position.x - low.x) * scale
    draw:rect {
      x = x,
      y = y,
      anchor = "center",
      width = size,
      height = size,
      radius = size,
      color = color,
    }
  end
  for _, mark in ipairs(line) do
    dot(mark.position, 0.4 * u, "#6b7488")
  end
  for _, entry in ipairs(entries) do
    dot(entry.vehicle.position, (entry.vehicle.player and 1.1 or 0.8) * u, entry.vehicle.body.color)
  end
end

---Draws the speed in the lower right corner, over a bar for each thruster's health.
---@param draw nadir.Draw
---@param u number
---@param vehicle nadir.Vehicle
local function draw_speed(draw, u, vehicle)
  local speed, left, top = vehicle.velocity:length(), draw.width - 15 * u, draw.height - 9 * u
  local function bar(x, y, width, share, color)
    draw:rect { x = x, y = y, width = width, height = 0.7 * u, radius = u, color = "#ffffff30" }
    draw:rect { x = x, y = y, width = width * share, height = 0.7 * u, radius = u, color = color }
  end
  draw:rect {
    anchor = "bottom_right",
    margin = u,
    width = 15 * u,
    height = 8 * u,
    radius = u / 2,
    color = PANEL,
  }
  local digits = { x = left + 9 * u, y = top + 0.5 * u, anchor = "top_right", size = 4.4 * u }
  draw:text(("%.0f"):format(speed * 3.6), digits)
  draw:text("km/h", { x = left + 9.5 * u, y = top + 2.8 * u, size = 1.5 * u, color = DIM })
  bar(left, top + 5 * u, 13 * u, math.min(speed / TOP_SPEED, 1), GOLD)
  local spacing = 13.4 * u / #vehicle.thrusters
  for i, thruster in ipairs(vehicle.thrusters) do
    local health = thruster.valid and thruster.health or 0
    local color = health > 0.5 and "#4cc46a" or "#e8592f"
    bar(left + (i - 1) * spacing, top + 6.3 * u, spacing - 0.4 * u, health, color)
  end
end

---@param draw nadir.Draw
---@param world nadir.World
---@param line race.Mark[]
---@param entries race.Entry[]
---@param vehicle nadir.Vehicle the one whose driver sees this HUD
---@param keys string
function hud.draw(draw, world, line, entries, vehicle, keys)
  -- Every length is a multiple of this, so that the HUD fits any window or viewport.
  local u = math.min(13, draw.height / 38, draw.width / 56)
  local order, own = {}, entries[1]
  for i, entry in ipairs(entries) do
    local other = entry.vehicle
    order[i], own = entry, other == vehicle and entry or own
    if other ~= vehicle then
      draw:label(other.name, other.position + other.up * 1.5, other.body.color)
    end
  end
  table.sort(order, function(a, b)
    return progress(line, a) > progress(line, b)
  end)
  draw_standings(draw, u, world.time, order, own)
  draw_map(draw, u, line, entries)
  draw_speed(draw, u, vehicle)

  local alpha = math.min(KEYS_TIME - world.time, 1)
  if alpha > 0 then
    -- With no-break spaces, a line wraps only between two keys.
    draw:text((keys:gsub("(%S) %f[%S]", "%1\u{a0}")), {
      anchor = "bottom",
      margin = u,
      size = 1.3 * u,
      wrap = draw.width - 36 * u,
      color = { 1, 1, 1, alpha },
      background = { 0.06, 0.08, 0.1, 0.7 * alpha },
    })
  end
end

return hud
