-- Generates the Lua reference, docs/reference/ under the working folder, from the LuaLS definitions
-- in scripts/types/. This file is a level only so that `nadir run` can run it. docs/extending.md
-- gives the command.

local files = require "nadir.util.files"
local system = require "nadir.system"
local read_definitions = require "definition_reader"

local FOLDER = "docs/reference/"
local OPERATOR_FORMS = { add = "a + b", sub = "a - b", mul = "a * b", div = "a / b", unm = "-a" }

-- The file name of the page that documents each class and alias.
local page_of = {}
-- For a class that is a field of the `nadir` module, how a script writes it, such as "nadir.quat".
local access_paths = {}
-- The lines of the page that is being written.
local lines

local function add_line(format, ...)
  lines[#lines + 1] = format:format(...)
end

local function paragraph(text)
  if text ~= "" then
    add_line("\n%s", text)
  end
end

local function row(...)
  local cells = { ... }
  for i, cell in ipairs(cells) do
    cells[i] = cell:gsub("|", "\\|")
  end
  add_line("%s", (("| " .. table.concat(cells, " | ") .. " |"):gsub("  |$", " |")))
end

local function begin_table(...)
  add_line ""
  row(...)
  add_line("|%s", ("---|"):rep(select("#", ...)))
end

-- Drops the "nadir." from the name of a type, but not from that of a module such as "nadir.test".
local function short_name(name)
  return name:match "^nadir%.(%u.*)" or name
end

-- Returns a type as Markdown, with each class or alias in it linked to its heading.
local function with_links(type)
  return (
    type:gsub("<", "\\<"):gsub("nadir%.[%w_]+", function(name)
      local page = assert(page_of[name], name .. " has no definition")
      return ("[%s](%s#%s)"):format(
        short_name(name),
        page,
        (short_name(name):lower():gsub("%.", ""))
      )
    end)
  )
end

local function type_and_description(item)
  return with_links(item.type) .. (item.description ~= "" and " — " .. item.description or "")
end

local function add_function(class, fn)
  local names = {}
  for i, parameter in ipairs(fn.parameters) do
    names[i] = parameter.name
  end
  local owner = access_paths[class.name] or fn.owner:lower()
  add_line("\n### `%s%s%s(%s)`", owner, fn.separator, fn.name, table.concat(names, ", "))
  paragraph(fn.description)
  if #fn.parameters + #fn.results > 0 then
    add_line ""
  end
  for _, parameter in ipairs(fn.parameters) do
    add_line("- `%s`: %s", parameter.name, type_and_description(parameter))
  end
  for _, result in ipairs(fn.results) do
    add_line("- Returns %s", type_and_description(result))
  end
  for _, generic in ipairs(fn.generics) do
    add_line("- %s is %s", generic.name, type_and_description(generic))
  end
  for _, overload in ipairs(fn.overloads) do
    add_line(
      "- Or %s%s",
      fn.name,
      with_links((overload:gsub("^fun", ""):gsub("self: [%w.]+,? ?", "")))
    )
  end
end

local function add_class(class)
  paragraph(
    class.parent ~= "" and ("This type also has everything in %s."):format(with_links(class.parent)) or ""
  )
  if #class.fields > 0 then
    begin_table("Field", "Type", "Meaning")
  end
  for _, field in ipairs(class.fields) do
    local name = field.name == "[string]" and "Any other" or "`" .. field.name .. "`"
    row(name, with_links(field.type), field.description)
  end
  if #class.operators > 0 then
    begin_table("Operator", "`b`", "Gives")
  end
  for _, operator in ipairs(class.operators) do
    row(
      "`" .. OPERATOR_FORMS[operator.name] .. "`",
      with_links(operator.operand),
      with_links(operator.result)
    )
  end
  for _, fn in ipairs(class.functions) do
    add_function(class, fn)
  end
end

local function add_alias(alias)
  paragraph(with_links(alias.type))
  if #alias.choices > 0 then
    begin_table("Value", "Meaning")
  end
  for _, choice in ipairs(alias.choices) do
    row("`" .. choice.value .. "`", choice.description)
  end
end

local function begin_page(title, source)
  lines = {}
  add_line(
    "<!-- Written by tests/api/write_reference.lua from scripts/types/%s. Edit that. -->",
    source
  )
  add_line("# %s", title)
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
    add_line("\n## %s", short_name(entry.name))
    paragraph(entry.description)
    local add_entry = entry.fields and add_class or add_alias
    add_entry(entry)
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
      names[#names + 1] = short_name(entry.name) ~= entry.name and with_links(entry.name) or nil
    end
    local sentence = (page.header:gsub("\n", " ") .. " "):match "^(.-)%. "
    row(("[%s](%s.md)"):format(page.stem, page.stem), sentence, table.concat(names, ", "))
  end
  end_page "README.md"
end

-- Reads one file of definitions. Classes with functions are sorted first, since readers look those
-- up the most.
local function read_page(folder, stem)
  local entries, header = read_definitions(assert(files.read(folder .. stem .. ".lua")))
  local function rank(entry)
    return entry.functions and #entry.functions > 0 and 1 or 2
  end
  table.sort(entries, function(a, b)
    return rank(a) < rank(b)
  end)
  for _, entry in ipairs(entries) do
    page_of[entry.name] = stem .. ".md"
    for _, field in ipairs(entry.name == "nadir" and entry.fields or {}) do
      access_paths[field.type] = "nadir." .. field.name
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
