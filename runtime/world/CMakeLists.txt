# The public API, the tick and snapshots.

add_layer(world
    SOURCES body.c body_settings.c character.c contacts.c explosion.c field.c forces.c hover_rig.c
            ignore_collision.c joint.c layers.c planet.c query.c snapshot.c step.c thruster.c
            user_data.c vector.c world.c world_bounds.c world_state.c
    USES nadir_character nadir_vehicle)
