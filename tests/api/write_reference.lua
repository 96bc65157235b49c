-- Writes docs/reference/, under the working folder, from scripts/types/. It is a level only so that
-- the program can run it. See docs/extending.md for the command.

local files = require "nadir.util.files"
local system = require "nadir.system"
local read_definitions = require "definition_reader"

local FOLDER = "docs/reference/"
local SIGNS = { add = "a + b", sub = "a - b", mul = "a * b", div = "a / b", unm = "-a" }

local homes = {} -- The page of each class and alias.
local libraries = {} -- How a script reaches a class that is a field of the module.
local lines -- Of the page that is being written.

local function put(format, ...)
  lines[#lines + 1] = format:format(...)
end

local function paragraph(text)
  if text ~= "" then
    put("\n%s", text)
  end
end

local function row(...)
  local cells = { ... }
  for i, cell in ipairs(cells) do
    cells[i] = cell:gsub("|", "\\|")
  end
  put("%s", (("| " .. table.concat(cells, " | ") .. " |"):gsub("  |$", " |")))
end

local function begin_table(...)
  put ""
  row(...)
  put("|%s", ("---|"):rep(select("#", ...)))
end

local function short(name)
  return name:match "^nadir%.(%u.*)" or name
end

local function linked(type)
  return (
    type:gsub("<", "\\<"):gsub("nadir%.[%w_]+", function(name)
      local home = assert(homes[name], name .. " has no definition")
      return ("[%s](%s#%s)"):format(short(name), home, (short(name):lower():gsub("%.", "")))
    end)
  )
end

local function described(item)
  return linked(item.type) .. (item.about ~= "" and " — " .. item.about or "")
end

local function put_function(class, fn)
  local names = {}
  for i, parameter in ipairs(fn.parameters) do
    names[i] = parameter.name
  end
  local owner = libraries[class.name] or fn.owner:lower()
  put("\n### `%s%s%s(%s)`", owner, fn.separator, fn.name, table.concat(names, ", "))
  paragraph(fn.about)
  if #fn.parameters + #fn.results > 0 then
    put ""
  end
  for _, parameter in ipairs(fn.parameters) do
    put("- `%s`: %s", parameter.name, described(parameter))
  end
  for _, result in ipairs(fn.results) do
    put("- Returns %s", described(result))
  end
  for _, generic in ipairs(fn.generics) do
    put("- %s is %s", generic.name, described(generic))
  end
  for _, overload in ipairs(fn.overloads) do
    put("- Or %s%s", fn.name, linked((overload:gsub("^fun", ""):gsub("self: [%w.]+,? ?", ""))))
  end
end

local function put_class(class)
  paragraph(class.parent ~= "" and ("It has all that %s has."):format(linked(class.parent)) or "")
  if #class.fields > 0 then
    begin_table("Field", "Type", "Meaning")
  end
  for _, field in ipairs(class.fields) do
    local name = field.name == "[string]" and "Any other" or "`" .. field.name .. "`"
    row(name, linked(field.type), field.about)
  end
  if #class.operators > 0 then
    begin_table("Operator", "`b`", "Gives")
  end
  for _, operator in ipairs(class.operators) do
    row("`" .. SIGNS[operator.name] .. "`", linked(operator.operand), linked(operator.result))
  end
  for _, fn in ipairs(class.functions) do
    put_function(class, fn)
  end
end

local function put_alias(alias)
  paragraph(linked(alias.type))
  if #alias.choices > 0 then
    begin_table("Value", "Meaning")
  end
  for _, choice in ipairs(alias.choices) do
    row("`" .. choice.value .. "`", choice.about)
  end
end

local function begin_page(title, source)
  lines = {}
  put("<!-- Written by tests/api/write_reference.lua from scripts/types/%s. Edit that. -->", source)
  put("# %s", title)
end

local function end_page(name)
  local failure = files.make_folders(FOLDER)
    or files.write(FOLDER .. name, table.concat(lines, "\n") .. "\n")
  assert(not failure, failure)
end

local function write_page(page)
  begin_page("Lua reference: " .. page.stem, page.stem .. ".lua")
  paragraph(page.header)
  for _, entry in ipairs(page.entries) do
    put("\n## %s", short(entry.name))
    paragraph(entry.about)
    local put_entry = entry.fields and put_class or put_alias
    put_entry(entry)
  end
  end_page(page.stem .. ".md")
end

local function write_index(pages)
  begin_page("Lua reference", "")
  paragraph "Every function and field. A type that ends in `?` may be left out, or be `nil`."
  begin_table("Page", "About", "Types")
  for _, page in ipairs(pages) do
    local names = {}
    for _, entry in ipairs(page.entries) do
      names[#names + 1] = short(entry.name) ~= entry.name and linked(entry.name) or nil
    end
    local sentence = (page.header:gsub("\n", " ") .. " "):match "^(.-)%. "
    row(("[%s](%s.md)"):format(page.stem, page.stem), sentence, table.concat(names, ", "))
  end
  end_page "README.md"
end

-- Classes with functions come first, since those are what a reader looks up.
local function read_page(folder, stem)
  local entries, header = read_definitions(assert(files.read(folder .. stem .. ".lua")))
  local function rank(entry)
    return entry.functions and #entry.functions > 0 and 1 or 2
  end
  table.sort(entries, function(a, b)
    return rank(a) < rank(b)
  end)
  for _, entry in ipairs(entries) do
    homes[entry.name] = stem .. ".md"
    for _, field in ipairs(entry.name == "nadir" and entry.fields or {}) do
      libraries[field.type] = "nadir." .. field.name
    end
  end
  return { stem = stem, entries = entries, header = header }
end

return {
  build = function()
    local folder, pages = system.script_folder .. "/types/", {}
    local names = system.list_folder(folder)
    table.sort(names)
    for _, name in ipairs(names) do
      local stem = name:match "^(.*)%.lua$"
      pages[#pages + 1] = stem and read_page(folder, stem)
    end
    for _, page in ipairs(pages) do
      write_page(page)
    end
    write_index(pages)
  end,
}
