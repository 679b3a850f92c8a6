#pragma once

#include <array>
#include <cstdint>

#include "skerry/core/points.hpp"

namespace skerry {

// SplitMix64 (Steele, Lea and Flood 2014): advances the state and returns its next output.
std::uint64_t split_mix(std::uint64_t& state);

// One well-mixed word from two, for naming streams.
std::uint64_t mix(std::uint64_t a, std::uint64_t b);

// The top 52 bits as a number in [0, 1).
constexpr double to_unit(std::uint64_t word) {
  return static_cast<double>(static_cast<std::int64_t>(word >> 12)) * 0x1p-52;
}

// Eight xoshiro256++ generators (Blackman and Vigna 2021) side by side, with our own distributions.
class Random {
 public:
  // Word w of lane l is state[w][l].
  using State = std::array<std::array<std::uint64_t, kLine>, 4>;

  explicit Random(std::uint64_t seed, std::uint64_t stream = 0);
  explicit Random(const State& state) : state_(state) {}

  // A stream whose every uniform draw is u, for checking a step against a calculation by hand.
  static Random constant(double u);

  std::uint64_t word() {
    if (next_ == kBuffered) refill();
    return words_[next_++];
  }

  double uniform() { return to_unit(word()); }
  bool coin() { return (word() >> 63) != 0; }
  double normal();
  double cauchy();

  // Uniform in 0 .. n - 1.
  Index below(Index n) { return static_cast<Index>((static_cast<__uint128_t>(word()) * n) >> 64); }

  // Uniform in 0 .. n - 1, leaving out `other`.
  Index below_except(Index n, Index other) {
    const Index k = below(n - 1);
    return k + static_cast<Index>(k >= other);
  }

  // Uniform in [0, 1), the padding included. The second form fills the first `count` points.
  void fill_uniform(Row x) { fill_uniform(x.data(), ceil_div(x.dimension(), kLine)); }
  void fill_uniform(Points& x, Index count) { fill_uniform(x.data(), count * x.stride() / kLine); }

  // As fill_uniform, in multiples of 2^-32 and twice as fast: ample for step lengths and coins.
  void fill_coarse(Row x);

  // Standard normal, with zero padding.
  void fill_normal(Row x) { fill_normal(x.data(), x.dimension(), 1); }
  void fill_normal(Points& x, Index count) { fill_normal(x.data(), x.dimension(), count); }

  void fields(Archive& archive);

 private:
  static constexpr Index kBuffered = 128;
  static constexpr Index kNormals = 32;

  template <class Consume>
  void generate(Index lines, Consume consume);
  void refill();
  void fill_uniform(double* out, Index lines);
  void fill_normal(double* out, Index dimension, Index count);

  alignas(64) State state_{};
  alignas(64) std::array<std::uint64_t, kBuffered> words_{};
  alignas(64) std::array<double, kNormals> normals_{};
  Index next_ = kBuffered;
  Index next_normal_ = kNormals;
  std::uint64_t flip_ = 0;  // xor-ed into every word; with a zero state it is the whole output
};

}  // namespace skerry
