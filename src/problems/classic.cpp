#include "problems/classic.hpp"

#include <algorithm>
#include <cmath>

#include "problems/reduce.hpp"
#include "skerry/core/random.hpp"

namespace skerry {
namespace {

using std::numbers::pi;

// z = x - o, a pack at a time. Every point takes the same instructions in the same order, so its
// value cannot depend on its place in a batch.
class Shifted {
 public:
  Shifted(ConstRow x, ConstRow offset) : x_(x), offset_(offset) {}

  Index dimension() const { return x_.dimension(); }
  Pack operator[](Index j) const { return x_[j] - offset_[j]; }
  // Pack j, starting one coordinate later.
  Pack next(Index j) const { return one_later((*this)[j], (*this)[j + 1]); }

 private:
  ConstRow x_;
  ConstRow offset_;
};

double sphere(Shifted z) {
  return sum(z.dimension(), [z](Index j) { return square(z[j]); });
}

// The product passes the largest double from about 500 variables on. It is held there, so that such
// a point is merely bad rather than failed.
double schwefel222(Shifted z) {
  const auto magnitude = [z](Index j) { return xsimd::abs(z[j]); };
  const double all = product(z.dimension(), magnitude);
  const double held = std::isnan(all) ? 0.0 : std::min(all, std::numeric_limits<double>::max());
  return sum(z.dimension(), magnitude) + held;
}

double schwefel12(Shifted z) {
  double before = 0.0;
  return sum(z.dimension(), [&](Index j) {
    const auto lanes = lanes_of(z[j]);
    Pack running(0.0);
    for (Index k = 0; k < kLanes; ++k) {
      running += xsimd::select(lanes_below(k, 0), Pack(0.0), Pack(lanes[k]));
    }
    const Pack partial_sums = running + before;
    before += lanes_of(running).back();
    return square(partial_sums);
  });
}

double schwefel221(Shifted z) {
  const auto larger = [](auto a, auto b) { return xsimd::max(a, b); };
  const Pack largest = fold(z.dimension(), 0.0, larger, [z](Index j) { return xsimd::abs(z[j]); });
  const double nan_if_any = sum(z.dimension(), [z](Index j) { return z[j] * 0.0; });
  return fold_lanes(largest, larger) + nan_if_any;
}

double rosenbrock(Shifted z) {
  if (z.dimension() == 1) return lanes_of(z[0])[0] * 0.0;  // an empty sum, which keeps a NaN
  return sum(z.dimension() - 1, [z](Index j) {
    return 100.0 * square(z.next(j) - square(z[j])) + square(z[j] - 1.0);
  });
}

double step(Shifted z) {
  return sum(z.dimension(), [z](Index j) { return square(xsimd::floor(z[j] + 0.5)); });
}

double quartic(Shifted z) {
  return sum(z.dimension(),
             [z](Index j) { return (lane_indices(j) + 1.0) * square(square(z[j])); });
}

double schwefel226(Shifted z) {
  return sum(z.dimension(), [z](Index j) {
    return -z[j] * sin_turns(xsimd::sqrt(xsimd::abs(z[j])) * (0.5 / pi));
  });
}

double rastrigin(Shifted z) {
  return sum(z.dimension(), [z](Index j) { return square(z[j]) + 10.0 * (1.0 - cos_turns(z[j])); });
}

template <double (*kFormula)(Shifted), bool kNoisy = false>
class Classic final : public Objective {
 public:
  explicit Classic(Point offset) : offset_(std::move(offset)) {}

  [[gnu::flatten]] void evaluate(const Batch& batch) override {
    const Batch local = batch;
    const ConstRow offset = *offset_;
    for (Index i = 0; i < local.size(); ++i) {
      const double noise = kNoisy ? to_unit(mix(local.stream, local.numbers[i])) : -0.0;
      local.outputs[i] = kFormula({local.points[i], offset}) + noise;
    }
  }

 private:
  Point offset_;
};

// The exponentials are taken for a pack of points at once; their lanes do not affect one another.
class Ackley final : public Objective {
 public:
  explicit Ackley(Point offset) : offset_(std::move(offset)) {}

