# Gravity fields and planets.

add_layer(gravity
    SOURCES field_choice.c field_store.c gravity_step.c gravity_subsystem.c
    USES nadir_dynamics)
