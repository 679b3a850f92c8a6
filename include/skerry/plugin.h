/* The functions that a shared library exports to be an objective: --problem plugin:LIB.so.
 * Each rank loads the library for itself and calls it from one thread. */
#ifndef SKERRY_PLUGIN_H
#define SKERRY_PLUGIN_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/* Optional. `argument` is --plugin-argument, or "". Returns the state for the calls below; NULL
 * refuses the run. Without this function the state is NULL. */
void* skerry_open(const char* argument, size_t dimension);

/* Evaluates `count` points, which lie one after another with no padding. Each gets 1 + M outputs:
 * the objective, then the M constraints. A NaN fails its point. Returns 0; after any other value
 * the points are tried again one at a time, and those that still return it have failed.
 * A point's outputs must not depend on the other points of the call. */
int skerry_evaluate(void* state, const double* points, size_t count, size_t dimension,
                    double* outputs);

/* Optional. Not called when a signal stops the run. */
void skerry_close(void* state);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
