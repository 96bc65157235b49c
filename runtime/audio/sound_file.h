// Reading WAV and Ogg Vorbis files from memory. A file's header can be read without its samples, so
// a run that plays no sound decodes none.
#ifndef ND_SOUND_FILE_H
#define ND_SOUND_FILE_H

#include "nadir/error.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ND_MAX_SOUND_FRAMES 30000000 // A little over 10 minutes at 48 kHz.
#define ND_MAX_SOUND_CHANNELS 8
#define ND_MIN_SOUND_RATE 1000   // In Hz.
#define ND_MAX_SOUND_RATE 384000 // In Hz.

// A frame is one sample for each channel.
typedef struct nd_sound_format {
    uint32_t frames, channels;
    uint32_t rate; // Frames per second.
} nd_sound_format;

// A decoded sound. It never changes. Only one thread may retain and release it.
typedef struct nd_samples {
    uint32_t references;
    nd_sound_format format; // It has one channel or two.
    int16_t values[];       // Frame by frame, with the left channel first.
} nd_samples;

// Reads a file's header, and checks it against the limits above.
bool nd_sound_read_format(const void *file, size_t size, nd_sound_format *format, nd_error *error);

// Decodes a file, and returns its samples with one reference. More than two channels are averaged
// into one. If the file is damaged part of the way through, the rest is silent.
nd_samples *nd_sound_decode(const void *file, size_t size, nd_error *error);

// Drops a reference, and frees the samples with the last one. Accepts NULL.
void nd_samples_release(nd_samples *samples);

#endif
