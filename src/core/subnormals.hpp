#pragma once

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

namespace skerry {

// Converged searches are full of numbers below 2e-308: a particle's dying velocity, or the squares
// of points at the origin. x86 processors take a slow path for those, so a search rounds such
// results to zero. It gives the thread its own mode back for the user's code and values.
class Subnormals {
 public:
  // Each holds until the end of the scope.
  [[nodiscard]] static Subnormals flush(bool wanted) { return Subnormals(wanted && !flushing_); }
  [[nodiscard]] static Subnormals restore(bool wanted = true) {
    return Subnormals(wanted && flushing_);
  }

  ~Subnormals() {
    if (switched_) toggle();
  }
  Subnormals(const Subnormals&) = delete;
  Subnormals& operator=(const Subnormals&) = delete;

 private:
  static constexpr unsigned kFlushToZero = 1U << 15;

  explicit Subnormals(bool switching) : switched_(switching) {
    if (switched_) toggle();
  }

  static void toggle() {
    flushing_ = !flushing_;
    if (flushing_) own_mode_ = mode();  // afresh, since an objective may have changed it
    set_mode(flushing_ ? own_mode_ | kFlushToZero : own_mode_);
  }

#ifdef __SSE2__
  static unsigned mode() { return _mm_getcsr(); }
  static void set_mode(unsigned bits) { _mm_setcsr(bits); }
#else
  static unsigned mode() { return 0; }
  static void set_mode(unsigned /*bits*/) {}
#endif

  static inline constinit thread_local bool flushing_ = false;
  static inline constinit thread_local unsigned own_mode_ = 0;
  bool switched_;
};

}  // namespace skerry
