-- Every function and property in scripts/types/ is given arguments that are sound, wrong, missing,
-- huge, NaN, destroyed or of another world. `--seed` gives another run.

local Values = require "fuzz_values"
local nadir = require "nadir"
local stage = require "fuzz_stage"
local t = require "nadir.test"
local types = require "type_definitions"

local CALLS = { method = 120, property = 16 }
local pick = Values.pick

local function describe(value, depth)
  if nadir.type(value) ~= "table" or depth > 2 then
    return type(value) == "string" and ("%q"):format(value:sub(1, 20)) or tostring(value)
  end
  local items = {}
  for key, item in pairs(value) do
    items[#items + 1] = key ~= "n"
        and (math.type(key) and "" or tostring(key) .. " = ") .. describe(item, depth + 1)
      or nil
  end
  return "{ " .. table.concat(items, ", "):sub(1, 200) .. " }"
end

-- The things of a world that is gone, and of another that is not.
local function make_others()
  local gone, of_gone = stage.new()
  gone.world:destroy()
  return { of_gone, (select(2, stage.new())) }
end

local function destroy_one(things)
  local thing = pick(things[pick {
    "nadir.Body",
    "nadir.Vehicle",
    "nadir.Character",
    "nadir.Planet",
    "nadir.Thruster",
  }])
  if thing.valid then
    thing:destroy()
  end
end

local function is_clear(message)
  return type(message) == "string"
    and message:find "^[^\n]-arguments%.lua:%d+: "
    and not (message:find "attempt to" or message:find "bad argument" or message:find "%[nadir")
    and not message:find "stack overflow"
end

-- Reading a vector that is not finite is an error.
local function run_on(world)
  world:step(2)
  for _, body in ipairs(world:bodies()) do
    local _ = { body.position, body.up, body.velocity, body.angular_velocity, body:contacts() }
  end
  for _, joint in ipairs(world:joints()) do
    t.less(math.abs(joint.position + joint.speed + joint.force + joint.torque), math.huge)
  end
  for _, thruster in ipairs(world:thrusters()) do
    t.less(math.abs(thruster.force), math.huge)
  end
end

local function make_arguments(values, member, spoil)
  local form, arguments = pick(member.forms), {}
  for i, parameter in ipairs(form) do
    arguments[i] = values:sound(parameter.type, parameter.name)
  end
  arguments.n = #form
  if spoil and form[1] then
    local at = math.random(#form)
    arguments[at] = values:spoilt(form[at].type, form[at].name)
    arguments.n = math.random(12) == 1 and at - 1 or #form
  end
  if spoil and math.random(12) == 1 and member.colon ~= nil then
    arguments.n = #form + 1
    arguments[arguments.n] = 1
  end
  return table.pack(table.unpack(arguments, 1, arguments.n))
end

local function fit_some_form(values, member, arguments)
  for _, form in ipairs(member.forms) do
    local fit = true
    for i, parameter in ipairs(form) do
      local shown = parameter.name == "text" and type(arguments[i]) == "number" -- Even NaN.
      fit = fit and (shown or values:fits(parameter.type, arguments[i]))
    end
    if fit then
      return true
    end
  end
end

-- These do as they are told, for as long as that takes.
local LENGTHY = { step = true, run = true }

-- The first two are for finding faults, so they show NaN, and pass over what has been destroyed. A
-- cue is checked in full only when its tick comes.
local LENIENT = { plot = true, trail = true, perform = true }

-- These leave a script to run in later ticks, which may fail as any script may.
local RUNS_LATER = { perform = true, platform = true }

-- The values in these classes are checked when one is spawned.
local SPAWNED = { vehicle = true, character = true }

-- These properties take more than they give.
local ALSO_TAKEN = {
  center_of_mass = { kind = "name", text = "nil" },
  max_force = { kind = "name", text = "nil" },
  body = { kind = "name", text = "nadir.Member" },
}

-- Gives whether the call was taken, and what was wrong with that, if anything.
local function try(play, values, class, member, spoil)
  local object, arguments = pick(values.own[class]), make_arguments(values, member, spoil)
  local must_fail = not LENIENT[member.name] and not fit_some_form(values, member, arguments)
  if
    LENGTHY[member.name]
    and math.type(arguments[1])
    and arguments[1] > 3
    and arguments[1] < 4e10
  then
    return false
  end
  local first = object
  if spoil and member.colon and math.random(8) == 1 then
    first = math.random(2) == 1 and pick(values.others[1][class]) or values:junk()
    must_fail = nadir.type(first) ~= nadir.type(object) and member.name ~= "destroy"
  end
  if member.name == "tune" and class == "nadir" and type(arguments[1]) == "string" then
    arguments[1] = arguments[1] .. math.random(1 << 40) -- Only a new tunable's options are read.
  end
  local label = ("%s on %s"):format(describe(arguments, 0), describe(first, 9))
  local results
  local function call()
    if member.colon then
      results = { object[member.name](first, table.unpack(arguments, 1, arguments.n)) }
    elseif member.colon == false then
      results = { object[member.name](table.unpack(arguments, 1, arguments.n)) }
      if class == "nadir" and SPAWNED[member.name] then
        local _ = play.world:spawn(results[1])
      end
    else
      object[member.name] = arguments[1]
      results = { object[member.name] }
    end
  end

  local world = play.world
  local before, ok, message = world:hash(), nil, nil
  local watching = class == "nadir.Draw" and "draw"
    or math.random(8) == 1 and pick { "camera", "draw" }
  if watching then
    stage.watch(play, watching, function()
      ok, message = pcall(call)
    end, values.own["nadir.Draw"][1])
  else
    ok, message = pcall(call)
  end

  local fault
  if ok and must_fail then
    fault = "was accepted"
  elseif not ok and not (is_clear(message) or tostring(message):find "^console:1: ") then
    fault = "gave an unclear error: " .. tostring(message)
  elseif (watching or not ok) and not (world.valid and world:hash() == before) then
    fault = watching and "changed the world from " .. watching
      or "changed the world, and then said: " .. message
  elseif ok and results[1] ~= results[1] then
    fault = "gave NaN"
  elseif ok and world.valid then
    local ran, why = pcall(run_on, world)
    fault = not (ran or RUNS_LATER[member.name]) and "broke the world: " .. tostring(why) or nil
  end
  return ok, fault and label .. " " .. fault
end

-- No picture is at hand for it to load.
local NEVER_WORKS = { load_heightfield = true }

local function try_member(class, member, others, faults)
  local play, values, worked, found = nil, nil, false, 0
  local calls = member.colon == nil and CALLS.property or CALLS.method
  local must_work = member.colon ~= nil and not NEVER_WORKS[member.name]
  for i = 1, 20 * calls do
    if i > calls and (worked or not must_work) then
      return
    elseif i % 8 == 1 or not play.world.valid then
      local things
      play, things = stage.new()
      values = Values.new(things, others)
    elseif i % 8 == 6 then
      destroy_one(values.own)
    end
    local seed = math.random(1 << 60) -- A world that is given a seed starts the numbers again.
    local ok, fault = try(play, values, class, member, i <= calls and i % 4 ~= 1)
    math.randomseed(seed)
    worked, found = worked or ok, found + (fault and 1 or 0)
    if fault then
      faults[#faults + 1] = found <= 3 and member.name .. " " .. fault or nil
      local _ = play.world.valid and play.world:destroy()
    end
  end
  faults[#faults + 1] = member.name .. " took none of the sound arguments"
end

-- stylua: ignore
local CLASSES = {
  "nadir", "nadir.QuatLibrary", "nadir.Vec3", "nadir.Quat", "nadir.Shape", "nadir.World", "nadir.Body",
  "nadir.Character", "nadir.Vehicle", "nadir.Joint", "nadir.Field", "nadir.Planet", "nadir.Thruster",
  "nadir.Hover", "nadir.Pid", "nadir.Subscription", "nadir.Draw", "nadir.Input", "nadir.Play",
}

t.cases(
  "what does not fit its type is refused clearly, and nothing breaks the world",
  CLASSES,
  function(_, class)
    local others, faults = make_others(), {}
    for _, method in ipairs(types.classes[class].methods) do
      try_member(class, method, others, faults)
    end
    -- The fields of a plain table are checked where they are used.
    local native = type(others[1][class][1]) == "userdata"
    for _, field in ipairs(native and types.classes[class].fields or {}) do
      local also = ALSO_TAKEN[field.name]
      try_member(
        class,
        { name = field.name, forms = { { field }, also and { { type = also } } } },
        others,
        faults
      )
    end
    t.ok(not faults[1], table.concat(faults, "\n"))
  end
)
