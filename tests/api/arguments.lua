-- Fuzzes the Lua API. Every function and property that scripts/types/ defines is given arguments
-- that are valid, of the wrong type, missing, huge, NaN, destroyed or from another world. Pass
-- `--seed` to try other random values.

local Values = require "fuzz_values"
local nadir = require "nadir"
local stage = require "fuzz_stage"
local t = require "nadir.test"
local types = require "type_definitions"

-- How many random calls each method gets, and how many random assignments each property gets.
local CALLS = { method = 120, property = 16 }
local pick = Values.pick

-- Returns a short description of a value, for a failure message.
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

-- Returns two sets of objects that the world under test must reject: those of a destroyed world,
-- and those of another live world.
local function make_foreign_objects()
  local destroyed, destroyed_objects = stage.new()
  destroyed.world:destroy()
  return { destroyed_objects, (select(2, stage.new())) }
end

local function destroy_one(objects)
  local object = pick(objects[pick {
    "nadir.Body",
    "nadir.Vehicle",
    "nadir.Character",
    "nadir.Planet",
    "nadir.Thruster",
    "nadir.Wheel",
    "nadir.Water",
  }])
  if object.valid then
    object:destroy()
  end
end

-- Whether an error message starts with a line of this file, and is the API's own wording. A message
-- from Lua itself, or with a position inside the library, means that a check is missing.
local function is_clear_error(message)
  return type(message) == "string"
    and message:find "^[^\n]-arguments%.lua:%d+: "
    and not (message:find "attempt to" or message:find "bad argument" or message:find "%[nadir")
    and not message:find "stack overflow"
end

-- Steps a world, and checks that its state is still finite. Reading a vector that is not finite
-- raises an error, so for vectors the read is the check.
local function step_and_check_finite(world)
  world:step(2)
  for _, body in ipairs(world:bodies()) do
    local _ = { body.position, body.up, body.velocity, body.angular_velocity, body:contacts() }
  end
  for _, joint in ipairs(world:joints()) do
    t.less(math.abs(joint.position + joint.speed + joint.force + joint.torque), math.huge)
  end
  for _, wheel in ipairs(world:wheels()) do
    t.less(math.abs(wheel.load + wheel.spin + wheel.compression + wheel.slip_ratio), math.huge)
  end
  for _, thruster in ipairs(world:thrusters()) do
    t.less(math.abs(thruster.force), math.huge)
  end
end

