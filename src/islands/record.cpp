#include "skerry/islands/record.hpp"

#include <cmath>

#include "skerry/core/archive.hpp"

namespace skerry {

double RunRecord::error() const { return feasible() ? std::abs(best - optimum) : kNaN; }

void RunRecord::fields(Archive& archive) {
  archive("problem", problem);
  archive("dimension", dimension);
  archive("instance", instance);
  archive("shifted", shifted);
  archive("maximize", maximize);
  archive("optimum", optimum);
  archive("algorithm", algorithm);
  archive("parameters", parameters);
  archive("migration", migration);
  archive("islands", islands);
  archive("population", population);
  archive("interval", interval);
  archive("seed", seed);
  archive("stopped", stopped);
  archive("best", best);
  archive("violation", violation);
  archive("x", x);
  archive("constraints", constraints);
  archive("evaluations", evaluations);
  archive("failed", failed);
  archive("generations", generations);
  archive("seconds", seconds);
  archive("trace", trace);
  archive("improvements", improvements);
  archive("migrations", migrations);
}

}  // namespace skerry
