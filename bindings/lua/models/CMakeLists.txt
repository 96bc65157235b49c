# Models, and how bodies show, animate and pose them.

target_sources(nadir_bindings PRIVATE
    animate.c body_model.c file_reader.c model.c model_file.c model_instances.c open.c pose_node.c
    rest_pose.c visual.c)
