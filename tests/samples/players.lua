-- The level of recording-3.txt. In each tick, it prints the input of players 1, 2 and 4.

local function describe(input)
  return ("%g %s"):format(input:value "throttle", input:pressed "jump")
end

return {
  build = function() end,
  step = function(_, _, _, input)
    print(describe(input), describe(input:player(2)), describe(input:player(4)))
  end,
}
