-- For the scenarios that need a camera.

---Takes ticks with a frame after each.
---@param play nadir.Play
---@param seconds number
---@param each fun()?
return function(play, seconds, each)
  for _ = 1, math.floor(seconds * play.world.rate + 0.5) do
    play.world:step()
    play:update_camera(play.world.dt)
    if each then
      each()
    end
  end
end
