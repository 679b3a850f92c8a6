#include "problems/bbob.hpp"
#include "problems/bbob/functions.hpp"
#include "problems/reduce.hpp"
#include "skerry/core/errors.hpp"

namespace skerry {
namespace {

constexpr double kHalfWidth = 5.0;

// The squared distance from the box. It is NaN if a coordinate is, and so makes the value NaN.
double trespass(ConstRow x) {
  return sum(x.dimension(), [x](Index j) {
    const Pack excess = xsimd::abs(x[j]) - kHalfWidth;
    return square(xsimd::select(excess < Pack(0.0), Pack(0.0), excess));
  });
}

class Bbob final : public Objective {
 public:
  Bbob(const bbob::Definition& definition, const bbob::Instance& instance)
      : formula_(definition.make(instance)),
        optimum_(instance.optimum()),
        penalty_(definition.penalty / (definition.penalty_per_variable ? instance.dimension() : 1)),
        block_(instance.dimension()) {}

  void evaluate(const Batch& batch) override {
    const Index capacity = bbob::Block::capacity(batch.points.dimension());
    for (Index first = 0; first < batch.size(); first += capacity) {
      const PointsView x = batch.points.slice(first, std::min(capacity, batch.size() - first));
      block_.load(x);
      formula_(block_);
      for (Index i = 0; i < x.size(); ++i) {
        batch.outputs[first + i] = block_.value_of(i) + penalty_ * trespass(x[i]) + optimum_;
      }
    }
  }

 private:
  bbob::Formula formula_;
  double optimum_;
  double penalty_;
  bbob::Block block_;
};

void check(Index function, Index dimension, Index instance) {
  if (function < 1 || function > kBbobFunctions) {
    refuse("there is no bbob:{}; the functions are numbered 1 to {}", function, kBbobFunctions);
  }
  const Index most = bbob::definition(function).rotated ? kMaxRotatedDimension : kMaxDimension;
  if (dimension < 2 || dimension > most) {
    refuse("the dimension is {}; bbob:{} takes 2 to {}", dimension, function, most);
  }
  if (instance < 1 || instance > kMaxBbobInstance) {
    refuse("the instance is {}; bbob:{} has 1 to {}", instance, function, kMaxBbobInstance);
  }
}

}  // namespace

Problem bbob_problem(Index function, Index dimension, Index instance) {
  check(function, dimension, instance);
  const bbob::Instance data(function, dimension, instance);
  const Point minimizer = data.minimizer();

  Problem problem;
  problem.name = fmt::format("bbob:{}", function);
  problem.instance = instance;
  problem.space = Space::cube(dimension, -kHalfWidth, kHalfWidth);
  problem.shifted = true;
  problem.flushes_subnormals = true;
  problem.optimum = data.optimum();
  problem.minimizer.assign((*minimizer).data(), (*minimizer).data() + dimension);
  problem.open = [function, data] {
    return std::make_unique<Bbob>(bbob::definition(function), data);
  };
  return problem;
}

}  // namespace skerry
