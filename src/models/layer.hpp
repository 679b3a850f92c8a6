#pragma once

#include "data/scaling.hpp"
#include "models/term.hpp"

// One hidden layer with direct links, the form that ridge, ELM, FLN and the network all take:
// prediction = output . g(hidden (x, 1)) + direct . (x, 1), for the scaled inputs x.
namespace skerry {

// h(j, s) = g(node j . case s). A node's weights start `step` after the last one's, and x ends
// with a row of ones.
void activate(const double* nodes, Index step, ConstTile x, Tile h);

// The weights of a layer that predicts the scaled target.
struct Layer {
  std::vector<double> hidden;  // node by node: input weights, then the bias
  std::vector<double> output;
  std::vector<double> direct;  // for each input, then the constant

  Term term(const Matrix& input_scales, Scale target) const;
};

void check_layer(const Term& term, Index inputs);
void predict_layer(const Term& term, ConstTile x, Tile out);

}  // namespace skerry
