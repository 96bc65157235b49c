-- The level that a host gets if it names none. The host adds the scenery and the player.

return { title = "Host", camera = "cameras.follow", build = function() end }
