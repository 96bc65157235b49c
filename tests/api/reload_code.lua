-- A reload gives existing objects the new code, however their classes are written.

local edited_project = require "edited_project"
local nadir = require "nadir"
local output = require "nadir.util.output"
local t = require "nadir.test"

-- A class library that copies methods into subclasses, and keeps instances' methods apart from the
-- class's own, in the manner of middleclass.
local COPYING_LIBRARY = [[
return function(parent)
  local methods = {}
  methods.__index = methods
  local class = { __methods = methods, static = {}, super = parent }
  for name, method in pairs(parent and parent.__methods or {}) do
    methods[name] = methods[name] or method
  end
  return setmetatable(class, {
    __index = class.static,
    __newindex = function(_, name, value) methods[name] = value end,
    __call = function(self) return setmetatable({ class = self }, methods) end,
  })
end]]

-- One whose classes are the metatables of their subclasses, in the manner of classic.
local CHAINING_LIBRARY = [[
local Object = {}
Object.__index = Object
function Object:extend()
  local class = { super = self, __call = self.__call }
  class.__index = class
  return setmetatable(class, self)
end
function Object:__call() return setmetatable({}, self) end
return Object]]

-- Each defines a class C, and `new`. METHODS stands for the definitions of C's methods.
local STYLES = {
  {
    name = "its own __index",
    "C.__index = C METHODS local function new() return setmetatable({}, C) end",
  },
  {
    name = "__index set by the constructor",
    "METHODS function C:new() self.__index = self return setmetatable({}, self) end local function new() return C:new() end",
  },
  {
    name = "a shared metatable",
    "METHODS local mt = { __index = C } local function new() return setmetatable({}, mt) end",
  },
  {
    name = "a metatable each",
    "METHODS local function new() return setmetatable({}, { __index = C }) end",
  },
  {
    name = "an __index function",
    "METHODS local mt = { __index = function(_, k) return C[k] end } local function new() return setmetatable({}, mt) end",
  },
  {
    name = "an __index function each",
    "METHODS local function new() return setmetatable({}, { __index = function(_, k) return C[k] end }) end",
  },
  {
    name = "a grandparent",
    [[METHODS local B = setmetatable({}, { __index = C }) local A = setmetatable({}, { __index = B })
      A.__index = A local function new() return setmetatable({}, A) end]],
  },
  {
    name = "a parent that the constructor sets",
    [[METHODS local A = {} local function new()
      A.__index = A setmetatable(A, { __index = C }) return setmetatable({}, A) end]],
  },
  {
    name = "a library that copies",
    [[C = require "copying" () METHODS local A = require "copying" (C) local function new() return A() end]],
  },
  {
    name = "a library that chains",
    [[C = require("chaining"):extend() METHODS local A = C:extend() local function new() return A() end]],
  },
}

-- How the file makes its class known. CLASS stands for a style's text.
local PLACES = {
  returned = "local C = {} CLASS rawset(C, 'make', new) return C",
  private = "local C = {} CLASS return { make = new }",
  ["private to a function"] = "local C = {} CLASS return setmetatable({}, { __index = function() return new end })",
  global = "C = {} CLASS Maker = { make = new }",
  ["a global that is kept"] = "C = C or {} CLASS Maker = { make = new }",
}

local LEVELS = {
  ["the top"] = [[local thing = require "thing"
    return { build = function(_, state) state.object = state.object or (Maker or thing).make() end }]],
  build = [[return { build = function(_, state)
    local thing = require "thing"
    state.object = state.object or (Maker or thing).make() end }]],
}

