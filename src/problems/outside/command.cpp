#include <algorithm>
#include <atomic>
#include <cstring>
#include <fstream>
#include <sstream>

#include "core/text.hpp"
#include "problems/outside/command_line.hpp"
#include "problems/outside/input_template.hpp"
#include "problems/outside/lines.hpp"
#include "problems/outside/program.hpp"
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
  Command(Launch launch, std::vector<InputFile> files, ProgramLimits limits, fs::path keep,
          std::shared_ptr<std::atomic<Index>> folders)
      : Program(limits, ProcessGuard::Scratch::kFolder),
        launch_(std::move(launch)),
        files_(std::move(files)),
        keep_(std::move(keep)),
        folders_(std::move(folders)) {}

  void evaluate(const Batch& batch) override {
    for (Index i = 0; i < batch.size(); ++i) evaluate_alone(batch, i);
  }

 private:
  Outcome attempt(std::span<const double> point, std::span<double> outputs) override {
    const fs::path folder =
        (keep_.empty() ? guard_.scratch() : keep_) / std::to_string(++*folders_);
    // Renaming a folder that was left empty costs a fraction of removing it and making another.
    if (std::exchange(left_empty_, false)) {
      fs::rename(launch_.folder, folder);
    } else {
      if (!keep_.empty()) fs::create_directories(keep_);
      fs::create_directory(folder);
    }
    launch_.folder = folder;
    for (const InputFile& file : files_) write(file, point);
    Outcome outcome = run(point, outputs);
    if (outcome.status == Outcome::Status::kFailed) {
      outcome.message += advise_on_paths(outcome, folder);
    }
    if (!keep_.empty()) return outcome;
    std::error_code ignored;  // what cannot be removed now goes with the whole scratch folder
    left_empty_ = outcome.status == Outcome::Status::kOk && fs::is_empty(folder, ignored);
    if (!left_empty_) fs::remove_all(folder, ignored);
    return outcome;
  }

  void write(const InputFile& file, std::span<const double> point) const {
    const fs::path path = launch_.folder / file.name;
    if (file.name.has_parent_path()) fs::create_directories(path.parent_path());
    // "e" keeps the file from a child that another thread starts meanwhile.
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream(std::fopen(path.c_str(), "we"),
                                                                 std::fclose);
    const std::string text = file.contents.fill(point);
    if (!stream || std::fwrite(text.data(), 1, text.size(), stream.get()) != text.size() ||
        std::fflush(stream.get()) != 0) {
      fail("cannot write {}: {}", path.string(), std::strerror(errno));
    }
  }

  Outcome run(std::span<const double> point, std::span<double> outputs) {
    std::string line;
    append_point(line, point);
    Child child(guard_, launch_, open_pipe());
    child.send(line);
    child.end_input();
    const std::size_t kept = longest_line(outputs.size());
    const bool in_time = child.await_exit(now() + limits().timeout, kept);
    const Ending ending = child.finish(kept);

    if (!in_time) return timed_out(child.errors(), ending.code);
    if (ending.code != 0) return outcome_of(ending.describe(), child.errors(), ending.code);
    const std::string_view last = last_line(child.output());
    return outcome_of(answer_.read(last) ? answer_.deliver(outputs) : explain_text(last),
                      child.errors());
  }

  Launch launch_;
  std::vector<InputFile> files_;
  fs::path keep_;
  Answer answer_;
  std::shared_ptr<std::atomic<Index>> folders_;  // counted over all threads, which share keep_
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
                      const std::vector<TemplateFile>& templates, ProgramLimits limits,
                      const std::string& keep) {
  if (present(keep) && !(fs::is_directory(keep) && fs::is_empty(keep))) {
    refuse("{} exists already; {} needs a new or empty folder", keep, option_name("keep"));
  }
  std::vector<InputFile> files;
  std::vector<std::string> names;
  names.reserve(templates.size());
  for (const TemplateFile& file : templates) {
    names.push_back(files.emplace_back(load(file, space)).name);
  }
  Launch launch = prepare_launch(split_words(command));
  make_paths_absolute(launch.words, names);
  ScratchFolder::remove_abandoned();
  const auto folders = std::make_shared<std::atomic<Index>>(0);
  return [=] { return std::make_unique<Command>(launch, files, limits, keep, folders); };
}

}  // namespace skerry
