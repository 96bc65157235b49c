# The public calls, the tick and snapshots.

add_layer(world
    SOURCES body.c body_settings.c character.c contacts.c explosion.c fence.c field.c forces.c
            joint.c layers.c query.c snapshot.c thruster.c world.c
    USES nadir_control)
