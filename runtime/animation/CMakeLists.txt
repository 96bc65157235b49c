# Posing models. It reads the simulation only through its public API, and never changes it.

add_library(nadir_animation STATIC animator.c local_pose.c node_matrices.c playback.c)
target_include_directories(nadir_animation PUBLIC . PRIVATE ../base)
target_link_libraries(nadir_animation PUBLIC libnadir PRIVATE m)
