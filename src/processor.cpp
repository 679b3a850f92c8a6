// A binary built for one node's vector instructions may be started on an older node. This says so
// before any other code of ours runs, where the processor would only report an illegal instruction.
#include <cstdio>
#include <cstdlib>

namespace {

[[maybe_unused]] void require(bool present, const char* feature) {
  if (present) return;
  std::fprintf(stderr,
               "skerry: this program was built with %s instructions, which this processor lacks; "
               "build it on this kind of node, or with a lower -DSKERRY_ARCH such as x86-64-v2\n",
               feature);
  std::_Exit(2);
}

[[gnu::constructor(101)]] void check_processor() {
#ifdef __x86_64__
  __builtin_cpu_init();
#define NEED(feature) require(__builtin_cpu_supports(feature) != 0, feature);
  SKERRY_FEATURES
#endif
}

}  // namespace
