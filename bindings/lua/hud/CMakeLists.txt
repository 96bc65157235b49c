# What scripts draw on the screen: text, rectangles and images.

target_sources(nadir_bindings PRIVATE draw_target.c image.c screen_items.c)
