-- Tells the nadir program which of these examples to offer.

return {
  -- The level picker lists these. `nadir run` plays the first if it is given no level.
  levels = {
    { name = "crates", description = "Drive a hover car through piles of crates" },
    { name = "gym", description = "Try the three character models against their sheet" },
    { name = "galaxy", description = "Run round small planets, and jump between them" },
    { name = "testlab", description = "Watch five ways to hover over moving ground" },
    { name = "race", description = "Race five hover classes through a loop" },
    { name = "parkour", description = "Try nine moves, from a ledge grab to a rail grind" },
    { name = "workshop", description = "Push ragdolls, cross a rope bridge, and work a crane" },
    { name = "sumo", description = "Push up to three friends off a disc, in split screen" },
    { name = "playground", description = "Drive, sail and fly eight kinds of vehicle" },
  },
  -- `nadir gym` runs this script to check a sheet of character metrics.
  sheet_trials = "gym/measure.lua",
  -- It runs this one to measure a class of vehicle.
  vehicle_trials = "proving_ground/measure.lua",
}
