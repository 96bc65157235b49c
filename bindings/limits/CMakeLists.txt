# The limits on scripts' time and memory. The nadir program and libnadir-play both use them.

add_library(nadir_limits STATIC
    calls.c finalizers.c location.c memory_limit.c script_limits.c time_limits.c watchdog.c)
target_include_directories(nadir_limits PUBLIC .)
target_link_libraries(nadir_limits PUBLIC nadir_bindings nadir_file_system)
