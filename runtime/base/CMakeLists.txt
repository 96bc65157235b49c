# Maths, containers and the worker pool.

add_layer(base
    SOURCES array.c bitset.c errors.c maths.c ordered_results.c pool.c
    USES nadir_api nadir_os)
