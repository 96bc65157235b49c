-- The easing curves of tweens, by name. Each maps the fraction of the time that has passed to the
-- fraction of the way that has been covered. The curves are Robert Penner's.

-- How hard "back" pulls back. This value makes it overshoot by a tenth of the way.
local BACK_PULL = 1.70158

-- The period of "elastic", as a fraction of the tween's time.
local ELASTIC_PERIOD = 0.3

---A ball that is dropped from 0 on to a floor at 1, and keeps half its speed at each bounce. With
---the drop as the unit of time, the bounces take 1, 1/2 and 1/4.
---@param t number
---@return number
local function dropped_ball(t)
  local from_apex, half_flight = t * 2.75, 1
  while from_apex > half_flight and half_flight > 1 / 8 do
    from_apex, half_flight = from_apex - 1.5 * half_flight, half_flight / 2
  end
  return 1 - half_flight * half_flight + from_apex * from_apex
end

-- Each family's curve that starts slowly. The other two are made from it.
---@type table<string, fun(t: number): number>
local EASE_IN = {
  quad = function(t)
    return t * t
  end,
  cubic = function(t)
    return t * t * t
  end,
  quart = function(t)
    return t * t * t * t
  end,
  quint = function(t)
    return t * t * t * t * t
  end,
  sine = function(t)
    return 1 - math.cos(t * math.pi / 2)
  end,
  expo = function(t)
    return t > 0 and 2 ^ (10 * t - 10) or 0
  end,
  circ = function(t)
    return 1 - math.sqrt(1 - t * t)
  end,
  back = function(t)
    return t * t * ((BACK_PULL + 1) * t - BACK_PULL)
  end,
  elastic = function(t)
    return t > 0 and 2 ^ (10 * t - 10) * math.cos(2 * math.pi * (1 - t) / ELASTIC_PERIOD) or 0
  end,
  bounce = function(t)
    return 1 - dropped_ball(1 - t)
  end,
}

---@type table<string, fun(t: number): number>
local easing = {
  linear = function(t)
    return t
  end,
}

for family, ease_in in pairs(EASE_IN) do
  easing["in_" .. family] = ease_in
  easing["out_" .. family] = function(t)
    return 1 - ease_in(1 - t)
  end
  easing["in_out_" .. family] = function(t)
    return t < 0.5 and ease_in(2 * t) / 2 or 1 - ease_in(2 - 2 * t) / 2
  end
end
easing["in"], easing.out, easing.in_out = easing.in_quad, easing.out_quad, easing.in_out_quad

return easing