t.cases("an object runs the new methods of its class", STYLES, function(_, style)
  local class = style[1]:gsub("METHODS", "C.size = 10 function C:speak() return 'one' end")
  for place, text in pairs(PLACES) do
    for required_in, level in pairs(LEVELS) do
      local label = place .. ", required in " .. required_in
      local project <close> = edited_project {
        level = level,
        thing = text:gsub("CLASS", class),
        copying = COPYING_LIBRARY,
        chaining = CHAINING_LIBRARY,
      }
      local object = project.state.object
      project.play:reload()
      t.equal(object.speak and object:speak(), "one", label)
      project.edit("thing", "'one' end", "'two' end function C:added() return self.size end")
      t.equal({ object:speak(), object:added() }, { "two", 10 }, label)
      project.edit("thing", "'two'", "'three'", "10", "20")
      t.equal({ object:speak(), object:added() }, { "three", 20 }, label)
    end
  end
end)

local CLASS_MODULE = [[local M = {}
M.__index = M
function M.new() return setmetatable({}, M) end
function M:speak() return "one" end
return M]]

local HOLDING_LEVEL = [[local thing = require "thing"
return { build = function(_, state)
  state.module = state.module or thing
  state.object = state.object or thing.new()
end }]]

t.cases("an object follows its class when the module becomes", {
  { name = "a function", "return M", "return M.new" },
  { name = "a front for it", "return M", "return { new = M.new }" },
  {
    name = "a function, and the class is renamed",
    "function M.new() return setmetatable({}, M) end",
    "",
    "return M",
    "return function() return setmetatable({}, M) end",
    "M",
    "Thing",
  },
}, function(_, changes)
  local project <close> = edited_project { level = HOLDING_LEVEL, thing = CLASS_MODULE }
  project.edit("thing", "one", "two", table.unpack(changes))
  local module = project.state.module
  t.equal(project.state.object:speak(), "two")
  local another = type(module) == "function" and module() or module.new()
  t.ok(rawequal(getmetatable(another), getmetatable(project.state.object)))
  t.ok(not rawequal(module, getmetatable(another)))
  project.edit("thing", "two", "three")
  t.equal(project.state.object:speak(), "three")
end)

t.scenario("an object that its file made, and keeps in a global, keeps its methods", function()
  local project <close> = edited_project {
    level = [[local Account = {}
      function Account:new() self.__index = self return setmetatable({}, self) end
      function Account:speak() return "one" end
      kept = kept or Account:new()
      return { build = function(_, state) state.object, state.class = kept, Account end }]],
  }
  for _, words in ipairs { { "one", "two" }, { "two", "three" } } do
    project.edit("level", words[1], words[2])
    t.equal(project.state.object:speak(), words[2])
  end
end)

t.scenario("classes that are only in a list are told apart, whatever their order", function()
  local project <close> = edited_project {
    level = [[local Bat, Rat, Cat = {}, {}, {}
      function Bat:speak() return "bat 1" end
      function Rat:speak() return "rat 1" end
      function Cat:speak() return "cat 1" end
      local KINDS = { Bat, Rat }
      return { build = function(_, state)
        for i, kind in ipairs(KINDS) do state[i] = state[i] or setmetatable({}, { __index = kind }) end
      end }]],
  }
  project.edit("level", ' 1"', ' 2"', "{ Bat, Rat }", "{ Cat, Rat, Bat }")
  t.equal({ project.state[1]:speak(), project.state[2]:speak() }, { "bat 2", "rat 2" })
end)

t.scenario("a class that changes its parent does not change the old parent's objects", function()
  local project <close> = edited_project {
    level = [[local function class(name, parent)
        local new = setmetatable({ super = parent }, parent)
        new.__index, new.name = new, name and function() return name end
        return new
      end
      local Walker, Yapper = class "walker", class "yapper"
      local Dog = class(nil, Walker)
      return { build = function(_, state)
        for i, each in ipairs { Dog, Walker, Yapper } do state[i] = state[i] or setmetatable({}, each) end
      end }]],
  }
  project.edit("level", "nil, Walker", "nil, Yapper")
  local state = project.state
  t.equal({ state[1].name(), state[2].name(), state[3].name() }, { "yapper", "walker", "yapper" })
end)

