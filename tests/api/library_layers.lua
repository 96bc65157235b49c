-- The requires of the shipped Lua point one way, as the includes of the C do.

local files = require "nadir.util.files"
local system = require "nadir.system"
local t = require "nadir.test"

-- What is directly under scripts/nadir, lowest first, with the modules that C provides. A file may
-- require only what is in its own place or an earlier one. docs/architecture.md describes each.
local SCRIPT_RUNTIME = "core native system "
  .. "util loader input tuning sim time sound scenery camera draw level reload replay init play"
-- libnadir-play and the program each give Lua a module "nadir.host".
local HOSTS = "host sandbox bridge embed remote app window testing test cli"
local FROM_C = { core = true, native = true, system = true, host = true, bridge = true }

-- Its strings are the names that it redirects, and it loads none of them itself.
local ALIASES = "nadir/app/old_module_names.lua"

local STANDARD_FOLDERS = { "cameras", "characters", "planets", "vehicles" }

local RANKS, count = {}, 0
for name in (SCRIPT_RUNTIME .. " " .. HOSTS):gmatch "%a+" do
  count = count + 1
  RANKS[name] = count
end

-- Gives the code of each Lua file in a shipped folder, by its path from scripts/. Comment lines and
-- long strings are left out.
local function read_folder(folder, texts)
  texts = texts or {}
  for _, name in ipairs(assert(system.list_folder(system.script_folder .. "/" .. folder))) do
    local path = folder .. "/" .. name
    if system.is_folder(system.script_folder .. "/" .. path) then
      read_folder(path, texts)
    elseif name:find "%.lua$" then
      local text = "\n" .. assert(files.read(system.script_folder .. "/" .. path))
      texts[path] = text:gsub("\n%s*%-%-[^\n]*", ""):gsub("= %[%[.-%]%]", "")
    end
  end
  return texts
end

-- The library modules that a text names. Any string that starts with "nadir." counts, so a lazy or
-- computed require is found as well as a plain one.
local function library_modules_in(text)
  local paths = { text:find "require%s*%(?%s*[\"']nadir[\"']" and "nadir/init.lua" or nil }
  for name in text:gmatch "[\"']nadir%.([%w_.]+)[\"']" do
    paths[#paths + 1] = "nadir/" .. name:gsub("%.", "/") .. ".lua"
  end
  return paths
end

local function place_of(path)
  return path:match "^nadir/([%w_]+)"
end

-- Raises if a chain of requires leads from a file back to itself.
local function check_no_cycle(library, path, chain, cleared)
  t.ok(not chain:find(path, 1, true), "a cycle of requires: " .. chain .. path)
  for _, required in ipairs(not cleared[path] and library_modules_in(library[path] or "") or {}) do
    check_no_cycle(library, required, chain .. path .. " -> ", cleared)
  end
  cleared[path] = true
end

local function read_library()
  local library = read_folder "nadir"
  t.ok(library[ALIASES])
  library[ALIASES] = ""
  return library
end

t.scenario("a library file requires only its own folder and those below it", function()
  local library, requires = read_library(), 0
  for path, text in pairs(library) do
    t.ok(RANKS[place_of(path)], path .. " has no place in the order")
    for _, required in ipairs(library_modules_in(text)) do
      local place = place_of(required)
      -- The command line names its commands as "nadir.cli." and a word.
      t.ok(library[required] or FROM_C[place] or required:find "/%.lua$", path .. ": " .. required)
      t.ok(RANKS[place] <= RANKS[place_of(path)], path .. " requires upward: " .. required)
      requires = requires + 1
    end
  end
  t.less(300, requires, "the requires that were found")
end)

t.scenario("the library's requires have no cycle", function()
  local library, cleared = read_library(), {}
  for path in pairs(library) do
    check_no_cycle(library, path, "", cleared)
  end
end)

t.scenario("neither the library nor a standard class names an example", function()
  local examples = {}
  for path in pairs(read_folder "examples") do
    local name = path:match "^examples/(.*/.*)%.lua$"
    if name then
      examples[name .. ".lua"], examples[name:gsub("/", ".")] = true, true
      examples[name:match "^levels/(.*)" or false] = true
    end
  end
  t.ok(examples["gym.measure"] and examples["race/circuit.lua"] and examples.crates)
  examples.gym = nil -- It is also the name of a command.

  local texts = read_library()
  for _, folder in ipairs(STANDARD_FOLDERS) do
    read_folder(folder, texts)
  end
  for path, text in pairs(texts) do
    for name in text:gmatch "[\"']/?([%w_./]+)[\"']" do
      t.ok(not examples[name], path .. " names the example " .. name)
    end
  end
end)

t.scenario("the standard classes, examples and template use only the public modules", function()
  local texts = read_folder("examples", read_folder "template")
  for _, folder in ipairs(STANDARD_FOLDERS) do
    read_folder(folder, texts)
  end
  for path, text in pairs(texts) do
    for _, required in ipairs(library_modules_in(text)) do
      t.ok(required == "nadir/init.lua" or required == "nadir/test.lua", path .. ": " .. required)
    end
  end
end)
