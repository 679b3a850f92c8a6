#include "models/layer.hpp"

#include <algorithm>

#include "core/exponential.hpp"
#include "numerics/dense.hpp"

namespace skerry {

using dense::Into;
using dense::Left;

void activate(const double* nodes, Index step, ConstTile x, Tile h) {
  dense::multiply(h, Into::kSet, {nodes, step, 1}, x);
  const Index packs = h.packs();
  for (Index j = 0; j < h.rows; ++j) {
    Pack* row = h.packs(j);
#pragma GCC unroll 4
    for (Index s = 0; s < packs; ++s) row[s] = sigmoid(row[s]);
  }
}

Term Layer::term(const Matrix& input_scales, Scale target) const {
  Matrix to_output(output);
  Matrix from_inputs(direct);
  for (double& weight : to_output.row(0)) weight *= target.unit();
  for (double& weight : from_inputs.row(0)) weight *= target.unit();
  from_inputs.row(0).back() += target.centre;
  return {"layer",
          {{"scales", input_scales},
           {"hidden", Matrix(std::ssize(output), std::ssize(direct), hidden)},
           {"output", to_output},
           {"direct", from_inputs}}};
}

Term mean_of_layers(std::span<const Term> layers) {
  Layer sum{{}, {}, std::vector(layers[0]["direct"].columns(), 0.0)};
  for (const Term& layer : layers) {
    std::ranges::copy(layer["hidden"].values(), std::back_inserter(sum.hidden));
    std::ranges::copy(layer["output"].row(0), std::back_inserter(sum.output));
    std::ranges::transform(sum.direct, layer["direct"].row(0), sum.direct.begin(), std::plus());
  }
  return sum.term(layers[0]["scales"], {0.0, static_cast<double>(layers.size())});
}

Term repeat_of(const Matrix& x, Index input) {
  const Matrix scales = scales_of(x, Scale::of_spread);
  Layer layer{{}, {}, std::vector(x.rows() + 1, 0.0)};
  layer.direct[input] = 1.0;
  return layer.term(scales, {scales(input, 0), scales(input, 1)});
}

void check_layer(const Term& term, Index inputs) {
  term.shaped("scales", inputs, 2);
  if (term.has("bounds")) term.shaped("bounds", inputs, 2);
  term.shaped("output", 1, term.shaped("hidden", -1, inputs + 1).rows());
  term.shaped("direct", 1, inputs + 1);
}

void predict_layer(const Term& term, ConstTile x, Tile out) {
  Matrix inputs = scaled(x, term["scales"], 1);
  if (term.has("bounds")) {
    const Matrix& bounds = term["bounds"];
    for (Index j = 0; j < x.rows; ++j) {
      for (double& value : inputs.row(j)) {
        value = std::min(std::max(value, bounds(j, 0)), bounds(j, 1));
      }
    }
  }
  const ConstTile hidden = term["hidden"];
  Matrix h(hidden.rows, x.columns);
  if (hidden.rows > 0) activate(hidden.data, hidden.stride, inputs, h);
  dense::multiply(out, Into::kSet, Left::plain(term["direct"]), inputs);
  dense::multiply(out, Into::kAdd, Left::plain(term["output"]), h);
}

}  // namespace skerry
