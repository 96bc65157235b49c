-- Checks that the LuaLS definitions in scripts/types/ list the same members as the real bindings.

local nadir = require "nadir"
local native = require "nadir.native"
local t = require "nadir.test"
local types = require "type_definitions"

-- Returns the set of field and method names that is defined for each class, inherited ones
-- included.
local function read_definitions()
  local classes = {}
  for name, class in pairs(types.classes) do
    classes[name] = {}
    for _, members in ipairs { class.fields, class.methods } do
      for _, member in ipairs(members) do
        classes[name][member.name] = true
      end
    end
  end
  return classes
end

-- Returns the set of member names that a table or userdata really has, without metamethods.
local function names_of(value)
  local names, metatable = {}, debug.getmetatable(value)
  for name in pairs(type(value) == "userdata" and metatable.members or value) do
    names[name] = not name:find "^__" or nil
  end
  return names
end

t.scenario("each type has the members that its definition lists, and no others", function(world)
  local ball, play = nadir.sphere(1), t.load { build = type }
  local body, character = world:body { shape = ball }, world:character {}
  local hover = body:hover { thrusters = { { at = { 0, 0, 0 } } } }
  local at = { 0, 0, 0 }
  local wheel = body:wheel { at = at }
  local real = {
    nadir = names_of(nadir),
    ["nadir.test"] = names_of(t),
    ["nadir.QuatLibrary"] = names_of(nadir.quat),
    ["nadir.Vec3"] = names_of(nadir.vec3(0, 0, 0)),
    ["nadir.Quat"] = names_of(nadir.quat.identity),
    ["nadir.Shape"] = names_of(ball),
    ["nadir.World"] = names_of(world),
    ["nadir.Body"] = names_of(body),
    ["nadir.Character"] = names_of(character),
    ["nadir.Joint"] = names_of(world:joint { type = "ball", a = body }),
    ["nadir.Field"] = names_of(world:field { kind = "uniform", volume = ball }),
    ["nadir.Planet"] = names_of(world:planet()),
    ["nadir.Thruster"] = names_of(hover.thrusters[1]),
    ["nadir.Hover"] = names_of(hover),
    ["nadir.Wheel"] = names_of(wheel),
    ["nadir.Drivetrain"] = names_of(body:drivetrain { wheels = { wheel } }),
    ["nadir.Wing"] = names_of(body:wing { at = at, area = 1 }),
    ["nadir.Flight"] = names_of(body:flight { thrusters = { { at = at } } }),
    ["nadir.Water"] = names_of(world:water { volume = ball }),
    ["nadir.Surface"] = names_of(nadir.surface {}),
    ["nadir.Sound"] = names_of(nadir.load_sound "sound_effects/jump.wav"),
    ["nadir.Model"] = names_of(nadir.load_model "characters/hero.glb"),
    ["nadir.Pid"] = names_of(nadir.pid {}),
    ["nadir.Draw"] = names_of(native.new_draw()),
    ["nadir.Metrics"] = names_of(nadir.metrics()),
    ["nadir.Input"] = names_of(getmetatable(play.input)),
    ["nadir.Play"] = names_of(getmetatable(play)),
  }
  -- These fields are in no member table, so each is looked up on a sample object: the list's first
  -- item.
  for class, fields in pairs {
    ["nadir.Play"] = {
      play,
      "world",
      "state",
      "input",
      "camera",
      "cameras",
      "level_changes",
      "has_quit",
    },
    ["nadir.Vec3"] = { body.position, "x", "y", "z" },
    ["nadir.Character"] = { world:spawn "characters.player", "player", "settings" },
  } do
    for i = 2, #fields do
      real[class][fields[i]] = fields[1][fields[i]] ~= nil or nil
    end
  end
  local definitions, problems = read_definitions(), {}
  for class, names in pairs(real) do
    for name in pairs(names) do
      problems[#problems + 1] = not definitions[class][name]
          and class .. "." .. name .. " has no definition"
        or nil
    end
    for name in pairs(definitions[class]) do
      problems[#problems + 1] = not names[name] and class .. "." .. name .. " does not exist" or nil
    end
  end
  t.equal(table.concat(problems, "\n"), "")
end)
