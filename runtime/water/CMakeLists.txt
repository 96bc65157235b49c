# Water volumes: buoyancy, drag and waves.

add_layer(water
    SOURCES basin.c polytope.c submersion.c water_forces.c water_query.c water_step.c water_store.c
            water_subsystem.c waves.c
    USES nadir_gravity)
