-- The shipped gym, built for the astronaut's sheet.

return require "gym.level"(require("characters.astronaut").metrics)
