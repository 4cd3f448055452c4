// `explore CYCLES < FILE.aig` visits every state that a circuit can reach in so many cycles, and
// fails if one of them raises its output. That goes much deeper than a SAT solver where a circuit
// is large but its inputs have few choices.
//
// 256 states are stepped at once, with inputs that start as X. An input is given both of its values
// only while the next state has an X. States are told apart by 128 bits of a random hash.
#include <array>
#include <cstdint>
#include <deque>
#include <iostream>
#include <optional>
#include <random>
#include <string>
#include <unordered_set>
#include <vector>

namespace {

constexpr size_t kWords = 4, kLanes = 64 * kWords;

using Lanes = uint64_t __attribute__((vector_size(8 * kWords)));
using Hash = __uint128_t;

// Binary AIGER with one output, and latches that start at 0. A literal is twice a node, and one
// more for its inverse. The nodes are 0, the inputs, the latches and the gates.
struct Circuit {
    explicit Circuit(std::istream& file) {
        std::string magic;
        size_t latches = 0, outputs = 0, ands = 0;
        file >> magic >> nodes >> inputs >> latches >> outputs >> ands;
        next.resize(latches);
        for (uint32_t& literal : next) file >> literal;
        (file >> bad).ignore();
        const auto number = [&file] {
            uint32_t value = 0;
            for (int shift = 0, byte = 0x80; byte > 0x7f && shift < 32; shift += 7) {
                value |= static_cast<uint32_t>((byte = file.get()) & 0x7f) << shift;
            }
            return value;
        };
        for (size_t node = 1 + inputs + latches; node <= nodes; ++node) {
            const auto first = static_cast<uint32_t>(2 * node - number());
            gates.push_back({first, first - number()});
        }
        if (!file || outputs != 1 || inputs > 8) throw std::runtime_error("no such circuit");
    }

    size_t nodes = 0, inputs = 0;
    std::vector<uint32_t> next;
    std::vector<std::array<uint32_t, 2>> gates;
    uint32_t bad = 0;
};

struct State {
    std::vector<uint32_t> ones;  // the latches that are 1
    std::vector<uint8_t> way;    // the inputs of each cycle so far
};

struct Step {
    const State* from;
    size_t known;  // so many of the inputs are not X
    uint8_t inputs;
};

class Explorer {
public:
    explicit Explorer(const Circuit& circuit) : circuit_(circuit), sure_(2 * circuit.nodes + 2) {
        std::mt19937_64 random;
        for (size_t n = 0; n < circuit.next.size(); ++n) {
            const Hash high = random();
            keys_.push_back(high << 64 | random());
        }
    }

    // The states that one more cycle leads to.
    std::deque<State> after(const std::deque<State>& states) {
        std::deque<State> found;
        seen_.clear();
        for (const State& state : states) waiting_.push_back({&state, 0, 0});
        while (!waiting_.empty() && !failure) {
            const auto end =
                waiting_.begin() + static_cast<long>(std::min(kLanes, waiting_.size()));
            const std::vector<Step> steps(waiting_.begin(), end);
            waiting_.erase(waiting_.begin(), end);
            evaluate(steps);
            collect(steps, found);
        }
        return found;
    }

    std::optional<State> failure;

private:
    static bool has(const Lanes& lanes, size_t lane) { return lanes[lane / 64] >> lane % 64 & 1; }
    static void flip(Lanes& lanes, size_t lane) { lanes[lane / 64] ^= uint64_t{1} << lane % 64; }

    void evaluate(const std::vector<Step>& steps) {
        const size_t latches = 1 + circuit_.inputs, gates = latches + circuit_.next.size();
        for (size_t node = 0; node < gates; ++node) {
            sure_[2 * node] = Lanes{};
            sure_[2 * node + 1] = node == 0 || node >= latches ? ~Lanes{} : Lanes{};
        }
        for (size_t lane = 0; lane < steps.size(); ++lane) {
            for (size_t n = 0; n < steps[lane].known; ++n) {
                flip(sure_[2 * (1 + n) + (~steps[lane].inputs >> n & 1)], lane);
            }
            for (const uint32_t latch : steps[lane].from->ones) {
                flip(sure_[2 * (latches + latch)], lane);
                flip(sure_[2 * (latches + latch) + 1], lane);
            }
        }
        Lanes* output = &sure_[2 * gates];
        for (const auto& [a, b] : circuit_.gates) {
            *output++ = sure_[a] & sure_[b];
            *output++ = sure_[a ^ 1] | sure_[b ^ 1];
        }
    }

    void collect(const std::vector<Step>& steps, std::deque<State>& found) {
        std::array<State, kLanes> next;
        std::array<Hash, kLanes> hashes{};
        Lanes known = sure_[circuit_.bad] | sure_[circuit_.bad ^ 1];
        for (size_t n = 0; n < circuit_.next.size(); ++n) {
            const uint32_t literal = circuit_.next[n];
            known &= sure_[literal] | sure_[literal ^ 1];
            for (size_t word = 0; word < kWords; ++word) {
                for (uint64_t ones = sure_[literal][word]; ones != 0; ones &= ones - 1) {
                    const size_t lane = 64 * word + static_cast<size_t>(__builtin_ctzll(ones));
                    next[lane].ones.push_back(static_cast<uint32_t>(n));
                    hashes[lane] ^= keys_[n];
                }
            }
        }
        for (size_t lane = 0; lane < steps.size(); ++lane) {
            const auto [from, given, inputs] = steps[lane];
            if (!has(known, lane)) {
                waiting_.push_back({from, given + 1, inputs});
                waiting_.push_back({from, given + 1, static_cast<uint8_t>(inputs | 1 << given)});
                continue;
            }
            (next[lane].way = from->way).push_back(inputs);
            if (has(sure_[circuit_.bad], lane)) failure = next[lane];
            if (seen_.insert(hashes[lane]).second) found.push_back(next[lane]);
        }
    }

    struct LowBits {
        size_t operator()(Hash hash) const { return static_cast<size_t>(hash); }
    };

    const Circuit& circuit_;
    std::vector<Lanes> sure_;  // for each literal, the lanes in which it is 1, and not X
    std::vector<Hash> keys_;
    std::deque<Step> waiting_;
    std::unordered_set<Hash, LowBits> seen_;
};

}  // namespace

int main(int, char** argv) {
    const Circuit circuit(std::cin);
    Explorer explorer(circuit);
    std::deque<State> states(1);
    for (int cycle = 1; cycle <= std::stoi(argv[1]); ++cycle) {
        states = explorer.after(states);
        std::cout << "cycle " << cycle << ": " << states.size() << " states" << std::endl;
        if (explorer.failure) {
            std::cout << "The output rises under these inputs, a byte for each cycle:" << std::hex;
            for (const unsigned inputs : explorer.failure->way) std::cout << ' ' << inputs;
            std::cout << "\nFAIL\n";
            return 0;
        }
    }
    std::cout << "PASS\n";
}
