#pragma once

#include <array>

namespace skerry {

// The numbers by which `auto` was tuned; those of published methods stay with the methods. D is the
// dimension, and lengths are shares of the box's width. tests/benchmarks/tune.py reads this list,
// so it holds nothing but doubles, one to a line.
struct Tuning {
  // The model's data.
  double neighbours_per_term = 2.0;  // of a full quadratic
  double neighbours_per_slot = 3.0;
  double most_neighbours = 400.0;
  double opening_per_variable = 1.0;
  double start_spread = 0.1;  // of the opening sample around a user's start

  // Its fit.
  double fit_evaluations = 16.0;  // of the evidence, for a whole round's answers
  double frame_stiffness = 18.0;
  double axis_stiffness = 20.0;
  double frame_relaxation = 0.1;
  double radial_weight = -8.0;  // the prior's logarithm of it
  double trend_spread = 1.0;

  // Its trust region and candidates.
  double first_radius = 0.2;  // times the root of D
  double radius_cap = 1.3;    // times the spread of the data
  double radius_shrink = 0.6;
  double radius_per_step = 1.5;
  double least_batch = 0.4;  // times D
  double candidates_per_slot = 10.0;
  double least_candidates = 300.0;
  double narrowest_spread = 0.3;  // of the radius
  double widest_spread = 1.0;
  double chance_on_the_way = 0.3;
  double constraint_margin = 1.0;  // in deviations

  // Its runs.
  double stall_shrinkage = 0.002;
  double hopeless_gap = 10.0;  // in spreads of the best third
  double chance_of_near_restart = 0.3;

  // Its share of each round.
  double model_alone_for = 0.0;  // evaluations, times D
  double model_share_leading = 1.0;
  double model_share_trailing = 0.5;
  double model_share_following = 0.7;

  // The other tactics' shares beside the model, as factors on those below.
  double descent_beside_model = 1.0;
  double hop_beside_model = 1.0;
  double axes_beside_model = 1.0;
  double near_beside_model = 1.0;
  double evolution_beside_model = 1.0;

  // The tactics' shares of a lone island's evaluations, before their merits count.
  double descent_share = 0.7;
  double hop_share = 1.2;
  double axes_share = 0.1;
  double wide_share = 2.0;
  double near_share = 1.5;
  double evolution_share = 0.6;
  double late_start = 20.0;  // of hop and evolution, in steps of a descent

  // Factors on a share.
  double first_place = 5.0;
  double third_place = 0.5;
  double leader_boost = 12.0;
  double most_wins = 8.0;
  double drought_penalty = 10.0;
  double slow_starter_floor = 0.25;  // of the heaviest weight
  double constrained_descent_boost = 4.0;
  double rounded_descent_factor = 0.1;
  double separable_boost = 200.0;

  // Descent and hop.
  double descent_first_step = 0.2;
  double descent_least_patience = 3.0;
  double descent_most_patience = 60.0;
  double descent_iterations = 150.0;  // plus 5 D
  double hop_first_step = 0.02;
  double hop_most_patience = 30.0;
  double chance_of_shake = 0.15;
  double least_shake = 0.02;
  double most_shake = 0.2;
  double chance_of_another_redraw = 0.4;

  // Wide and near.
  double wide_sigma = 0.2;
  double wide_growth = 5.0;
  double least_near_sigma = 0.004;
  double most_near_sigma = 0.08;
  double most_near_growth = 10.0;
  double chance_of_round_start = 0.15;
  double closing_generations = 60.0;
  double generations_per_variable = 8.0;

  // Evolution.
  double evolution_generations = 50.0;  // times D + 2
  double members_per_variable = 18.0;
  double srtde = 0.0;
  double srtde_generations = 400.0;
  double srtde_first = 0.1;
  double srtde_later = 0.7;

  // Spare.
  double x1 = 0.0;
  double x2 = 0.0;
  double x3 = 0.0;
  double x4 = 0.0;
  double x5 = 4.0;
  double x6 = 0.0;
  double x7 = 1.0;
  double x8 = 0.0;
};

struct Shares {
  double descent, hop, axes, wide, near, evolution;
  double descent_delay = 0.0;
  double first_growth = 1.0;  // of the wide population
};

// Islands take these in turn, so that they do not all spend their shares on the same opening.
inline constexpr std::array<Shares, 4> kIslandShares{
    {{1.0, 3.5, 0.01, 0.8, 2.0, 0.1, 0.0, 4.0},
     {0.1, 1.0, 0.01, 3.0, 1.5, 0.1, 20.0, 1.0},
     {0.8, 3.5, 0.3, 2.0, 1.5, 0.6, 0.0, 4.0},
     {0.1, 1.0, 0.01, 10.0, 1.5, 0.1, 20.0, 10.0}}};

}  // namespace skerry
