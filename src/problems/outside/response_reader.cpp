#include "problems/outside/response_reader.hpp"

#include <fstream>

#include "core/responses.hpp"
#include "problems/outside/lines.hpp"
#include "skerry/core/errors.hpp"

namespace skerry::outside {

ResponseReader::ResponseReader(const std::vector<ResponseSource>& responses)
    : responses_(responses) {
  for (const ResponseSource& response : responses) numbers_.emplace_back(response.after);
}

void ResponseReader::take_output(std::string_view piece) {
  for (std::size_t r = 0; r < responses_.size(); ++r) {
    if (responses_[r].marked() && responses_[r].file.empty()) numbers_[r].feed(piece);
  }
}

std::string ResponseReader::read(const std::filesystem::path& folder, std::string_view last_line,
                                 std::span<double> values, std::vector<std::string>& lines) {
  lines.assign(values.size(), {});
  std::string fault = read_answer_line(last_line, values, lines);
  for (Index r = 0; r < std::ssize(values); ++r) {
    if (!responses_[r].marked()) continue;
    const std::string own = read_marked(r, folder, values[r], lines[r]);
    if (fault.empty()) fault = own;
  }
  return fault;
}

// The line gives those that have no place of their own, in order.
std::string ResponseReader::read_answer_line(std::string_view line, std::span<double> values,
                                             std::vector<std::string>& lines) const {
  std::vector<ResponseSource> listed;
  std::ranges::remove_copy_if(responses_, std::back_inserter(listed), &ResponseSource::marked);
  if (listed.empty()) return {};
  Answer answer(listed);
  std::vector<double> numbers(listed.size(), kNaN);
  std::string fault = answer.read(line) ? answer.deliver(numbers) : explain_text(line);
  auto next = numbers.begin();
  for (std::size_t r = 0; r < values.size(); ++r) {
    if (responses_[r].marked()) continue;
    values[r] = *next++;
    lines[r] = line;
  }
  return fault;
}

std::string ResponseReader::read_marked(Index r, const std::filesystem::path& folder, double& value,
                                        std::string& line) {
  const ResponseSource& response = responses_[r];
  const std::string place = response.file.empty() ? "its standard output" : response.file;
  value = kNaN;
  if (!response.file.empty()) {
    std::ifstream file(folder / response.file, std::ios::binary);
    if (!file) return fmt::format("wrote no {}, which should give {}", place, response.name);
    std::string piece(1 << 16, '\0');
    while (file.read(piece.data(), std::ssize(piece)).gcount() > 0) {
      numbers_[r].feed({piece.data(), static_cast<std::size_t>(file.gcount())});
    }
  }
  if (!numbers_[r].seen()) {
    return fmt::format("gave no {}: \"{}\" is not in {}", response.name, response.after, place);
  }
  std::vector<std::string> others;
  for (const ResponseSource& other : responses_) {
    if (other.file == response.file && other.after != response.after) others.push_back(other.after);
  }
  const auto found = numbers_[r].find(others);
  if (!found) {
    return fmt::format("gave no {}: no number follows the last \"{}\" in {}", response.name,
                       response.after, place);
  }
  value = found->value;
  line = found->line;
  return spoils(response, value) ? fmt::format("gave {} for {} in {}", value, response.name, place)
                                 : "";
}

}  // namespace skerry::outside
