# The public API, the tick and snapshots.

add_layer(world
    SOURCES body.c body_settings.c character.c contacts.c explosion.c field.c forces.c joint.c
            layers.c query.c snapshot.c thruster.c world.c world_bounds.c
    USES nadir_character nadir_vehicle)
