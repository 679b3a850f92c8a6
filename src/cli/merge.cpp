#include "study/merge.hpp"
#include "cli/command.hpp"
#include "cli/format.hpp"
#include "cli/json.hpp"
#include "skerry/core/errors.hpp"

namespace skerry {
namespace {

void merge(Call& call) {
  const auto output = call.flags.text("output");
  if (!output) refuse("--output is missing; it names the joined file");
  const std::string gaps = merge_shards({call.arguments.begin(), call.arguments.end()},
                                        {.path = output,
                                         .overwrite = call.flags.flag("overwrite"),
                                         .accept_edits = call.flags.flag("accept-edits")},
                                        call.flags.flag("partial"));
  if (!gaps.empty()) {
    call.terminal.note(fmt::format("{}; skerry run --resume --output {} fills the gaps", gaps,
                                   shell_word(*output)));
  }
  if (call.flags.flag("json")) {
    call.terminal.print(
        to_text(
            {{"output", *output}, {"shards", call.arguments.size()}, {"complete", gaps.empty()}}) +
        '\n');
  } else {
    call.terminal.print(fmt::format(
        "joined {} in {}\n", counted(std::ssize(call.arguments), "shard"), printable(*output)));
  }
}

}  // namespace

Command merge_command() {
  using enum Option::Type;
  using enum Option::Count;
  static const Options options = {
      {"output", kText, kOne, "FILE.h5", "the joined file"},
      {"overwrite", kFlag, kOne, "", "replace it if it exists"},
      {"partial", kFlag, kOne, "", "join the shards even if some are missing or unfinished"},
      {"accept-edits", kFlag, kOne, "", "join them though the objective was edited between them"},
      console_options()[0]};
  return {"merge",
          "join the shards of a study",
          "SHARD.h5...",
          1,
          kUnlimited,
          options,
          "  skerry merge shard-*.h5 --output study.h5",
          merge};
}

}  // namespace skerry
