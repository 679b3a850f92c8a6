#include "problems/tuning.hpp"

namespace skerry {
namespace {

class Tuning final : public Objective {
 public:
  explicit Tuning(std::unique_ptr<Learner> learner) : learner_(std::move(learner)) {}

  void evaluate(const Batch& batch) override {
    for (Index i = 0; i < batch.size(); ++i) {
      batch.outputs[i * batch.width] = learner_->fitness(batch.points[i].coordinates());
    }
  }

 private:
  std::unique_ptr<Learner> learner_;
};

}  // namespace

Problem tuning_problem(std::string name, std::function<std::unique_ptr<Learner>()> make) {
  const Genome genome = make()->genome();
  std::vector<Variable> variables(genome.size());
  for (Index i = 0; i < genome.size(); ++i) {
    variables[i].lower = genome.lower[i];
    variables[i].upper = genome.upper[i];
  }
  Problem problem;
  problem.name = std::move(name);
  problem.kind = Problem::Kind::kLibrary;
  problem.space = Space(std::move(variables));
  problem.starts = Points(genome.size(), 0);
  problem.starts.push_back(genome.untuned);
  problem.open = [make = std::move(make)] { return std::make_unique<Tuning>(make()); };
  return problem;
}

}  // namespace skerry
