# Bodies, contacts, joints and the solvers.

add_layer(dynamics
    SOURCES body_properties.c bounce_limit.c broad_phase.c contact_graph.c continuous.c events.c
            free_linkage.c gyroscopic.c integrate.c island.c joint_graph.c joint_rows.c
            joint_solver.c morph.c narrow_phase.c nearby_bodies.c raycast.c restitution.c
            rigid_body.c rolling_resistance.c scene.c scene_subsystem.c scenery.c solver.c
            substep_levels.c swept_path.c workspace.c
            ignored_pairs.c mass_properties.c
    USES nadir_collision)
