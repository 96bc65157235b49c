# Maths, containers and the worker pool.

add_layer(base
    SOURCES array.c bitset.c failure.c maths.c outbox.c pool.c
    USES nadir_api nadir_os)
