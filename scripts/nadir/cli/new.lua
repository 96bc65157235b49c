-- nadir new: copies the template project into a folder, and overwrites nothing.

local STATUS = require "nadir.app.status"
local files = require "nadir.util.files"
local json = require "nadir.util.json"
local output = require "nadir.util.output"
local system = require "nadir.system"
local terminal = require "nadir.app.terminal"

local TEMPLATE = {
  "README.md",
  "cameras/follow_ship.lua",
  "levels/main.lua",
  "scenarios/ship.lua",
  "vehicles/ship.lua",
}

---@param options nadir.internal.Options
---@return integer status
return function(options)
  local folder, texts = options.paths[1]:gsub("/*$", "/", 1), {}
  for _, name in ipairs(TEMPLATE) do
    texts[name] = assert(files.read(system.script_folder .. "/template/" .. name))
  end
  texts[".luarc.json"] = json {
    ["runtime.version"] = "Lua 5.4",
    ["workspace.library"] = { system.script_folder, system.script_folder .. "/examples" },
    ["workspace.checkThirdParty"] = false,
  } .. "\n"
  texts[".vscode/extensions.json"] = json { recommendations = { "sumneko.lua" } } .. "\n"

  for name, text in pairs(texts) do
    local path = folder .. name
    local is_taken = system.is_taken(path)
    local failure = not is_taken
      and (files.make_folders(files.folder_of(path)) or files.write(path, text))
    if failure then
      output.say("%s", failure)
      return STATUS.FAILED
    end
    print((is_taken and "kept the existing " or "wrote ") .. path)
  end
  print(("\nNext:\n  cd %s\n  nadir run main\n  nadir test"):format(terminal.quote(folder)))
  return STATUS.OK
end
