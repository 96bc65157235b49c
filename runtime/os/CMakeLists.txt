# What Nadir needs from the operating system.

add_layer(os
    SOURCES platform.c
    USES Threads::Threads)
