# Shapes and geometry tests. Nothing here knows of bodies.

add_layer(collision
    SOURCES box_axis.c clip.c collide.c compound.c contact_patch.c containment.c convex.c
            cylinder_axis.c cylinder_feature.c edge_axis.c face_axis.c face_contact.c gjk.c
            ground_overlap.c half_space.c heightfield.c hull.c inertia.c mesh.c mesh_cache.c
            primitives.c rim.c seam.c separating_axis.c shape.c shape_ray.c shape_triangles.c
            speculative_contact.c subshape.c subshape_pairs.c subshape_search.c surface.c
            surface_map.c sweep.c time_of_impact.c tree.c triangle_bounds.c triangle_contact.c
    USES nadir_base PkgConfig::QHULL)
