-- The value types (vectors, rotations and shapes), `math.random`, and the checks of `nadir.test`.

local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"

local vec3, quat = nadir.vec3, nadir.quat

t.scenario("vec3 does arithmetic, with vectors, lists and numbers", function()
  local a = vec3(1, 2, 3)
  t.equal(a + { 1, 1, 1 }, vec3(2, 3, 4))
  t.equal({ x = 1, y = 1, z = 1 } - a, vec3(0, -1, -2))
  t.equal(2 * a, a * 2)
  t.equal(a * a / 2, vec3(0.5, 2, 4.5))
  t.equal(-a, vec3 { -1, -2, -3 })
  t.ok(a ~= vec3(1, 2, 4))
  t.equal(a:dot { 4, 5, 6 }, 32)
  t.equal(vec3(1, 0, 0):cross { 0, 1, 0 }, vec3(0, 0, 1))
  t.equal(vec3(2, 3, 6):length(), 7)
  t.equal(a:distance { 3, 5, 9 }, 7)
  t.equal(a:lerp({ 3, 2, 1 }, 0.25), vec3(1.5, 2, 2.5))
  t.equal({ a:unpack() }, { a.x, a.y, a.z })
  t.equal(tostring(a), "vec3(1, 2, 3)")
end)

t.scenario("a vector of any length can be normalized, and zero gives the fallback", function()
  for _, size in ipairs { 1e-200, 1, 1e200 } do
    t.near(vec3(3 * size, 0, 4 * size):normalized(), { 0.6, 0, 0.8 }, 1e-15)
  end
  t.equal(vec3(0, 0, 0):normalized { 0, 1, 0 }, vec3(0, 1, 0))
end)

t.scenario("rotations are right-handed and compose from the right", function()
  local yaw, pitch =
    quat.axis_angle({ 0, 5, 0 }, math.pi / 2), quat.axis_angle({ 1, 0, 0 }, math.pi / 2)
  t.near(yaw * vec3(0, 0, -1), { -1, 0, 0 }, 1e-15)
  t.near(yaw * pitch * vec3(0, 1, 0), { 1, 0, 0 }, 1e-15)
  t.near(yaw:inverse() * (yaw * { 1, 2, 3 }), { 1, 2, 3 }, 1e-14)
  t.near(quat.identity:slerp(yaw, 1 / 3) * vec3(1, 0, 0), { math.sqrt(3) / 2, 0, -0.5 }, 1e-14)
  t.equal({ quat.new(0, 0, 0, 2):unpack() }, { 0, 0, 0, 1 })
end)

t.scenario("quat.look points -Z along any direction, with no roll", function()
  for i = 1, 200 do
    local forward = i == 1 and vec3(0, -1, 0) or support.random_rotation() * vec3(0, 0, 1)
    local look = quat.look(forward * 3)
    t.near(look * vec3(0, 0, -1), forward, 1e-12)
    t.near((look * vec3(1, 0, 0)).y, 0, 1e-12)
    t.less(-1e-12, (look * vec3(0, 1, 0)).y)
  end
end)

t.scenario("shapes have their closed-form volumes, and bodies their masses", function(world)
  for shape, volume in pairs {
    [nadir.box(1, 2, 3)] = 6,
    [nadir.sphere(2)] = 32 / 3 * math.pi,
    [nadir.capsule(1, 5)] = (3 + 4 / 3) * math.pi,
    [nadir.capsule(1, 2)] = 4 / 3 * math.pi,
    [nadir.hull { { 0, 0, 0 }, { 1, 0, 0 }, { 0, 2, 0 }, { 0, 0, 3 }, { 0.1, 0.1, 0.1 } }] = 1,
  } do
    t.near(shape.volume, volume, 1e-5 * volume, shape.kind)
    t.near(world:body({ shape = shape }).mass, 1000 * volume, 1e-2 * volume, shape.kind)
  end
end)

t.scenario("a hull of thousands of points is simplified, and keeps its size", function()
  local points = {}
  for i = 1, 3000 do
    points[i] = support.random_rotation()
      * vec3(0, 0, 1):lerp({ 1, 0, 0 }, math.random()):normalized()
  end
  t.near(nadir.hull(points).volume, 4 / 3 * math.pi, 0.2)
end)

t.scenario("math.random follows the seed, and covers its range evenly", { seed = 7 }, function()
  local first = math.random()
  math.randomseed(7)
  t.equal(math.random(), first)
  math.randomseed(8)
  t.ok(math.random() ~= first)
  local counts = { 0, 0, 0 }
  for _ = 1, 9000 do
    local n = math.random(-1, 1) + 2
    counts[n] = counts[n] + 1
  end
  -- Each count has a standard deviation of sqrt(9000 * 1/3 * 2/3) = 45, so the RMS distance of the
  -- three is 77. The tolerance is over three times that.
  t.near(counts, { 3000, 3000, 3000 }, 250)
  t.raises(function()
    math.random(2, 1)
  end, "interval is empty")
end)

t.scenario("each check of nadir.test fails when it should", function()
  for _, case in ipairs {
    { t.ok, false },
    { t.equal, 1, 2 },
    { t.equal, { 1, { 2 } }, { 1, { 3 } } },
    { t.equal, { 1 }, { 1, 2 } },
    { t.equal, vec3(1, 2, 3), nil },
    { t.near, 1, 1.2, 0.1 },
    { t.near, 0 / 0, 1, 1e9 },
    { t.near, math.huge, math.huge, 1 },
    { t.near, { 0 / 0, 0, 0 }, { 0, 0, 0 }, 1e9 },
    { t.near, vec3(0, 0, 0), { 0.08, 0.08, 0 }, 0.1 },
    { t.near, vec3(0, 0, 0), 0, 1 },
    { t.less, 1, 1 },
    { t.less, 0 / 0, 1 },
    { t.raises, os.clock },
    { t.raises, error, "unlike" },
  } do
    local passed, message = pcall(table.unpack(case, 1, 4))
    assert(not passed and message:find "values.lua:%d+: expected", message)
  end
end)

t.scenario("a failed check shows what is in the tables", function()
  local message = t.raises(function()
    t.equal({ 1, at = { 2, "x" } }, { 1 })
  end)
  t.ok(message:find('expected { 1 }, got { 1, at = { 2, "x" } }', 1, true), message)
end)
