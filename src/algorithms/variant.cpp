#include "algorithms/variant.hpp"

namespace skerry {
namespace {

void declare_form(Parameters& parameters, Form& form) {
  parameters.add_choice("form", form, {"invariant", "paper"},
                        "paper is the method as published, with any pull towards the origin");
}

}  // namespace

void Variant::declare_for_batches(Parameters& parameters) {
  declare_form(parameters, form);
  parameters.add_choice("update", update, {"batch", "sequential"},
                        "no effect: this method moves all its members at once");
}

void Variant::declare(Parameters& parameters) {
  declare_form(parameters, form);
  parameters
      .add_choice("update", update, {"batch", "sequential"},
                  "evaluate a phase's trials together, or accept each before building the next")
      .unless_given("batch; sequential with form=paper",
                    [this] { update = paper() ? Update::kSequential : Update::kBatch; });
}

}  // namespace skerry
