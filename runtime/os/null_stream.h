// A stream that discards its output, for a library that insists on a FILE for its messages.
#ifndef ND_NULL_STREAM_H
#define ND_NULL_STREAM_H

#include <stdio.h>

// Returns NULL on failure. Close the stream with fclose(). A write to it may report an error.
FILE *nd_open_null_stream(void);

#endif
