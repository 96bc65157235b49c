# The libFuzzer target. It is built beside the program, so that it finds the same scripts.

add_executable(fuzz-recording recording.c)
target_compile_definitions(fuzz-recording PRIVATE
    FUZZ_SCRIPT="${CMAKE_CURRENT_SOURCE_DIR}/recording.lua")
target_link_libraries(fuzz-recording PRIVATE nadir_host)
target_link_options(fuzz-recording PRIVATE -fsanitize=fuzzer)
