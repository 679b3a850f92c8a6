/* The cheapest pressure vessel that holds 750 cubic feet; the best costs 6059.714.
 * cc -O2 -shared -fPIC -I../../include vessel.c -o vessel.so */
#include "skerry/plugin.h"

static void evaluate(const double* x, double* out) {
  const double pi = 3.14159265358979323846;
  /* Plate comes in sixteenths of an inch. */
  const double shell = x[0] / 16, head = x[1] / 16, radius = x[2], length = x[3];
  out[0] = 0.6224 * shell * radius * length + 1.7781 * head * radius * radius +
           3.1661 * shell * shell * length + 19.84 * shell * shell * radius;
  /* Each constraint is met where it is 0 or less. */
  out[1] = 0.0193 * radius - shell;
  out[2] = 0.00954 * radius - head;
  out[3] = 1 - pi * radius * radius * (length + 4 * radius / 3) / 1296000;
}

int skerry_evaluate(void* state, const double* points, size_t count, size_t dimension,
                    double* outputs) {
  (void)state;
  for (size_t i = 0; i < count; ++i) evaluate(points + i * dimension, outputs + i * 4);
  return 0;
}
