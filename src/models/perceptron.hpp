#pragma once

#include "models/term.hpp"

// A multilayer perceptron. Each hidden layer is h = a sigmoid(a), where a = W' times the layer
// before; its last node, like the last input, is the constant 1.
namespace skerry {

void check_perceptron(const Term& term, Index inputs);
void predict_perceptron(const Term& term, ConstTile x, Tile out);

}  // namespace skerry
