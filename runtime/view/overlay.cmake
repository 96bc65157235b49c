# The overlay's own sources. Those of nadir_overlay need no OpenGL, and `overlay_renderer_sources`
# lists the rest, for nadir_view.

set(overlay_renderer_sources font.c overlay_renderer.c)
