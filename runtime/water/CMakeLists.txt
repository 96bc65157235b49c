# Water volumes: buoyancy, drag and waves.

add_layer(water
    SOURCES water_subsystem.c
    USES nadir_gravity)
