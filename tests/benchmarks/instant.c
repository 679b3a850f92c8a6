/* An objective that costs nothing, as a plugin and as a program, for objective_cost.cpp. */
#include <stdio.h>

#include "skerry/plugin.h"

int skerry_evaluate(void* state, const double* points, size_t count, size_t dimension,
                    double* outputs) {
  (void)state;
  for (size_t i = 0; i < count; ++i) outputs[i] = points[i * dimension];
  return 0;
}

int main(void) {
  char line[4096];
  while (fgets(line, sizeof line, stdin) != NULL) {
    puts("0.12345678901234567");
    fflush(stdout);
  }
  return 0;
}
