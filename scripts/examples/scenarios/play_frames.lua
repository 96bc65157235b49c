-- A helper for scenarios that need a camera, since `play:run` does not update one.

---Runs the level for `seconds`, and updates the camera after each tick.
---@param play nadir.Play
---@param seconds number
---@param each fun()? called after each update of the camera
return function(play, seconds, each)
  for _ = 1, math.floor(seconds * play.world.rate + 0.5) do
    play.world:step()
    play:update_camera(play.world.dt)
    if each then
      each()
    end
  end
end
