std = "lua54"
max_line_length = 100
max_string_line_length = false
self = false

-- Definitions declare functions with no bodies, and tables that nothing reads.
files["scripts/types"] = { unused = false, unused_args = false, ignore = { "241" } }

-- These hold whole scripts in strings.
files["tests/api"] = { max_line_length = 150 }

files["bindings/luajit"] = { std = "luajit" }
files["bindings/luajit/examples/love"] = { std = "+love" }
files["tests/languages"] = { std = "luajit", max_line_length = 120 }
