-- nadir new: copies a template project into a folder. A file that already exists is kept.

local STATUS = require "nadir.app.status"
local files = require "nadir.util.files"
local json = require "nadir.util.json"
local output = require "nadir.util.output"
local system = require "nadir.system"
local terminal = require "nadir.app.terminal"

-- Each template's folder in scripts/, and the files that are copied from it.
local TEMPLATES = {
  vehicle = {
    folder = "/template/",
    "README.md",
    "cameras/follow_ship.lua",
    "levels/main.lua",
    "scenarios/ship.lua",
    "vehicles/ship.lua",
  },
  character = {
    folder = "/template/character/",
    "README.md",
    "characters/double_jump.lua",
    "characters/hero.lua",
    "levels/main.lua",
    "scenarios/hero.lua",
  },
}

---@param template { folder: string, [integer]: string }
---@return table<string, string> texts the contents of each file of a new project, by its path
local function project_files(template)
  local texts = {}
  for _, name in ipairs(template) do
    texts[name] = assert(files.read(system.script_folder .. template.folder .. name))
  end
  -- These two set up the Lua language server, so that an editor can complete Nadir's API.
  texts[".luarc.json"] = json {
    ["runtime.version"] = "Lua 5.4",
    ["workspace.library"] = { system.script_folder, system.script_folder .. "/examples" },
    ["workspace.checkThirdParty"] = false,
  } .. "\n"
  texts[".vscode/extensions.json"] = json { recommendations = { "sumneko.lua" } } .. "\n"
  return texts
end

---@param options nadir.internal.Options
---@return integer status the program's exit status
return function(options)
  local folder = options.paths[1]:gsub("/*$", "/", 1)
  for name, text in pairs(project_files(TEMPLATES[options.template or "vehicle"])) do
    local path = folder .. name
    if system.is_taken(path) then
      print("kept the existing " .. path)
    else
      local failure = files.make_folders(files.folder_of(path)) or files.write(path, text)
      if failure then
        output.say("%s", failure)
        return STATUS.FAILED
      end
      print("wrote " .. path)
    end
  end
  print(("\nNext:\n  cd %s\n  nadir run main\n  nadir test"):format(terminal.quote(folder)))
  return STATUS.OK
end
