// Where numbered pictures go: those of the screenshot key, and the frames of a sequence.
#ifndef HOST_CAPTURE_H
#define HOST_CAPTURE_H

#include "nadir/view.h"

// Saves the last frame under a free name in the working folder, and says so, or why it could not.
void host_take_screenshot(nd_view *view);

// Saves the last frame as FOLDER/000001.png and so on. The first makes the folder.
bool host_save_frame(nd_view *view, const char *folder, long number, nd_error *error);

#endif
