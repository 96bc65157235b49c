-- Finds which of a model's clips is its run, its jump and so on, from the names that artists use.

local clip_names = {}

-- The names that each role goes by, best first, in lower case and without separators.
local ALIASES = {
  idle = "idle stand standing standingidle idlebreathing breathingidle",
  walk = "walk walking",
  run = "run running jog jogging",
  sprint = "sprint sprinting runfast fastrun",
  jump = "jump jumping jumpup jumpstart",
  fall = "fall falling fallingidle jumpidle jumpfall inair air airborne",
  crouch = "crouch crouching crouchidle crouchingidle duck",
  crouch_walk = "crouchwalk crouchwalking crouchedwalking crouchfwd crouchforward sneak sneaking",
  swim_idle = "swimidle treadingwater tread float",
  swim = "swim swimming",
  sit = "drive driving sit sitting sitidle sittingidle sitchairidle seated",
}

-- Words at the end of a name that do not change what the clip is.
local SUFFIXES = { "%d+", "a", "loop", "cycle", "anim", "action", "inplace", "fwd", "forward" }

---Returns a name's words in lower case, each followed by a space. An exporter's prefix, such as
---"Armature|", is left out.
---@param name string
---@return string
local function to_words(name)
  local spaced = name:gsub("^.*[|:/]", ""):gsub("(%l)([%u%d])", "%1 %2"):lower() .. " "
  return (spaced:gsub("%W+", " "):gsub("^ ", ""):gsub("in place ", "inplace "))
end

---Returns the words that every clip starts with, such as the character's name.
---@param all string[]
---@return string
local function common_prefix(all)
  local prefix = all[2] and all[1] or ""
  for _, words in ipairs(all) do
    while prefix ~= "" and (words:sub(1, #prefix) ~= prefix or words == prefix) do
      prefix = prefix:gsub("%w* $", "")
    end
  end
  return prefix
end

---@param words string
---@return string? shorter nil if the last word is not one of the suffixes
local function drop_suffix(words)
  for _, suffix in ipairs(SUFFIXES) do
    local shorter = words:match("^(.+ )" .. suffix .. " $")
    if shorter then
      return shorter
    end
  end
end

---Returns each clip's name under every form that it has as its suffixes are dropped. A form belongs
---to the clip that needs the fewest dropped, so "Crouch_Loop" is "crouch" and "Crouch_Fwd_Loop" is
---only "crouchfwd".
---@param clips string[]
---@return table<string, string>
local function index_by_form(clips)
  local all, by_form, dropped = {}, {}, {}
  for i, name in ipairs(clips) do
    all[i] = to_words(name)
  end
  local prefix = common_prefix(all)
  for i, name in ipairs(clips) do
    for _, start in ipairs { 1, #prefix + 1 } do
      local words, count = all[i]:sub(start), 0 ---@type string?, integer
      while words do
        local form = words:gsub(" ", "")
        if count < (dropped[form] or math.huge) then
          by_form[form], dropped[form] = name, count
        end
        words, count = drop_suffix(words), count + 1
      end
    end
  end
  return by_form
end

---Returns the clip for each role that the model has one for. A clip has at most one role.
---@param clips string[]
---@return table<string, string>
function clip_names.match(clips)
  local by_form, found = index_by_form(clips), {}
  for role, aliases in pairs(ALIASES) do
    for alias in aliases:gmatch "%a+" do
      found[role] = found[role] or by_form[alias]
    end
  end
  if found.crouch == found.crouch_walk then
    found.crouch = by_form.crouchidle
  end
  return found
end

return clip_names
