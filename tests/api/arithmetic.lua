-- Lua's `math`, `^` and number formats, which are Nadir's own so that every system agrees.
-- tests/unit/test_elementary.c checks their accuracy.

local t = require "nadir.test"

t.scenario("results that a number can hold are exact", function()
  local two, ten = 2, 10 -- Variables, so that the compiler does not fold the powers.
  t.equal(
    { two ^ 10, ten ^ 15, ten ^ -3, 81 ^ (1 / two), (-two) ^ 3 },
    { 1024, 1e15, 0.001, 9, -8 }
  )
  t.equal({ math.log(8, 2), math.log(1000, 10), math.log(125, 5), math.log(1) }, { 3, 3, 3, 0 })
  t.equal({ math.atan(1, 1), math.asin(1), math.acos(-1) }, { math.pi / 4, math.pi / 2, math.pi })
  t.equal({ math.sin(math.pi / 2), math.cos(math.pi), math.exp(0) }, { 1, -1, 1 })
end)

t.scenario("a power is the same whether the compiler or the interpreter works it out", function()
  for _ = 1, 2000 do
    local x, y = 10 * math.random(), 20 * math.random() - 10
    t.equal(load(("return %q ^ %q"):format(x, y))(), x ^ y)
    t.equal({ x ^ 0.5, x ^ 2, x ^ -1, x ^ 1 }, { math.sqrt(x), x * x, 1 / x, x })
  end
end)

t.scenario("math.log checks its arguments as Lua's own does", function()
  t.equal({ math.log("8", "2"), math.log(0), math.log(2, 1) }, { 3, -math.huge, math.huge })
  t.ok(select(2, pcall(math.log)):find "bad argument #1.*number expected")
  t.ok(select(2, pcall(math.log, 2, {})):find "bad argument #2.*number expected")
end)

t.scenario("a NaN is written without a sign", function()
  for _, nan in ipairs { 0 / 0, -(0 / 0) } do
    t.equal({ tostring(nan), nan .. "", ("%5.1f|%g|%a"):format(nan, nan, nan) }, {
      "nan",
      "nan",
      "  nan|nan|nan",
    })
  end
  t.equal(("%d %5s %x %.2f %q"):format(-3, "a", 255, -0.5, "\0011"), '-3     a ff -0.50 "\\0011"')
end)
