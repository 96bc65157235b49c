# Maths, containers and the worker pool.

add_layer(base
    SOURCES array.c bitset.c component_pool.c errors.c maths.c ordered_results.c pool.c
            value_rows.c
    USES nadir_api nadir_os)
