// The 24 formulas. In each, o is the minimizer, R and Q are the rotations, and L(a) stretches
// coordinate i by a^(i / (2 (D - 1))).
#include "problems/bbob/functions.hpp"

#include <cmath>

#include "problems/reduce.hpp"

namespace skerry::bbob {
namespace {

constexpr double kTurns = 0.5 / std::numbers::pi;  // in a radian

// Finite at zero, where it is always multiplied away.
Pack log_magnitude(Pack v) {
  return xsimd::log(xsimd::max(xsimd::abs(v), Pack(std::numeric_limits<double>::min())));
}

Pack either(Mask condition, double a, double b) {
  return xsimd::select(condition, Pack(a), Pack(b));
}

constexpr auto kLogStage = [](Pack v, Pack, Index) { return log_magnitude(v); };
constexpr auto kGrowStage = [](Pack v, Pack exponent, Index) { return v * xsimd::exp(exponent); };

// T_osz(v) is v times the exponential of this, where h = ln |v|.
constexpr auto kWaveStage = [](Pack v, Pack h, Index) {
  const Mask positive = v > Pack(0.0);
  return 0.049 * (sin_turns(h * either(positive, 10.0 * kTurns, 5.5 * kTurns)) +
                  sin_turns(h * either(positive, 7.9 * kTurns, 3.1 * kTurns)));
};

Block& oscillate(Block& z) { return z.map_in_stages(kLogStage, kWaveStage, kGrowStage); }

// Replaces each value v, which is not negative, by T_osz(v)^power.
void oscillate_values(double power, Block& z) {
  z.map_values([power](Pack v) {
    const Pack h = log_magnitude(v);
    return xsimd::select(v > Pack(0.0), xsimd::exp(power * (h + kWaveStage(v, h, 0))), v);
  });
}

// T_asy
Block& skew(double beta, Block& z) {
  const auto exponent = [beta, &z](Pack v, Pack h, Index j) {
    return beta * z.ramp(j) * xsimd::sqrt(xsimd::max(v, Pack(0.0))) * h;
  };
  return z.map_in_stages(kLogStage, exponent, kGrowStage);
}

// The columns of L(a) Q.
Points stretched_q(const Instance& p, double a) {
  const Point l = p.powers(std::sqrt(a));
  Points q = p.q();
  for (Index k = 0; k < q.size(); ++k) q[k].assign([&](Index j) { return q[k][j] * (*l)[j]; });
  return q;
}

Points times(const Matrix& columns, PointsView x) {
  Points images(x.dimension(), x.size());
  multiply(columns, x, images);
  return images;
}

// R L(a) Q
Matrix twisted(const Instance& p, double a) {
  return Matrix(times(Matrix(p.r()), stretched_q(p, a)));
}

double size(ConstRow z) { return static_cast<double>(z.dimension()); }

// Pack j, starting one coordinate later.
Pack next(ConstRow z, Index j) { return one_later(z[j], z[j + 1]); }

double squares(ConstRow z) {
  return sum(z.dimension(), [z](Index j) { return square(z[j]); });
}

double squares_after_first(ConstRow z) {
  return sum(z.dimension() - 1, [z](Index j) { return square(next(z, j)); });
}

auto weighted_squares(const Point& weights) {
  return [w = *weights](ConstRow z) {
    return sum(z.dimension(), [&](Index j) { return w[j] * square(z[j]); });
  };
}

Pack ripple(Pack z) { return 10.0 * (1.0 - cos_turns(z)); }

constexpr auto kRastrigin = [](ConstRow z) {
  return sum(z.dimension(), [z](Index j) { return square(z[j]) + ripple(z[j]); });
};

Pack valley(ConstRow z, Index j) {
  return 100.0 * square(square(z[j]) - next(z, j)) + square(z[j] - 1.0);
}

constexpr auto kRosenbrock = [](ConstRow z) {
  return sum(z.dimension() - 1, [z](Index j) { return valley(z, j); });
};

Formula sphere(const Instance& p) {
  return [o = p.minimizer()](Block& z) { z.minus(o).value(squares); };
}

Formula ellipsoid(const Instance& p) {
  return [o = p.minimizer(), w = p.powers(1e6)](Block& z) {
    oscillate(z.minus(o)).value(weighted_squares(w));
  };
}

Formula rastrigin(const Instance& p) {
  return [o = p.minimizer(), l = p.powers(std::sqrt(10.0))](Block& z) {
    skew(0.2, oscillate(z.minus(o))).scale(l).value(kRastrigin);
  };
}

Formula bueche_rastrigin(const Instance& p) {
  const auto steepen = [](Pack v, Index j) {
    const Pack half = 0.5 * lane_indices(j);
    return v * either((v > Pack(0.0)) & (half == xsimd::floor(half)), 10.0, 1.0);
  };
  return [steepen, o = p.minimizer(), l = p.powers(std::sqrt(10.0))](Block& z) {
    oscillate(z.minus(o)).scale(l).map(steepen).value(kRastrigin);
  };
}

Formula linear_slope(const Instance& p) {
  return [o = p.minimizer(), a = p.powers(10.0)](Block& z) {
    z.minus(o).value([&](ConstRow d) {
      return sum(d.dimension(), [&](Index j) {
        return xsimd::select(d[j] * (*o)[j] < Pack(0.0), (*a)[j] * xsimd::abs(d[j]), Pack(0.0));
      });
    });
  };
}

Formula attractive_sector(const Instance& p) {
  return [o = p.minimizer(), m = twisted(p, 10.0)](Block& z) {
    z.minus(o).times(m);
    z.map([&](Pack v, Index j) { return v * either(v * (*o)[j] > Pack(0.0), 100.0, 1.0); });
    oscillate_values(0.9, z.value(squares));
  };
}

Formula step_ellipsoid(const Instance& p) {
  const auto terrace = [](Pack v, Index) {
    const Pack steps = either(xsimd::abs(v) > Pack(0.5), 1.0, 10.0);
    return xsimd::floor(v * steps + 0.5) / steps;
  };
  return [terrace, o = p.minimizer(), lq = Matrix(stretched_q(p, 10.0)), r = Matrix(p.r()),
          w = p.powers(100.0)](Block& z) {
    z.minus(o).times(lq).value([](ConstRow v) { return std::abs(v(0)) / 1e4; });
    z.map(terrace).times(r).update(
        [&](ConstRow v, double tilt) { return 0.1 * std::max(tilt, weighted_squares(w)(v)); });
  };
}

Formula rosenbrock(const Instance& p) {
  return [o = p.minimizer(), c = p.rosenbrock_scale()](Block& z) {
    z.minus(o).map([c](Pack d, Index) { return c * d + 1.0; }).value(kRosenbrock);
  };
}

// Any function of c Q x + 1/2.
template <class Value>
Formula rotated_valley(const Instance& p, Value value) {
  return [value, q = Matrix(p.q()), c = p.rosenbrock_scale()](Block& z) {
    z.times(q).map([c](Pack v, Index) { return c * v + 0.5; }).value(value);
  };
}

Formula rotated_rosenbrock(const Instance& p) { return rotated_valley(p, kRosenbrock); }

Formula rotated_ellipsoid(const Instance& p) {
  return [o = p.minimizer(), r = Matrix(p.r()), w = p.powers(1e6)](Block& z) {
    oscillate(z.minus(o).times(r)).value(weighted_squares(w));
  };
}

Formula discus(const Instance& p) {
  return [o = p.minimizer(), r = Matrix(p.r())](Block& z) {
    oscillate(z.minus(o).times(r));
    z.value([](ConstRow v) { return 1e6 * v(0) * v(0) + squares_after_first(v); });
  };
}

Formula bent_cigar(const Instance& p) {
  return [o = p.minimizer(), r = Matrix(p.r())](Block& z) {
    skew(0.5, z.minus(o).times(r)).times(r);
    z.value([](ConstRow v) { return v(0) * v(0) + 1e6 * squares_after_first(v); });
  };
}

Formula sharp_ridge(const Instance& p) {
  return [o = p.minimizer(), m = twisted(p, 10.0)](Block& z) {
    z.minus(o).times(m);
    z.value([](ConstRow v) { return v(0) * v(0) + 100.0 * std::sqrt(squares_after_first(v)); });
  };
}

Formula different_powers(const Instance& p) {
  return [o = p.minimizer(), r = Matrix(p.r())](Block& z) {
    z.minus(o).times(r);
    z.map_in_stages(
        kLogStage, [&z](Pack, Pack h, Index j) { return 2.0 * z.ramp(j) * h; }, kGrowStage);
    z.value([](ConstRow v) { return std::sqrt(squares(v)); });
  };
}

Formula rotated_rastrigin(const Instance& p) {
  return [o = p.minimizer(), r = Matrix(p.r()), m = twisted(p, 10.0)](Block& z) {
    skew(0.2, oscillate(z.minus(o).times(r))).times(m).value(kRastrigin);
  };
}

// The sum over m < 12 of (1 - cos(2 pi 3^m v)) / 2^m. Cubing cos + i sin triples the angle.
Pack weierstrass_waves(Pack v) {
  Pack c = cos_turns(v);
  Pack s = sin_turns(v);
  Pack total = 1.0 - c;
  for (Index m = 1; m < 12; ++m) {
    const Pack cc = c * c;
    const Pack ss = s * s;
    c *= cc - 3.0 * ss;
    s *= 3.0 * cc - ss;
    total += (1.0 - c) * (1.0 / static_cast<double>(1 << m));
  }
  return total;
}

Formula weierstrass(const Instance& p) {
  return [o = p.minimizer(), r = Matrix(p.r()), m = twisted(p, 0.01)](Block& z) {
    oscillate(z.minus(o).times(r)).times(m).value([](ConstRow v) {
      const double mean =
          sum(v.dimension(), [v](Index j) { return weierstrass_waves(v[j]); }) / size(v);
      return 10.0 * mean * mean * mean;
    });
  };
}

template <int kCondition>
Formula schaffer(const Instance& p) {
  return [o = p.minimizer(), r = Matrix(p.r()), lq = Matrix(stretched_q(p, kCondition))](Block& z) {
    skew(0.5, z.minus(o).times(r)).times(lq).transform([](ConstRow v, Row q) {
      q.assign([v](Index j) { return square(v[j]) + square(next(v, j)); });
    });
    z.map_in_stages(
        kLogStage, [](Pack, Pack h, Index) { return xsimd::exp(0.1 * h); },
        [](Pack q, Pack root, Index) {
          return xsimd::sqrt(xsimd::sqrt(q)) * (1.0 + square(sin_turns(50.0 * kTurns * root)));
        });
    z.value([](ConstRow v) {
      const double total = sum(v.dimension() - 1, [v](Index j) { return v[j]; });
      return std::pow(total / (size(v) - 1.0), 2);
    });
  };
}

Formula griewank_rosenbrock(const Instance& p) {
  return rotated_valley(p, [](ConstRow z) {
    return 10.0 / (size(z) - 1.0) * sum(z.dimension() - 1, [z](Index j) {
             const Pack r = valley(z, j);
             return r * (1.0 / 4000.0) + (1.0 - cos_turns(r * kTurns));
           });
  });
}

// 2 sign(o) (x - o)
Block& reflect(const Point& o, Block& z) {
  return z.map([o = *o](Pack x, Index j) { return (x - o[j]) * either(o[j] < Pack(0.0), -2, 2); });
}

Formula schwefel(const Instance& p) {
  return [o = p.minimizer(), l = p.powers(std::sqrt(10.0))](Block& z) {
    reflect(o, z).transform([](ConstRow v, Row w) {
      w(0) = v(0);
      for (Index i = 1; i < v.dimension(); ++i) w(i) = v(i) + 0.25 * v(i - 1);
    });
    z.value([&l](ConstRow w) {
      return 0.01 * sum(w.dimension(), [&, share = 1.0 / size(w)](Index j) {
               const Pack v = 100.0 * ((*l)[j] * w[j] + kSchwefelOptimum);
               const Pack wave = v * sin_turns(xsimd::sqrt(xsimd::abs(v)) * kTurns);
               const Pack excess = xsimd::max(xsimd::abs(v) - 500.0, Pack(0.0));
               return (418.9828872724339 - wave) * share + square(excess);
             });
    });
  };
}

Points transposed(const Points& x) {
  Points result(x.size(), x.dimension());
  for (Index i = 0; i < x.size(); ++i) {
    for (Index k = 0; k < x.dimension(); ++k) result[k](i) = x[i](k);
  }
  return result;
}

// A lane holds a peak. Comparing logarithms leaves one exponential a point instead of one a peak.
Formula gallagher(const Instance& p) {
  Peaks peaks = p.peaks();
  for (double& height : peaks.heights) height = std::log(height / 10.0);
  const Matrix q(p.q());
  return [q, heights = Point(peaks.heights), c = transposed(peaks.weights),
          y = transposed(times(q, peaks.centres))](Block& z) {
    const auto larger = [](auto a, auto b) { return xsimd::max(a, b); };
    z.times(q).value([&](ConstRow v) {
      const Pack highest = fold(c.dimension(), -kInfinity, larger, [&](Index j) {
        Pack distance(0.0);
        for (Index i = 0; i < v.dimension(); ++i) distance += c[i][j] * square(v(i) - y[i][j]);
        return (*heights)[j] - distance * (0.5 / size(v));
      });
      return 10.0 - 10.0 * std::exp(fold_lanes(highest, larger));
    });
    oscillate_values(2.0, z);
  };
}

// The sum over m = 1..32 of the distance from v to the nearest multiple of 2^-m.
Pack katsuura_teeth(Pack v) {
  Pack distance = xsimd::abs(v - xsimd::nearbyint(v));
  Pack total(0.0);
  for (Index m = 1; m <= 32; ++m) {
    distance = xsimd::min(distance, 1.0 / static_cast<double>(Index{1} << m) - distance);
    total += distance;
  }
  return total;
}

Formula katsuura(const Instance& p) {
  const double power = 10.0 / std::pow(p.dimension(), 1.2);
  return [power, o = p.minimizer(), m = twisted(p, 100.0)](Block& z) {
    z.minus(o).times(m).map([](Pack v, Index) { return katsuura_teeth(v); });
    z.value([power](ConstRow k) {
      const double logs = sum(
          k.dimension(), [k](Index j) { return xsimd::log(1.0 + (lane_indices(j) + 1.0) * k[j]); });
      return 10.0 / (size(k) * size(k)) * std::expm1(power * logs);
    });
  };
}

Formula lunacek(const Instance& p) {
  const double a = 1.0 - 1.0 / (2.0 * std::sqrt(p.dimension() + 20) - 8.2);
  const double gap = 2.5 + std::sqrt(5.25 / a);  // between the two funnels
  return [a, gap, o = p.minimizer(), m = twisted(p, 100.0)](Block& z) {
    reflect(o, z).value([a, gap](ConstRow v) {
      const double far = sum(v.dimension(), [&](Index j) { return square(v[j] + gap); });
      return std::min(squares(v), size(v) + a * far);
    });
    z.times(m).update([](ConstRow v, double funnels) {
      return funnels + sum(v.dimension(), [v](Index j) { return ripple(v[j]); });
    });
  };
}

}  // namespace

const Definition& definition(Index function) {
  static constexpr std::array<Definition, 24> kDefinitions = {{
      {sphere, false},
      {ellipsoid, false},
      {rastrigin, false},
      {bueche_rastrigin, false, 100.0},
      {linear_slope, false},
      {attractive_sector},
      {step_ellipsoid, true, 1.0},
      {rosenbrock, false},
      {rotated_rosenbrock},
      {rotated_ellipsoid},
      {discus},
      {bent_cigar},
      {sharp_ridge},
      {different_powers},
      {rotated_rastrigin},
      {weierstrass, true, 10.0, true},
      {schaffer<10>, true, 10.0},
      {schaffer<1000>, true, 10.0},
      {griewank_rosenbrock},
      {schwefel, false},
      {gallagher, true, 1.0},
      {gallagher, true, 1.0},
      {katsuura, true, 1.0},
      {lunacek, true, 1e4},
  }};
  return kDefinitions.at(function - 1);
}

}  // namespace skerry::bbob