  [[gnu::flatten]] void evaluate(const Batch& batch) override {
    const auto n = static_cast<double>(batch.points.dimension());
    for (Index first = 0; first < batch.size(); first += kLanes) {
      const Index count = std::min(kLanes, batch.size() - first);
      Pack squares(0.0);
      Pack cosines(0.0);
      for (Index i = 0; i < count; ++i) {
        const Shifted z(batch.points[first + i], *offset_);
        const Pack ripple(sum(z.dimension(), [z](Index j) { return cos_turns(z[j]); }));
        squares = xsimd::select(lanes_below(i, 0), squares, Pack(sphere(z)));
        cosines = xsimd::select(lanes_below(i, 0), cosines, ripple);
      }
      const Pack bowl = 1.0 - xsimd::exp(-0.2 * xsimd::sqrt(squares / n));
      const Pack ripples = 1.0 - xsimd::exp(cosines / n - 1.0);
      const auto values = lanes_of(20.0 * bowl + std::numbers::e * ripples);
      std::copy_n(values.begin(), count, batch.outputs + first);
    }
  }

 private:
  Point offset_;
};

class Griewank final : public Objective {
 public:
  explicit Griewank(Point offset) : offset_(std::move(offset)), turns_((*offset_).dimension()) {
    (*turns_).assign([](Index j) { return (0.5 / pi) / xsimd::sqrt(lane_indices(j) + 1.0); });
  }

  [[gnu::flatten]] void evaluate(const Batch& batch) override {
    const ConstRow turns = *turns_;
    for (Index i = 0; i < batch.size(); ++i) {
      const Shifted z(batch.points[i], *offset_);
      const double ripple =
          product(z.dimension(), [&](Index j) { return cos_turns(z[j] * turns[j]); });
      batch.outputs[i] = 1.0 + sphere(z) / 4000.0 - ripple;
    }
  }

 private:
  Point offset_;
  Point turns_;  // 1 / (2 pi sqrt(i))
};

template <class Function>
std::unique_ptr<Objective> make(Point offset) {
  return std::make_unique<Function>(std::move(offset));
}

}  // namespace

const std::vector<ClassicFunction>& classic_functions() {
  // clang-format off
  static const std::vector<ClassicFunction> functions = {
      {"sphere", "sum of squares", 100, 0, 0, true, false, make<Classic<sphere>>},
      {"schwefel222", "sum and product of magnitudes", 10, 0, 0, true, false, make<Classic<schwefel222>>},
      {"schwefel12", "squared running sums", 100, 0, 0, true, false, make<Classic<schwefel12>>},
      {"schwefel221", "largest magnitude", 100, 0, 0, true, false, make<Classic<schwefel221>>},
      {"rosenbrock", "a curved valley", 30, 1, 0, true, false, make<Classic<rosenbrock>>},
      {"step", "flat terraces", 100, 0, 0, true, false, make<Classic<step>>},
      {"quartic", "fourth powers plus uniform noise", 1.28, 0, 0, true, true, make<Classic<quartic, true>>},
      // Its optimum is off centre already, and it has lower values outside its box.
      {"schwefel226", "deceptive, with its optimum near a corner", 500, 420.968746359982, -418.9828872724337, false, false, make<Classic<schwefel226>>},
      {"rastrigin", "a bowl with a grid of local minima", 5.12, 0, 0, true, false, make<Classic<rastrigin>>},
      {"ackley", "a funnel in a rippled plain", 32, 0, 0, true, false, make<Ackley>},
      {"griewank", "a bowl with coupled ripples", 600, 0, 0, true, false, make<Griewank>},
  };
  // clang-format on
  return functions;
}

Point classic_offset(double half_width, Index dimension, Index instance) {
  Point offset(dimension);
  for (Index i = 0; i < dimension; ++i) {
    // Stored through volatile, so that no build fuses this product into the subtraction.
    const volatile double turns =
        0.6180339887498949 * static_cast<double>(i + 1 + 1000 * (instance - 1));
    (*offset)(i) = 0.8 * half_width * (2.0 * (turns - std::floor(turns)) - 1.0);
  }
  return offset;
}

Problem classic_problem(const ClassicFunction& function, Index dimension, Index instance,
                        bool shift) {
  Problem problem;
  problem.name = function.name;
  problem.instance = instance;
  problem.space = Space::cube(dimension, -function.half_width, function.half_width);
  problem.noisy = function.noisy;
  problem.flushes_subnormals = true;
  problem.shifted = shift && function.shiftable;
  problem.optimum = function.minimum_per_variable * static_cast<double>(dimension);

  const Point offset =
      problem.shifted ? classic_offset(function.half_width, dimension, instance) : Point(dimension);
  for (const double o : (*offset).coordinates()) {
    problem.minimizer.push_back(o + function.minimizer);
  }
  problem.open = [make = function.make, offset] { return make(offset); };
  return problem;
}

}  // namespace skerry
