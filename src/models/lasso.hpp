#pragma once

#include <span>
#include <vector>

#include "numerics/matrix.hpp"

namespace skerry {

// The lasso's weights for standardised x(feature, case) and y, with the penalty that does best on
// five blocks of consecutive cases. Most weights are zero if few features matter.
std::vector<double> lasso_weights(const Matrix& x, std::span<const double> y);

}  // namespace skerry
