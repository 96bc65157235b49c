# The Lua bindings and the program around them. Of the runtime they see only its public headers.

pkg_search_module(LUA REQUIRED IMPORTED_TARGET lua5.4 lua-5.4 lua54 lua>=5.4)

add_subdirectory(lua)
add_subdirectory(play)
add_subdirectory(app)
