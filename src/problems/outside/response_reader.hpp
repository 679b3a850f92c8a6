#pragma once

#include <filesystem>

#include "problems/outside.hpp"
#include "problems/outside/marked_number.hpp"

namespace skerry::outside {

// Reads one evaluation's responses from a command's standard output and files.
class ResponseReader {
 public:
  // The responses must outlive it.
  explicit ResponseReader(const std::vector<ResponseSource>& responses);

  void take_output(std::string_view piece);
  // Once the command has ended. Returns what is wrong, to complete "the program ...", or nothing.
  // `lines` gets the line that each value came from.
  std::string read(const std::filesystem::path& folder, std::string_view last_line,
                   std::span<double> values, std::vector<std::string>& lines);

 private:
  std::string read_answer_line(std::string_view line, std::span<double> values,
                               std::vector<std::string>& lines) const;
  std::string read_marked(Index r, const std::filesystem::path& folder, double& value,
                          std::string& line);

  const std::vector<ResponseSource>& responses_;
  std::vector<MarkedNumber> numbers_;
};

}  // namespace skerry::outside
