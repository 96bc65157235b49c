// A stereo mixer. Its owner says which voices should be sounding now, and the mixer gets there
// without a click: new voices fade in, missing ones fade out, and gains and speeds glide.
//
// One thread owns a mixer. Another, such as a device's, may call nd_mixer_render meanwhile.
#ifndef ND_MIXER_H
#define ND_MIXER_H

#include "sound_file.h"

#define ND_MAX_VOICES 64

typedef struct nd_mixer nd_mixer;

// One playing of a sound.
typedef struct nd_voice {
    int64_t id; // The same in each call for as long as the voice lasts.

    // These are read only when the voice starts.
    nd_samples *samples; // The mixer keeps a reference.
    double offset;       // Where to start, in seconds of the sound.
    bool loop;

    bool as_mono;   // Whether a stereo sound's channels are averaged, so that it can be panned.
    float gains[2]; // Multiply the left and the right channel.
    float speed;    // 1 is as recorded, and 2 is twice as fast and an octave higher.
} nd_voice;

// Returns NULL if memory runs out.
nd_mixer *nd_mixer_create(void);

// Accepts NULL. No other thread may be rendering.
void nd_mixer_destroy(nd_mixer *mixer);

// Replaces the list of voices, which has at most ND_MAX_VOICES. A voice that has played to its end
// stays silent for as long as it is listed.
void nd_mixer_set_voices(nd_mixer *mixer, const nd_voice *voices, uint32_t count);

// Writes the next `frames` pairs of a left and a right sample, from -1 to 1, at `rate` frames per
// second. It neither allocates nor frees.
void nd_mixer_render(nd_mixer *mixer, double rate, float *output, size_t frames);

#endif