t.scenario("a stored function follows its own name, and data stays", function()
  local project <close> = edited_project {
    level = [[local function idle() return "idle 1" end
      local function chase() return "chase 1" end
      local a_mode, hero = idle, { health = 3, act = idle }
      return { build = function(_, state)
        state.hero, state.order = state.hero or hero, state.order or { [idle] = 1, [function() end] = 2 }
        state.idle, state.chase = state.idle or idle, state.chase or chase
        a_mode = a_mode and chase
      end }]],
  }
  local state = project.state
  state.hero.health = 1
  project.edit("level", ' 1"', ' 2"', "hero = idle", "hero = chase")
  t.equal({ state.idle(), state.chase(), state.hero.act() }, { "idle 2", "chase 2", "idle 2" })
  t.equal(state.hero.health, 1)
  t.equal(next(state.order), state.idle, "a replaced key keeps its place")
end)

t.scenario("an object that only a task, a coroutine or a timer holds is reached too", function()
  local project <close> = edited_project {
    thing = CLASS_MODULE,
    level = [[local nadir, thing = require "nadir", require "thing"
      return { build = function() end, step = function(world, state)
        if world.tick > 0 then return end
        local held = thing.new()
        world:after(1, function() state.timer = held:speak() end)
        world:task(function()
          local object, speak = thing.new(), thing.speak
          nadir.wait(1)
          state.task = object:speak() .. speak()
        end)
        state.resume = coroutine.wrap(function(...) coroutine.yield() return (...):speak() .. select(2, ...)() end)
        state.resume(thing.new(), thing.speak)
      end }]],
  }
  project.play:run(0.5)
  project.edit("thing", "one", "two")
  project.play:run(0.5)
  t.equal(
    { project.state.timer, project.state.task, project.state.resume() },
    { "two", "twotwo", "twotwo" }
  )
end)

t.scenario("a reload that fails leaves objects with their old class", function()
  local project <close> = edited_project {
    level = HOLDING_LEVEL:gsub("end }", "assert(state.object:speak() ~= 'bad') end }"),
    thing = CLASS_MODULE,
  }
  t.raises(function()
    project.edit("thing", "one", "bad")
  end, "assertion failed")
  t.equal(project.state.object:speak(), "one")
  project.edit("thing", "bad", "two")
  t.equal(project.state.object:speak(), "two")
end)

t.scenario("state that is linked to any depth reloads", function()
  local play = t.load {
    build = function(world, state)
      for _ = 1, state.last and 0 or 70000 do
        state.first = { next = state.first }
        state.last = state.last or state.first
      end
      local cell = state.first
      while cell.next do
        cell = cell.next
      end
      cell.coin, state.last = world:body { name = "coin", shape = nadir.sphere(1) }, true
    end,
  }
  local cell = play.state.first
  while cell.next do
    cell = cell.next
  end
  cell.coin:destroy()
  cell.coin = nil
  play:reload()
  t.equal(cell.coin, nil, "the placeholder is taken out")
end)

t.scenario("a reload that leaves two things of one name says so, once", function()
  local said, say = {}, output.say
  local _ <close> = setmetatable({}, {
    __close = function()
      output.say = say
    end,
  })
  function output.say(format, ...)
    said[#said + 1] = format:format(...)
  end
  local project <close> = edited_project {
    level = [[local ball = require("nadir").sphere(1)
      return { build = function(world)
        for _ = 1, 3 do world:body { name = "coin", shape = ball } end
        world:body { name = "door", shape = ball }
        world:after(9, print, { name = "door" })
        -- more
      end }]],
  }
  project.play.world:body { name = "key", shape = nadir.sphere(1) }
  project.edit("level", "1, 3", "1, 4")
  t.equal(said, {})
  project.edit("level", "-- more", 'world:body { name = "key", shape = ball } -- more')
  project.play:reload()
  t.equal(#said, 1)
  t.ok(
    said[1]:find("2 things of one name: the body 'key' (1 from build, 1 from play)", 1, true),
    said[1]
  )
  project.edit("level", "-- more", 'world:after(1, print, { name = "door" })')
  t.equal(#said, 2)
  t.ok(said[2]:find("the timer 'door' (2 from build, 0 from play)", 1, true), said[2])
end)
