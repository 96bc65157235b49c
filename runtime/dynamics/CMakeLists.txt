# Bodies, contacts, joints and the solvers.

add_layer(dynamics
    SOURCES body_properties.c bounce_limit.c broad_phase.c compound_overlap.c contact_graph.c contact_subshape.c
            continuous.c events.c
            gyroscopic.c ignored_pairs.c integrate.c island.c joint_gaps.c joint_graph.c joint_layout.c
            joint_schedule.c joint_solver.c joint_state.c linkage_pattern.c mass_properties.c
            morph.c narrow_phase.c nearby_bodies.c raycast.c restitution.c rigid_body.c
            rolling_resistance.c scene.c scene_subsystem.c scenery.c solver.c substep_levels.c
            surface.c swept_path.c workspace.c
    USES nadir_collision)