-- Returns packed arguments for one of a member's signatures. With `mutate`, one argument is
-- replaced by a suspect value, and sometimes there are too few or too many arguments.
local function make_arguments(values, member, mutate)
  local signature, arguments = pick(member.signatures), {}
  for i, parameter in ipairs(signature) do
    arguments[i] = values:valid(parameter.type, parameter.name)
  end
  arguments.n = #signature
  if mutate and signature[1] then
    local at = math.random(#signature)
    arguments[at] = values:mutated(signature[at].type, signature[at].name)
    arguments.n = math.random(12) == 1 and at - 1 or #signature
  end
  if mutate and math.random(12) == 1 and member.colon ~= nil then
    arguments.n = #signature + 1
    arguments[arguments.n] = 1
  end
  return table.pack(table.unpack(arguments, 1, arguments.n))
end

-- Whether the arguments have the types of one of a member's signatures.
local function matches_a_signature(values, member, arguments)
  for _, signature in ipairs(member.signatures) do
    local fit = true
    for i, parameter in ipairs(signature) do
      -- A parameter named `text` takes any number, even NaN.
      local is_printable = parameter.name == "text" and type(arguments[i]) == "number"
      fit = fit and (is_printable or values:fits(parameter.type, arguments[i]))
    end
    if fit then
      return true
    end
  end
end

-- These methods simulate as much time as they are asked to, so large valid arguments are skipped.
local TAKES_TICKS = { step = true, run = true }

-- These methods may accept an argument that does not match its type. `plot` and `trail` are
-- debugging aids, so they show NaN and skip destroyed objects. `perform` checks a cue in full only
-- when the cue's tick comes.
local LENIENT = { plot = true, trail = true, perform = true }

-- These functions leave script code to run in later ticks, so an error in a later tick is allowed.
local RUNS_LATER = { perform = true, platform = true }

-- These functions make classes, whose values are checked only when an instance is spawned.
local SPAWNED = { vehicle = true, character = true }

-- These properties can also be assigned a type that they never return.
local EXTRA_SETTER_TYPES = {
  center_of_mass = { kind = "name", text = "nil" },
  inertia = { kind = "name", text = "nil" },
  inertia_rotation = { kind = "name", text = "nil" },
  data = { kind = "name", text = "nil" },
  scripted = { kind = "name", text = "nil" },
  max_force = { kind = "name", text = "nil" },
  body = { kind = "name", text = "nadir.Member" },
}

-- Makes one random call of a method, or one random assignment to a property. Returns whether the
-- API accepted it and, if the API misbehaved, a description of the problem.
local function try_call(play, values, class, member, mutate)
  local object, arguments = pick(values.objects[class]), make_arguments(values, member, mutate)
  local must_fail = not LENIENT[member.name] and not matches_a_signature(values, member, arguments)
  if
    TAKES_TICKS[member.name]
    and math.type(arguments[1])
    and arguments[1] > 3
    and arguments[1] < 4e10
  then
    return false
  end
  local receiver = object
  if mutate and member.colon and math.random(8) == 1 then
    receiver = math.random(2) == 1 and pick(values.foreign[1][class]) or values:arbitrary()
    must_fail = nadir.type(receiver) ~= nadir.type(object) and member.name ~= "destroy"
  end
  if member.name == "tune" and class == "nadir" and type(arguments[1]) == "string" then
    -- The name is made unique, because `tune` reads the options only of a new tunable.
    arguments[1] = arguments[1] .. math.random(1 << 40)
  end
  local label = ("%s on %s"):format(describe(arguments, 0), describe(receiver, 9))
  local results
  local function call()
    if member.colon then
      results = { object[member.name](receiver, table.unpack(arguments, 1, arguments.n)) }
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
  -- Some calls are made from a camera or draw callback, where they must not change the world.
  local callback = class == "nadir.Draw" and "draw"
    or math.random(8) == 1 and pick { "camera", "draw" }
  if callback then
    stage.call_in_frame(play, callback, function()
      ok, message = pcall(call)
    end, values.objects["nadir.Draw"][1])
  else
    ok, message = pcall(call)
  end

  local problem
  if ok and must_fail then
    problem = "was accepted"
  elseif not ok and not (is_clear_error(message) or tostring(message):find "^console:1: ") then
    problem = "gave an unclear error: " .. tostring(message)
  elseif (callback or not ok) and not (world.valid and world:hash() == before) then
    problem = callback and "changed the world from " .. callback
      or "changed the world, and then raised: " .. message
  elseif ok and results[1] ~= results[1] then
    problem = "gave NaN"
  elseif ok and world.valid then
    local ran, cause = pcall(step_and_check_finite, world)
    problem = not (ran or RUNS_LATER[member.name]) and "broke the world: " .. tostring(cause) or nil
  end
  return ok, problem and label .. " " .. problem
end

-- No call of `load_heightfield` or `load_image` can succeed, because this folder has no image.
-- The others succeed only in a level's own code, or in a task. Their own tests give them bad input.
local NEVER_SUCCEEDS = { load_heightfield = true, load_image = true }
for name in ("load_level restart quit wait wait_until wait_for"):gmatch "%S+" do
  NEVER_SUCCEEDS[name] = true
end

-- Fuzzes one method or property, and adds up to three of its problems to `problems`. The level is
-- rebuilt every eight calls, and one of its objects is destroyed in between. A method must accept
-- at least one call, so valid calls continue until it does, up to 20 times the usual number.
local function try_member(class, member, foreign, problems)
  local play, values, worked, problem_count = nil, nil, false, 0
  local calls = member.colon == nil and CALLS.property or CALLS.method
  local must_work = member.colon ~= nil and not NEVER_SUCCEEDS[member.name]
  for i = 1, 20 * calls do
    if i > calls and (worked or not must_work) then
      return
    elseif i % 8 == 1 or not play.world.valid then
      local objects
      play, objects = stage.new()
      values = Values.new(objects, foreign)
    elseif i % 8 == 6 then
      destroy_one(values.objects)
    end
    -- A call that makes a world with a `seed` restarts `math.random`, so it is reseeded afterward.
    local seed = math.random(1 << 60)
    local ok, problem = try_call(play, values, class, member, i <= calls and i % 4 ~= 1)
    math.randomseed(seed)
    worked, problem_count = worked or ok, problem_count + (problem and 1 or 0)
    if problem then
      problems[#problems + 1] = problem_count <= 3 and member.name .. " " .. problem or nil
      local _ = play.world.valid and play.world:destroy()
    end
  end
  problems[#problems + 1] = member.name .. " accepted none of the valid arguments"
end

-- stylua: ignore
local CLASSES = {
  "nadir", "nadir.QuatLibrary", "nadir.Vec3", "nadir.Quat", "nadir.Shape", "nadir.World", "nadir.Body",
  "nadir.Character", "nadir.Vehicle", "nadir.Joint", "nadir.Field", "nadir.Planet", "nadir.Thruster",
  "nadir.Hover", "nadir.Pid", "nadir.Subscription", "nadir.Draw", "nadir.Input", "nadir.Play",
  "nadir.Wheel", "nadir.Drivetrain", "nadir.Wing", "nadir.Flight", "nadir.Water", "nadir.Surface",
  "nadir.Seat", "nadir.Model", "nadir.Sound", "nadir.SoundSource", "nadir.Image", "nadir.Menu",
}

t.cases(
  "an argument of the wrong type gets a clear error, and no call corrupts the world",
  CLASSES,
  function(_, class)
    local foreign, problems = make_foreign_objects(), {}
    for _, method in ipairs(types.classes[class].methods) do
      try_member(class, method, foreign, problems)
    end
    -- Only userdata checks a field on assignment. A plain table's fields are checked when used.
    local native = type(foreign[1][class][1]) == "userdata"
    for _, field in ipairs(native and types.classes[class].fields or {}) do
      local also = EXTRA_SETTER_TYPES[field.name]
      try_member(
        class,
        { name = field.name, signatures = { { field }, also and { { type = also } } } },
        foreign,
        problems
      )
    end
    t.ok(not problems[1], table.concat(problems, "\n"))
  end
)
