#include "skerry/algorithms/variant.hpp"

namespace skerry {

void Variant::declare(Parameters& parameters) {
  parameters.add_choice("form", form, {"invariant", "paper"},
                        "paper is the method as published, with any pull towards the origin");
  parameters
      .add_choice("update", update, {"batch", "sequential"},
                  "evaluate a phase's trials together, or accept each before building the next")
      .unless_given("batch; sequential with form=paper",
                    [this] { update = paper() ? Update::kSequential : Update::kBatch; });
}

}  // namespace skerry
