#pragma once

#include <optional>

#include "models/kernel.hpp"

// An LS-SVM as local experts. A rough kernel's prediction rests on the nearby cases, so many small
// exact models come closer to the whole one than a model of low rank does, and cost far less.
// Each expert has an anchor, and a case takes a weighted mean of those with the nearest anchors.
namespace skerry {

// The arrays that take the place of a kernel term's centres, for the points z(coordinate, point).
// None if an expert's equations are singular.
std::optional<std::vector<NamedMatrix>> train_experts(Kernel kernel, const Matrix& z,
                                                      std::span<const double> y, double noise,
                                                      std::uint64_t seed);

void check_experts(const Term& term, Index inputs);
void predict_experts(const Term& term, ConstTile x, Tile out);

}  // namespace skerry
