# Character controllers.

add_layer(character
    SOURCES character_step.c character_store.c character_subsystem.c crowd.c ground_probe.c
            ground_reaction.c ground_surface.c hits.c metrics.c move_plan.c move_step.c
            moving_ground.c neighbours.c obstacles.c placement.c posture.c seat.c seat_exit.c
            solver_coupling.c swimming.c velocity_model.c vessel.c
    USES nadir_water)
