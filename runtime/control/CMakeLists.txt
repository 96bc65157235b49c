# Characters and vehicles.

add_layer(control
    SOURCES allocation.c characters.c coupling.c crowd.c gait.c ground_plane.c ground_probe.c
            hangar.c hover.c metrics.c mover.c obstacles.c pid.c plan.c posture.c stride.c thrust.c
    USES nadir_gravity)
