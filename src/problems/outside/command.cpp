#include <algorithm>
#include <cstring>
#include <fstream>
#include <sstream>

#include "core/text.hpp"
#include "problems/outside/command_line.hpp"
#include "problems/outside/input_template.hpp"
#include "problems/outside/kept_folders.hpp"
#include "problems/outside/lines.hpp"
#include "problems/outside/program.hpp"
#include "problems/outside/response_reader.hpp"
#include "skerry/core/errors.hpp"

namespace skerry {
namespace {

using namespace outside;

namespace fs = std::filesystem;

struct InputFile {
  fs::path name;
  InputTemplate contents;
};

// The commonest slip in a script: a relative path to something that lies beside it.
std::string advise_on_paths(const Outcome& failure, const fs::path& folder) {
  constexpr int kCommandNotFound = 127;
  std::string text = failure.message;
  std::ranges::replace_if(
      text, [](char c) { return std::strchr(" \t'\"`:,;()", c) != nullptr; }, '\n');
  for (const std::string& word : split(text, '\n')) {
    const bool like_a_path =
        word.find_first_of("./") != std::string::npos || failure.exit_code == kCommandNotFound;
    if (!like_a_path || parse_number(word) || !present(word) || present(folder / word)) continue;
    return fmt::format(
        "\n{} is where you started, but the program runs in a folder of its own: write "
        "$SKERRY_START_DIR/{}",
        word, fs::path(word).lexically_normal().string());
  }
  return {};
}

class Command final : public Program {
 public:
  Command(Launch launch, std::vector<InputFile> files, const ProgramOptions& options, Keeping keep)
      : Program(options, ProcessGuard::Scratch::kFolder),
        launch_(std::move(launch)),
        files_(std::move(files)),
        keep_(std::move(keep)),
        kept_(keep_.folder) {}

  void evaluate(const Batch& batch) override {
    for (Index i = 0; i < batch.size(); ++i) evaluate_alone(batch, i);
  }

 private:
  Outcome attempt(const Batch& one) override {
    const std::span point = one.points[0].coordinates();
    const std::span outputs = outputs_of(one, 0);
    const bool keeps_all = !keep_.folder.empty() && !keep_.score;
    enter(keeps_all ? fs::path(keep_.folder) / std::to_string(one.numbers[0])
                    : guard_.scratch() / std::to_string(++folders_));
    const fs::path& folder = launch_.folder;
    for (const InputFile& file : files_) write(file.name, file.contents.fill(point));
    Outcome outcome = run(point, outputs);
    const bool worked = outcome.status == Outcome::Status::kOk;
    if (outcome.status == Outcome::Status::kFailed) {
      outcome.message += advise_on_paths(outcome, folder);
    }

    const Score score = keep_.score && worked ? keep_.score(outputs) : Score{};
    if (keeps_all || (keep_.score && kept_.wants(score, outcome))) {
      if (trim(printed_) != last_line(printed_)) write("skerry-output.txt", printed_);
      if (keeps_all) return outcome;
      if (!worked) write("skerry-failure.txt", outcome.message + '\n');
      kept_.take(folder, point, score, outcome);
    }
    std::error_code ignored;  // what cannot be removed now goes with the whole scratch folder
    left_empty_ = worked && fs::is_empty(folder, ignored);
    if (!left_empty_) fs::remove_all(folder, ignored);
    return outcome;
  }

  // Renaming a folder that was left empty costs a fraction of removing it and making another.
  void enter(const fs::path& folder) {
    if (std::exchange(left_empty_, false)) {
      fs::rename(launch_.folder, folder);
    } else if (!fs::create_directories(folder)) {
      fs::remove_all(folder);  // of an earlier attempt at this point
      fs::create_directory(folder);
    }
    launch_.folder = folder;
  }

  void write(const fs::path& name, const std::string& text) const {
    const fs::path path = launch_.folder / name;
    if (name.has_parent_path()) fs::create_directories(path.parent_path());
    // "e" keeps the file from a child that another thread starts meanwhile.
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream(std::fopen(path.c_str(), "we"),
                                                                 std::fclose);
    if (!stream || std::fwrite(text.data(), 1, text.size(), stream.get()) != text.size() ||
        std::fflush(stream.get()) != 0) {
      fail("cannot write {}: {}", path.string(), std::strerror(errno));
    }
  }

  Outcome run(std::span<const double> point, std::span<double> outputs) {
    std::string line;
    append_point(line, point);
    Child child(guard_, launch_, open_pipe());
    ResponseReader responses(options().responses);
    child.on_output = [&responses](std::string_view piece) { responses.take_output(piece); };
    child.send(line);
    child.end_input();
    const std::size_t kept = longest_line(outputs.size());
    const bool in_time = child.await_exit(now() + options().timeout, kept);
    const Ending ending = child.finish(kept);

    printed_ = std::move(child.output());
    if (!in_time) return timed_out(child.errors(), ending.code, printed_);
    if (ending.code != 0) {
      return outcome_of(ending.describe(), child.errors(), ending.code, printed_);
    }

    const std::string_view last = last_line(printed_);
    std::vector<std::string> lines;
    const bool named = !options().responses.empty();
    const std::string fault = named ? responses.read(launch_.folder, last, outputs, lines)
                              : answer_.read(last) ? answer_.deliver(outputs)
                                                   : explain_text(last);
    const bool only_answer = !named && trim(printed_) == last;
    Outcome outcome =
        outcome_of(fault, child.errors(), 0, only_answer ? std::string_view() : printed_);
    outcome.lines = std::move(lines);
    return outcome;
  }

  Launch launch_;
  std::vector<InputFile> files_;
  Keeping keep_;
  KeptFolders kept_;
  Answer answer_;
  std::string printed_;  // the end of the latest standard output
  Index folders_ = 0;
  bool left_empty_ = false;
};

InputFile load(const TemplateFile& file, const Space& space) {
  const fs::path name = fs::path(file.name).lexically_normal();
  if (name.is_absolute() || !name.has_filename() || name == "." || *name.begin() == "..") {
    refuse("a template must be written inside the evaluation's folder, not to \"{}\"", file.name);
  }
  std::ifstream stream(file.source, std::ios::binary);
  if (!stream) refuse("cannot read the template {}: {}", file.source, std::strerror(errno));
  if (fs::is_directory(file.source)) refuse("the template {} is a folder", file.source);
  std::ostringstream text;
  text << stream.rdbuf();
  return {name, InputTemplate(text.view(), file.source, space)};
}

}  // namespace

Opener command_opener(const std::string& command, const Space& space,
                      const std::vector<TemplateFile>& templates, const ProgramOptions& options,
                      const Keeping& keep) {
  std::vector<InputFile> files;
  std::vector<std::string> names;
  names.reserve(templates.size());
  for (const TemplateFile& file : templates) {
    names.push_back(files.emplace_back(load(file, space)).name);
  }
  Launch launch = prepare_launch(split_words(command));
  make_paths_absolute(launch.words, names);
  ScratchFolder::remove_abandoned();
  return [=] { return std::make_unique<Command>(launch, files, options, keep); };
}

}  // namespace skerry
