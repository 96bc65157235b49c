// Calls libsndfile on a file in memory, and converts what it decodes to 16 bits.
#include "sound_file.h"

#include "array.h"
#include "clock.h"
#include "errors.h"
#include "shared_library.h"

#include <math.h>
#include <sndfile.h>
#include <stdatomic.h>

#define BLOCK_FRAMES 512 // How many frames are decoded at a time.

#define EACH_FUNCTION(apply)                                                                       \
    apply(sf_open_virtual) apply(sf_readf_float) apply(sf_close) apply(sf_strerror)

ND_FUNCTION_TABLE(sndfile, EACH_FUNCTION)

// libsndfile keeps the reason for a failure to open in a global, so threads take turns to open a
// file. A thread that waits tries again after this many seconds.
static atomic_flag is_opening = ATOMIC_FLAG_INIT;
#define RETRY_SECONDS 0.001

// The bytes that libsndfile reads. As in a real file, the position may be past the end.
typedef struct byte_stream {
    const char *start;
    sf_count_t size, position;
} byte_stream;

static sf_count_t stream_size(void *context) {
    return ((byte_stream *)context)->size;
}

static sf_count_t stream_tell(void *context) {
    return ((byte_stream *)context)->position;
}

static sf_count_t stream_seek(sf_count_t offset, int whence, void *context) {
    byte_stream *stream = context;
    sf_count_t origin = whence == SEEK_CUR   ? stream->position
                        : whence == SEEK_END ? stream->size
                                             : 0;
    if (offset < -origin || offset > SF_COUNT_MAX - origin) {
        return -1;
    }
    return stream->position = origin + offset;
}

static sf_count_t stream_read(void *to, sf_count_t count, void *context) {
    byte_stream *stream = context;
    sf_count_t left = stream->size - stream->position;
    count = count < left ? count : left;
    if (count <= 0) {
        return 0;
    }
    memcpy(to, stream->start + stream->position, (size_t)count);
    stream->position += count;
    return count;
}

// Call this only while holding `is_opening`. Once loaded, the table of functions never changes.
static SNDFILE *open_with_library(byte_stream *stream, SF_INFO *info, nd_error *error) {
    static bool is_loaded;
    nd_load_error load_error;
    is_loaded = is_loaded || load_sndfile(ND_SNDFILE_LIBRARY, &load_error);
    if (!is_loaded) {
        nd_set_error(error, ND_ERROR_PLATFORM, "sound files need the libsndfile library: %s",
                     load_error.message);
        return NULL;
    }
    SF_VIRTUAL_IO calls = {stream_size, stream_seek, stream_read, NULL, stream_tell};
    SNDFILE *file = sndfile.sf_open_virtual(&calls, SFM_READ, info, stream);
    if (!file) {
        nd_set_error(error, ND_ERROR_ARGUMENT,
                     "it is damaged, or is not a WAV or Ogg Vorbis file (%s)",
                     sndfile.sf_strerror(NULL));
    }
    return file;
}

// libsndfile reads other formats too, depending on how it was built. They are refused, so that a
// project which plays on one system plays on all.
static bool check_header(const SF_INFO *info, nd_error *error) {
    int container = info->format & SF_FORMAT_TYPEMASK, coding = info->format & SF_FORMAT_SUBMASK;
    bool is_wav =
        container == SF_FORMAT_WAV || container == SF_FORMAT_WAVEX || container == SF_FORMAT_RF64;
    if (!is_wav && coding != SF_FORMAT_VORBIS) {
        return nd_fail(error, ND_ERROR_ARGUMENT,
                       "it is in another sound format: save it as WAV or Ogg Vorbis");
    }
    if (info->frames <= 0) {
        return nd_fail(error, ND_ERROR_ARGUMENT, "it has no samples");
    }
    if (info->frames == SF_COUNT_MAX) {
        return nd_fail(error, ND_ERROR_ARGUMENT, "it is damaged or cut off: its end is missing");
    }
    if (info->frames > ND_MAX_SOUND_FRAMES) {
        return nd_fail(error, ND_ERROR_LIMIT,
                       "it has %.0f samples in each channel, and the limit is %d",
                       (double)info->frames, ND_MAX_SOUND_FRAMES);
    }
    return nd_check_range("its number of channels", info->channels, 1, ND_MAX_SOUND_CHANNELS,
                          error) &&
           nd_check_range("its sample rate", info->samplerate, ND_MIN_SOUND_RATE, ND_MAX_SOUND_RATE,
                          error);
}

// The stream must outlive the file that this returns.
static SNDFILE *open_sound(byte_stream *stream, nd_sound_format *format, nd_error *error) {
    SF_INFO info = {0};
    while (atomic_flag_test_and_set(&is_opening)) {
        nd_sleep(RETRY_SECONDS);
    }
    SNDFILE *file = open_with_library(stream, &info, error);
    atomic_flag_clear(&is_opening);
    if (file && check_header(&info, error)) {
        *format = (nd_sound_format){(uint32_t)info.frames, (uint32_t)info.channels,
                                    (uint32_t)info.samplerate};
        return file;
    }
    if (file) {
        sndfile.sf_close(file);
    }
    return NULL;
}

bool nd_sound_read_format(const void *file, size_t size, nd_sound_format *format, nd_error *error) {
    byte_stream stream = {file, (sf_count_t)size, 0};
    SNDFILE *opened = open_sound(&stream, format, error);
    if (opened) {
        sndfile.sf_close(opened);
    }
    return opened != NULL;
}

// A file of floats can hold any number. One beyond full scale is clipped, and NaN is silence.
static int16_t to_16_bits(float value) {
    float scaled = fminf(fmaxf(value * -INT16_MIN, INT16_MIN), INT16_MAX);
    return (int16_t)(isnan(value) ? 0 : lrintf(scaled));
}

static void read_samples(SNDFILE *file, uint32_t file_channels, nd_samples *samples) {
    size_t averaged = file_channels / samples->format.channels; // File's samples for each of ours.
    size_t count = (size_t)samples->format.frames * samples->format.channels, done = 0;
    float block[BLOCK_FRAMES * ND_MAX_SOUND_CHANNELS];
    sf_count_t frames;
    while (done < count && (frames = sndfile.sf_readf_float(file, block, BLOCK_FRAMES)) > 0) {
        for (size_t i = 0; i < (size_t)frames * file_channels && done < count; i += averaged) {
            float sum = 0;
            for (size_t k = 0; k < averaged; k++) {
                sum += block[i + k];
            }
            samples->values[done++] = to_16_bits(sum / (float)averaged);
        }
    }
    memset(samples->values + done, 0, (count - done) * sizeof *samples->values);
}

nd_samples *nd_sound_decode(const void *file, size_t size, nd_error *error) {
    byte_stream stream = {file, (sf_count_t)size, 0};
    nd_sound_format format;
    SNDFILE *opened = open_sound(&stream, &format, error);
    if (!opened) {
        return NULL;
    }
    uint32_t channels = format.channels == 2 ? 2 : 1;
    nd_samples *samples =
        nd_allocate(sizeof *samples + sizeof *samples->values * format.frames * channels);
    if (samples) {
        samples->references = 1;
        samples->format = (nd_sound_format){format.frames, channels, format.rate};
        read_samples(opened, format.channels, samples);
    } else {
        nd_out_of_memory(error);
    }
    sndfile.sf_close(opened);
    return samples;
}

void nd_samples_release(nd_samples *samples) {
    if (samples && --samples->references == 0) {
        nd_deallocate(samples);
    }
}
