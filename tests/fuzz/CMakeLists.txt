# The libFuzzer target. Any compiler builds its source, and only clang can link it.

add_library(fuzz_recording_source OBJECT recording.c)
target_compile_definitions(fuzz_recording_source PRIVATE
    FUZZ_SCRIPT="${CMAKE_CURRENT_SOURCE_DIR}/recording.lua")
target_link_libraries(fuzz_recording_source PUBLIC nadir_host)

# It is built beside the program, so that it finds the same scripts.
if(NADIR_FUZZ)
    add_executable(fuzz-recording)
    target_link_libraries(fuzz-recording PRIVATE fuzz_recording_source)
    target_link_options(fuzz-recording PRIVATE -fsanitize=fuzzer)
endif()
