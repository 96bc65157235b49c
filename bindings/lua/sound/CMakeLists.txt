target_sources(nadir_bindings PRIVATE sound.c)
target_link_libraries(nadir_bindings PUBLIC nadir_audio)
