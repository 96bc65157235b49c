# Shapes and geometry tests. Nothing here knows of bodies.

add_layer(collision
    SOURCES clip.c collide.c compound.c containment.c convex.c cylinder_feature.c encounter.c gjk.c
            half_space.c heightfield.c hull.c mesh.c mesh_memo.c part_pairs.c patch.c piece.c
            piece_search.c primitives.c separation.c shape.c shape_ray.c sweep.c tree.c
            triangle_contact.c
    USES nadir_base PkgConfig::QHULL)
