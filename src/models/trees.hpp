#pragma once

#include <vector>

#include "data/samples.hpp"
#include "models/term.hpp"
#include "skerry/core/random.hpp"

// A sum of regression trees, the form that the forest and boosting take.
namespace skerry {

struct Trees {
  // A case goes to `left` if its input is at most `value`, and otherwise to the node after that.
  // A leaf's `left` is itself, and its `value` is its answer.
  struct Node {
    Index input = 0;
    Index left = 0;
    double value = 0.0;
  };

  std::vector<Node> nodes;
  std::vector<Index> roots;

  void add_constant(double value);
  Term term() const;
  // Subtracts the newest tree's answer for each case of x(input, case) from the one row of y.
  void subtract_newest(ConstTile x, Tile y) const;
};

struct TreeShape {
  Index depth;
  Index least_leaf;  // cases
  double share;      // a leaf answers share * sum / (cases + shrinkage)
  double shrinkage;
  Index tries;  // random thresholds for each input at each node
};

// Grows extremely randomised trees (Geurts, Ernst and Wehenkel 2006): a node draws a threshold for
// every input and keeps the best. One pass over its cases tries all the inputs, a pack at a time.
class TreeGrower {
 public:
  TreeGrower(const Matrix& x, TreeShape shape, std::uint64_t seed);

  // Moves `count` random cases to the front, and returns them.
  std::span<Index> draw(std::span<Index> cases, Index count);

  // Adds a tree that fits y over the `learnt` cases, which it reorders.
  void grow(Trees& trees, std::span<const double> y, std::span<Index> learnt);

 private:
  struct Cut {
    Index input = 0;
    double threshold = 0.0;
    double gain = 0.0;
  };

  void grow(Trees& trees, Index node, Index depth, std::span<const double> y,
            std::span<Index> learnt);
  Cut best_cut(std::span<const double> y, std::span<const Index> cases, double sum);
  Pack draw_thresholds(std::span<const Index> cases, Index pack, bool over_range);
  Index partition(std::span<Index> cases, Cut cut) const;

  Matrix cases_;  // a row for each pack of inputs, which holds that pack of every case
  TreeShape shape_;
  Random random_;
};

void check_trees(const Term& term, Index inputs);
void predict_trees(const Term& term, ConstTile x, Tile out);

}  // namespace skerry
