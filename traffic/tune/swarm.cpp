#include "traffic/tune/swarm.hpp"

#include <algorithm>

namespace cubenoc {
namespace {

/// Well below the usual 0.73 and 1.5: a budget lasts for some dozens of moves, in far more
/// dimensions than there are particles, so the swarm must close in quickly.
constexpr double kInertia = 0.2;
constexpr double kAttraction = 1;
/// Coordinates nudged in each move.
constexpr double kNudgesPerMove = 2;
/// The largest share of the coordinates in which a particle starts away from its seed.
constexpr double kSeedSpread = 0.1;

struct Particle {
    Position position;
    Position velocity;
    Position best_position;
    Score best;
};

/// Good delays may be short or long, so each draw first picks its scale.
Position random_position(const SearchStage& stage, Random& random) {
    const double reach = stage.reach_cycles * random.unit();
    Position position(stage.encoding.dimensions());
    for (double& coordinate : position) {
        coordinate = reach * random.unit();
    }
    return position;
}

/// Moves `share` of the coordinates by up to a nudge either way.
void nudge(const SearchStage& stage, double share, Position& position, Random& random) {
    for (double& coordinate : position) {
        if (random.unit() < share) {
            coordinate = std::max(0.0, coordinate + stage.nudge_cycles * (2 * random.unit() - 1));
        }
    }
}

class Swarm {
public:
    Swarm(const SearchStage& stage, const std::vector<Delays>& seeds, Random& random)
        : stage_(stage), random_(random), particles_(stage.particles) {
        for (std::size_t number = 0; number < particles_.size(); ++number) {
            Particle& particle = particles_[number];
            if (seeds.empty()) {
                particle.position = random_position(stage, random);
            } else if (number < seeds.size()) {
                particle.position = stage.encoding.encode(seeds[number]);
            } else {
                particle.position = particles_.front().position;
                nudge(stage, kSeedSpread * random.unit(), particle.position, random);
            }
            particle.velocity.resize(particle.position.size());
            particle.best_position = particle.position;
        }
    }

    /// Scores the first `count` particles. A run ends as soon as it cannot match its particle's
    /// best.
    void evaluate(Evaluator& evaluator, std::size_t count) {
        const std::vector<Score> scores =
            evaluator.score(stage_.name, count, [&](std::size_t number) {
                const Particle& particle = particles_[number];
                return Evaluator::Candidate{stage_.encoding.decode(particle.position),
                                            particle.best.cycles};
            });
        for (std::size_t number = 0; number < count; ++number) {
            Particle& particle = particles_[number];
            if (scores[number] < particle.best) {
                particle.best = scores[number];
                particle.best_position = particle.position;
            }
        }
    }

    const Position& leader() const {
        return std::ranges::min_element(particles_, {}, &Particle::best)->best_position;
    }

    void move() {
        const Position& goal = leader();
        for (Particle& particle : particles_) {
            for (std::size_t at = 0; at < goal.size(); ++at) {
                double& coordinate = particle.position[at];
                const double own = random_.unit() * (particle.best_position[at] - coordinate);
                const double social = random_.unit() * (goal[at] - coordinate);
                double& velocity = particle.velocity[at];
                velocity = kInertia * velocity + kAttraction * (own + social);
                coordinate =
                    std::clamp(coordinate + velocity, 0.0, std::max(stage_.reach_cycles, goal[at]));
            }
            // Delays are whole cycles, so a settled swarm would only repeat its best without this.
            nudge(stage_, kNudgesPerMove / static_cast<double>(goal.size()), particle.position,
                  random_);
        }
    }

private:
    const SearchStage& stage_;
    Random& random_;
    std::vector<Particle> particles_;
};

}  // namespace

Delays search_by_swarm(const SearchStage& stage, const std::vector<Delays>& seeds,
                       Evaluator& evaluator, Random& random) {
    Swarm swarm(stage, seeds, random);
    for (std::uint32_t left = stage.evaluations; left > 0 && !evaluator.done();) {
        const std::uint32_t count = std::min(left, stage.particles);
        swarm.evaluate(evaluator, count);
        swarm.move();
        left -= count;
    }
    return stage.encoding.decode(swarm.leader());
}

void search_at_random(const SearchStage& stage, Evaluator& evaluator, Random& random) {
    for (std::uint32_t left = stage.evaluations; left > 0 && !evaluator.done();) {
        std::vector<Position> positions(std::min(left, stage.particles));
        std::ranges::generate(positions, [&] { return random_position(stage, random); });
        const Cycle limit = evaluator.tuning().tuned_cycles;
        evaluator.score(stage.name, positions.size(), [&](std::size_t number) {
            return Evaluator::Candidate{stage.encoding.decode(positions[number]), limit};
        });
        left -= positions.size();
    }
}

}  // namespace cubenoc
