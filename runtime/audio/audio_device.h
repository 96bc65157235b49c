// Plays a mixer on the system's default sound device. This is all that a port to another system's
// sound has to replace.
#ifndef ND_AUDIO_DEVICE_H
#define ND_AUDIO_DEVICE_H

#include "mixer.h"

typedef struct nd_audio_device nd_audio_device;

// Starts a thread that renders the mixer, which must outlive the device. Returns NULL if there is
// no device, or no library to reach it with. Only one thread may open and close devices.
nd_audio_device *nd_audio_device_open(nd_mixer *mixer, nd_error *error);

// Fades out the mixer's voices, and stops the thread. Accepts NULL.
void nd_audio_device_close(nd_audio_device *device);

#endif
