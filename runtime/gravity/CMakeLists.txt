# Gravity fields and planets.

add_layer(gravity
    SOURCES field_choice.c gravity.c sky.c
    USES nadir_dynamics)
