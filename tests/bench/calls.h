// Times queries and snapshots, in a simulation that has taken its last tick.
#ifndef BENCH_CALLS_H
#define BENCH_CALLS_H

#include "run.h"

// Returns milliseconds, and notes the quality of the results.
typedef double bench_calls(bench_run *run);

// These are for `terrain`, and return the time of all their calls.
bench_calls bench_time_rays, bench_time_casts, bench_time_overlaps, bench_time_overlap_counts;

// Returns the time of one save and one restore.
bench_calls bench_time_snapshots;

#endif
