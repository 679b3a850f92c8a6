#pragma once

#include <array>

namespace skerry {

// The numbers by which `auto` was tuned; those of published methods stay with the methods. D is the
// dimension, and lengths are shares of the box's width. tests/benchmarks/tune.py reads this list,
// so it holds nothing but doubles, one to a line.
struct Tuning {
  // The model's data.
  double neighbours_per_term = 2.0;  // of a full quadratic
  double neighbours_per_slot = 2.5;
  double least_neighbours = 20.0;
  double least_noisy_neighbours = 200.0;
  double most_neighbours = 400.0;
  double opening_per_variable = 1.4;
  double start_spread = 0.1;  // of the opening sample around a user's start

  // Its fit.
  double fit_evaluations = 14.0;  // of the evidence
  double answers_per_fit = 0.8;   // times D
  double fit_tolerance = 0.3;
  double frame_stiffness = 19.0;
  double axis_stiffness = 22.0;
  double frame_relaxation = 0.1;

  // Its priors: medians, and the deviations of their logarithms.
  double length_scale = 0.9;  // in spreads of the data
  double length_spread = 1.2;
  double trend_spread = 12.0;
  double linear_weight = 2.0;
  double linear_spread = 1.0;
  double noise = 0.0003;
  double noise_spread = 10.0;

  // Its trust region and candidates.
  double first_radius = 0.16;  // times the root of D
  double radius_cap = 1.4;     // times the spread of the data
  double radius_shrink = 0.56;
  double least_round = 6.0;       // plus D: the answers that shrink the radius by that much
  double most_noise_share = 0.3;  // of the variance, beyond which the radius grows
  double radius_per_step = 1.6;
  double radius_growth = 2.0;
  double least_batch = 0.5;     // times D
  double batch_growth = 0.015;  // towards that, with each evaluation
  double candidates_per_slot = 10.0;
  double least_candidates = 300.0;
  double narrowest_spread = 0.27;  // of the radius
  double widest_spread = 1.15;
  double chance_on_the_way = 0.25;
  double constraint_margin = 1.0;  // in deviations

  // Its runs.
  double narrow_patience = 1.5;  // where fewer than D points are out at once
  double most_patience = 7.0;
  double patient_shrinks = 20.0;  // that a patient run should have time for
  double stall_shrinkage = 0.01;
  double least_constrained_radius = 0.001;
  double hopeless_gap = 5.0;  // in spreads of the best third
  double chance_of_near_restart = 0.25;

  // Its share of each round is (need D / budget)^exponent, within limits.
  double need_leading = 800.0;
  double need_trailing = 280.0;
  double need_exponent = 1.1;
  double least_model_share = 0.2;
  double most_trailing_share = 0.9;
  double share_if_underfitted = 0.4;  // when a quadratic has more terms than it may have points
  double rounds_alone = 6.0;          // times D: the other tactics get nowhere in fewer

  // The other tactics' shares beside the model, as factors on those below.
  double descent_beside_model = 0.7;
  double hop_beside_model = 0.3;
  double axes_beside_model = 2.0;
  double near_beside_model = 0.4;
  double evolution_beside_model = 0.05;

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
  double widest_opened_round = 4.0;   // in which a step of descent goes before the model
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

  // Long evolution.
  double long_least_dimension = 16.0;
  double long_least_budget = 3000.0;  // times D
  double pilot_budget = 0.12;
  double pilot_share = 0.45;
  double long_share = 0.9;
  double long_generations = 350.0;
};

// Whether a quadratic in so many variables has more terms than the model may have points.
inline bool underfitted(const Tuning& tuning, double dimension) {
  return 0.5 * (dimension + 1.0) * (dimension + 2.0) > tuning.most_neighbours;
}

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
