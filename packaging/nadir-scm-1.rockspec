-- Builds the module for `require "nadir"`. Run this at the top of the source tree:
--   luarocks --lua-version 5.4 make packaging/nadir-scm-1.rockspec
rockspec_format = "3.0"
package = "nadir"
version = "scm-1"
source = { url = "file://." }
description = {
  summary = "A Lua-scriptable 3D physics runtime for building how a game moves",
  license = "MIT",
}
supported_platforms = { "linux" }
dependencies = { "lua >= 5.4, < 5.5" }
build = {
  type = "command",
  build_command = "cmake -B build-rock -DNADIR_PROGRAM=OFF -DNADIR_TESTS=OFF"
    .. " && cmake --build build-rock --target nadir_module --parallel `getconf _NPROCESSORS_ONLN`",
  install = { lib = { nadir = "build-rock/nadir.so" } },
}
