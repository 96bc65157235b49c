-- The stations of the parkour level, one for each move. Each leads toward -Z from its origin, to a
-- goal that its move reaches.

local nadir = require "nadir"
local props = require "parkour.props"

local vec3 = nadir.vec3

local STONE, ACCENT = "#c9a878", "#3d8fe0"
local DECK = 4 -- m: the height of the decks on either side of a gap, which is too high to grab

---@class parkour.Station
---@field move string the name of the move
---@field title string
---@field hint string
---@field start_height number? of the ground at the start; 0 by default
---@field build fun(world: nadir.World, at: nadir.Vec3): nadir.Vector returns the goal, from `at`

---Builds two decks, with a ramp up to the back of the first. The gap starts 8 m from the origin.
---@param world nadir.World
---@param at nadir.Vec3
---@param gap number
---@return nadir.Vector goal on the second deck
local function build_gap(world, at, gap)
  world:body {
    type = "static",
    shape = nadir.ramp { width = 6, length = 8, height = DECK },
    position = at + { 0, 0, 12 },
    color = STONE,
  }
  props.block(world, at + { 0, 0, -2 }, { 6, DECK, 12 }, STONE)
  props.block(world, at + { 0, 0, -12 - gap }, { 6, DECK, 8 }, STONE)
  return { 0, DECK, -12 - gap }
end

---@type parkour.Station[]
return {
  {
    move = "triple_jump",
    title = "Triple jump",
    hint = "Run, and jump again each time that you land",
    build = function(world, at)
      props.block(world, at + { 0, 0, -18 }, { 6, 4.8, 8 }, STONE)
      return { 0, 4.8, -17 }
    end,
  },
  {
    move = "long_jump",
    title = "Long jump",
    hint = "Run, hold C, and jump",
    start_height = DECK,
    build = function(world, at)
      return build_gap(world, at, 7.2)
    end,
  },
  {
    move = "ground_pound",
    title = "Ground pound",
    hint = "Jump over the blue lid, and press C",
    start_height = DECK,
    build = function(world, at)
      build_gap(world, at, 4)
      for side = -1, 1, 2 do
        props.block(world, at + { side * 2.5, 0, -10 }, { 1, DECK, 4 }, STONE)
      end
      local lid = props.block(world, at + { 0, DECK - 0.3, -10 }, { 4, 0.3, 4 }, ACCENT)
      lid.data.breakable = true
      return { 0, 0, -10 }
    end,
  },
  {
    move = "ledge_grab",
    title = "Ledge grab and mantle",
    hint = "Jump at the wall, and keep steering at it. C lets go",
    build = function(world, at)
      props.block(world, at + { 0, 0, -9 }, { 6, 3, 6 }, STONE)
      props.block(world, at + { 0, 0, -15 }, { 6, 6, 6 }, STONE)
      return { 0, 6, -15 }
    end,
  },
  {
    move = "ladder",
    title = "Ladder",
    hint = "Walk into the ladder. Jump to kick off",
    build = function(world, at)
      props.block(world, at + { 0, 0, -11 }, { 6, 7, 6 }, STONE)
      props.ladder(world, at + { 0, 0, -7.95 }, 7)
      return { 0, 7, -11 }
    end,
  },
  {
    move = "wall_run",
    title = "Wall run",
    hint = "Jump along the blue wall, and touch it. Jump again to kick off",
    start_height = DECK,
    build = function(world, at)
      props.block(world, at + { 2, DECK - 1, -13.5 }, { 0.5, 6.5, 13 }, ACCENT)
      return build_gap(world, at, 12)
    end,
  },
  {
    move = "slide",
    title = "Slide",
    hint = "Run down the slope, and hold C",
    start_height = DECK,
    build = function(world, at)
      props.block(world, at + { 0, 0, 1 }, { 6, DECK, 6 }, STONE)
      world:body {
        type = "static",
        shape = nadir.ramp { width = 6, length = 10, height = DECK },
        position = at + { 0, 0, -12 },
        rotation = nadir.quat.axis_angle({ 0, 1, 0 }, math.pi),
        color = STONE,
      }
      props.block(world, at + { 0, 1.2, -17 }, { 6, 0.4, 4 }, ACCENT)
      return { 0, 0, -21 }
    end,
  },
  {
    move = "grapple_swing",
    title = "Grapple swing",
    hint = "Jump, and hold G to swing. Let go on the way up",
    start_height = DECK,
    build = function(world, at)
      props.anchor(world, at + { 0, DECK + 6, -15 })
      return build_gap(world, at, 14)
    end,
  },
  {
    move = "rail_grind",
    title = "Rail grind",
    hint = "Jump on to the rail. Jump again to get off",
    start_height = DECK,
    build = function(world, at)
      local points = {}
      for i = 0, 24 do -- The rail dips, and bows out to the right.
        local bow = math.sin(i / 24 * math.pi) ^ 2
        points[i + 1] = vec3(3 * bow, 0.5 - 2.5 * bow, -5 - i * 25 / 24)
      end
      props.rail(world, at + { 0, DECK, 0 }, points)
      return build_gap(world, at, 20)
    end,
  },
}
