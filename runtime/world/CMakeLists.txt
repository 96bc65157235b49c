# The public API, the tick and snapshots.

add_layer(world
    SOURCES body.c body_settings.c character.c component_checks.c contacts.c drivetrain.c
            explosion.c field.c flight.c forces.c hover_rig.c ignore_collision.c joint.c layers.c
            planet.c query.c seat.c snapshot.c step.c surface.c thruster.c user_data.c vector.c
            water.c wheel.c wing.c world.c world_bounds.c world_state.c
    USES nadir_character nadir_water nadir_wheel nadir_vehicle)
