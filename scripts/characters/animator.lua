-- Picks a character's clips from its state: idle, walk, run, jump, fall, crouch, swim and sit.
-- In each tick: animator.update(character). The shipped classes do that themselves.

local clip_names = require "characters.clip_names"
local nadir = require "nadir"

---@class characters.AnimatorOptions
---@field clips table<string, string|false>? the clip for a role or an action, or false for none
---@field speeds table<string, number>? the speed in m/s at which a role's feet do not slide
---@field fade number? the seconds that a change of clip takes

---What is worked out once from a model and the options.
---@class characters.AnimatorSetup
---@field model nadir.Model
---@field options characters.AnimatorOptions
---@field clips table<string, string|false> by role, and also by each clip's own name
---@field speeds table<string, number> by role
---@field blends table<string, table<string, number>|false> by posture
---@field call nadir.AnimateOptions reused in each tick, so that no garbage is made

local animator = {}

local NO_OPTIONS = {}
local FADE = 0.15 -- s
local AIR_SPEED = 1 -- m/s: a slower rise or drop, as over a bump, does not change the clip
local USUAL_HEIGHT = 1.8 -- m

-- The speeds that the clips of a character of the usual height are taken to have, in m/s.
local SPEEDS = { walk = 1.6, run = 6, sprint = 9, crouch_walk = 2.5, swim = 3, ladder = 3 }

-- The roles that each posture blends by speed.
local POSTURES = {
  standing = { "idle", "walk", "run", "sprint" },
  crouching = { "crouch", "crouch_walk" },
  swimming = { "swim_idle", "swim" },
}

---@type table<nadir.Character, characters.AnimatorSetup>
local setups = setmetatable({}, { __mode = "k" })
---@type table<nadir.Model, table<string, string>>
local clips_by_model = setmetatable({}, { __mode = "k" })

---@param model nadir.Model
---@return table<string, string|false> clips by role, and also by each clip's own name
local function find_clips(model)
  local clips = clips_by_model[model] or clip_names.match(model.clips)
  for _, name in ipairs(clips_by_model[model] and {} or model.clips) do
    clips[name] = clips[name] or name
  end
  clips_by_model[model] = clips
  return clips
end

---@param character nadir.Character
---@param model nadir.Model
---@param options characters.AnimatorOptions
---@return characters.AnimatorSetup
local function prepare(character, model, options)
  local clips = setmetatable({}, { __index = find_clips(model) })
  for role, name in pairs(options.clips or NO_OPTIONS) do
    clips[role] = name
  end
  local speeds, scale = {}, character.metrics.height / USUAL_HEIGHT
  for role, speed in pairs(SPEEDS) do
    speeds[role] = speed * scale
  end
  if not clips.run then -- The fastest clip that there is stands in for the run.
    speeds[clips.sprint and "sprint" or "walk"] = speeds.run
  end
  for role, speed in pairs(options.speeds or NO_OPTIONS) do
    speeds[role] = speed
  end
  local blends = {}
  for posture, roles in pairs(POSTURES) do
    blends[posture] = false
    for _, role in ipairs(roles) do
      if clips[role] then
        blends[posture] = blends[posture] or {}
        blends[posture][clips[role]] = speeds[role] or 0
      end
    end
  end
  return {
    model = model,
    options = options,
    clips = clips,
    speeds = speeds,
    blends = blends,
    call = { fade = options.fade or FADE, fallback = true },
  }
end

---Returns the role to play while the character is in the air, if any.
---@param character nadir.Character
---@param clips table<string, string|false>
---@return string?
local function choose_in_air(character, clips)
  local rise = (character.velocity - character.ground_velocity):dot(character.up)
  if character.flying or rise < -AIR_SPEED then
    return clips.fall and "fall" or "jump"
  elseif rise > AIR_SPEED then
    return clips.jump and "jump" or "fall"
  end
  local playing = character.body:current_clip()
  return playing == clips.jump and "jump" or playing == clips.fall and "fall" or nil
end

---Returns what to play, and its role if it is one clip.
---@param character nadir.Character
---@param setup characters.AnimatorSetup
---@param action string?
---@return string|table<string, number>|false|nil motion
---@return string? role
local function choose(character, setup, action)
  local clips, blends, is_grounded = setup.clips, setup.blends, character.grounded
  if not is_grounded and nadir.type(character.seat) == "body" then
    return clips.sit or clips.idle, "sit"
  elseif action and clips[action] then
    return clips[action], action
  elseif not is_grounded and character.swimming == true then
    return blends.swimming or blends.standing
  end
  local role = not is_grounded and choose_in_air(character, clips)
  if role and clips[role] then
    return clips[role], role
  end
  return character.crouching and blends.crouching or blends.standing
end

---Plays the clip that suits the character's state. It does nothing if the character has no model.
---If a script has started a clip of its own, this waits until that ends or is stopped.
---@param character nadir.Character
---@param options characters.AnimatorOptions?
---@param action string? a role or a clip to play in place of the usual, if the model has it
function animator.update(character, options, action)
  local body, setup = character.body, setups[character]
  local model = body.visual --[[@as nadir.Model]]
  options = options or NO_OPTIONS
  if not setup or setup.model ~= model or setup.options ~= options then
    if nadir.type(model) ~= "model" then
      return
    end
    setup = prepare(character, model, options)
    setups[character] = setup
  end
  local motion, role = choose(character, setup, action)
  local call, clip_speed = setup.call, setup.speeds[role]
  call.speed = clip_speed and (character.velocity - character.ground_velocity):length() / clip_speed
  call.loop = role ~= "jump"
  body:animate(motion or nil, call)
end

return animator
