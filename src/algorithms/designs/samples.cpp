// The designs that sample the box: independently, by Sobol's sequence, or as a Latin hypercube.
#include <bit>
#include <boost/random/sobol.hpp>
#include <optional>

#include "algorithms/designs/design.hpp"
#include "skerry/core/errors.hpp"

namespace skerry {
namespace {

class RandomDesign final : public ExperimentalDesign {
  bool write(const Search& /*search*/, Index number, Index /*wanted*/, Row unit) override {
    std::uint64_t state = mix(key_, number);
    for (Index k = 0; k < unit.dimension(); ++k) unit(k) = to_unit(split_mix(state));
    return true;
  }
};

// With Joe and Kuo's directions (2008), and a random digital shift, which keeps its balance.
class SobolDesign final : public ExperimentalDesign {
 public:
  Traits traits(Index dimension) const override {
    constexpr Index kMost = boost::random::default_sobol_table::max_dimension;
    if (dimension > kMost) refuse("sobol takes {} variables, not {}; use lhs", kMost, dimension);
    return ExperimentalDesign::traits(dimension);
  }

  void prepare(const Search& search) override {
    ExperimentalDesign::prepare(search);
    sequence_.emplace(search.dimension());
  }

 private:
  // The library's sequence leaves out the first point, which is all zeros.
  bool write(const Search& /*search*/, Index number, Index /*wanted*/, Row unit) override {
    if (number > 0 && number != upcoming_) sequence_->seed(number - 1);
    if (number > 0) upcoming_ = number + 1;
    std::uint64_t state = key_;
    for (Index k = 0; k < unit.dimension(); ++k) {
      unit(k) = to_unit((number > 0 ? (*sequence_)() : 0) ^ split_mix(state));
    }
    return true;
  }

  std::optional<boost::random::sobol> sequence_;
  Index upcoming_ = 1;
};

// Where i goes in a random order of 0 .. size - 1, by a Feistel network that needs no table.
Index permuted(Index i, Index size, std::uint64_t key) {
  const int half = (static_cast<int>(std::bit_width(static_cast<std::uint64_t>(size))) + 1) / 2;
  const std::uint64_t mask = (std::uint64_t{1} << half) - 1;
  auto place = static_cast<std::uint64_t>(i);
  do {
    std::uint64_t left = place >> half;
    std::uint64_t right = place & mask;
    for (std::uint64_t round = 0; round < 6; ++round) {
      left = std::exchange(right, left ^ (mix(key + round, right) & mask));
    }
    place = left << half | right;
  } while (place >= static_cast<std::uint64_t>(size));
  return static_cast<Index>(place);
}

// One hypercube of the whole budget. Points that are passed over, or a larger budget, begin
// another.
class LatinHypercube final : public ExperimentalDesign {
 public:
  void fields(Archive& archive) override {
    ExperimentalDesign::fields(archive);
    archive("first", first_);
    archive("size", size_);
  }

 private:
  bool write(const Search& /*search*/, Index number, Index wanted, Row unit) override {
    if (number < first_ || number >= first_ + size_) {
      first_ = number;
      size_ = wanted;
    }
    std::uint64_t jitter = mix(key_, ~number);
    for (Index k = 0; k < unit.dimension(); ++k) {
      const Index stratum = permuted(number - first_, size_, mix(mix(key_, first_), k));
      unit(k) =
          (static_cast<double>(stratum) + to_unit(split_mix(jitter))) / static_cast<double>(size_);
    }
    return true;
  }

  Index first_ = 0;
  Index size_ = 0;
};

}  // namespace

std::unique_ptr<Algorithm> make_random() { return std::make_unique<RandomDesign>(); }
std::unique_ptr<Algorithm> make_sobol() { return std::make_unique<SobolDesign>(); }
std::unique_ptr<Algorithm> make_lhs() { return std::make_unique<LatinHypercube>(); }

}  // namespace skerry
