// Projects when a new device's lines would wear out, and when its spares would be gone, if a run's
// writes went on for ever at the rates measured. It follows Start-Gap's rotation exactly;
// docs/wear.md gives the method.
#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

#include "endurance.hpp"
#include "nvm_format.hpp"

// The cell writes of each place in the permuted data, without the leveler's own.
using WritesByPlace = std::unordered_map<uint64_t, uint64_t>;

inline double real(uint64_t count) { return static_cast<double>(count); }

// How the lines of one region wear. Times are in lengths of the run.
class Rotation {
public:
    using Rows = std::vector<std::pair<uint64_t, uint64_t>>;  // a row, and its writes

    Rotation(const NvmFormat& format, uint64_t region, const Rows& rows)
        : n_(format.data_lines / format.regions),
          ring_((format.lines - format.rings() - region - 1) / format.regions + 1),
          rate_(n_),
          below_(2 * n_ + 1) {
        for (const auto& row : rows) total += row.second;
        moves_a_run_ = real(total) / real(format.interval);
        for (const auto& [row, count] : rows) rate_[row] = real(count) / moves_a_run_;
        for (uint64_t i = 0; i < 2 * n_; ++i)
            below_[i + 1] = below_[i] + 1 + real(n_) * rate_[i % n_];
    }

    // When a line has had so many writes. The region's lines are its slots, and then its ring's.
    //
    // Slot s holds row s until move N - s. From then on, every N + 1 moves, it takes a copy of the
    // next lower row and holds that for N moves. The format has written each ring line once.
    double time_to(uint64_t slot, double wear) const {
        if (slot > n_) return (wear - 1) * real(ring_) / moves_a_run_;
        const double first_stay = real(n_ - slot) * rate_[slot % n_];
        if (first_stay >= wear) return wear / rate_[slot] / moves_a_run_;

        const double tours = std::floor((wear - first_stay) / below_[n_]);
        const double left = std::clamp(wear - first_stay - tours * below_[n_], 0.0, below_[n_]);
        // The stay in which the wear runs out is that of row `last`.
        const double level = std::max(below_[slot + n_] - left, 0.0);
        const auto above = std::upper_bound(below_.data(), below_.data() + slot + n_, level);
        const auto last = static_cast<uint64_t>(above - below_.data()) - 1;
        const double stays = tours * real(n_) + real(slot + n_ - 1 - last);
        const double writes = below_[last + 1] - level - 1;
        const double within = rate_[last % n_] > 0 ? std::max(writes, 0.0) / rate_[last % n_] : 0;
        return (real(n_ - slot) + stays * real(n_ + 1) + 1 + within) / moves_a_run_;
    }

    uint64_t total = 0;  // of the writes measured

private:
    uint64_t n_, ring_;
    double moves_a_run_ = 0;
    std::vector<double> rate_;   // a row's writes for each move
    std::vector<double> below_;  // the wear of all lower rows' stays, twice around
};

// Times are in lengths of the run, and infinite where nothing ever fails.
class Lifetime {
public:
    static constexpr double kForever = Endurance::kForever;

    Lifetime(const NvmFormat& format, const WritesByPlace& writes, const Endurance& endurance)
        : format_(format),
          writes_(writes),
          kept_(std::max((format.lines + 99) / 100, format.spares + 1)) {
        for (const auto& [place, count] : writes) {
            if (format.leveled)
                regions_[place % format.regions].emplace_back(place / format.regions, count);
            else
                consider(format.base + place, endurance);
        }
        for (const auto& [region, rows] : regions_) {
            for (uint64_t line = format.base + region; line < format.lines;
                 line += format.regions) {
                consider(line, endurance);
            }
        }
        if (const uint64_t count = (format.lines + 99) / 100; earliest_.size() >= count) {
            one_percent = std::next(earliest_.begin(), static_cast<long>(count) - 1)->time;
        }
        if (earliest_.empty()) return;

        // A spare goes on as the line that it stands for, and has been written once more.
        for (uint64_t spare = 0; spare < format.spares; ++spare) {
            const Failure failed = earliest_.extract(earliest_.begin()).value();
            const double wear = failed.wear + endurance.of(format.base - 1 - spare) - 1;
            earliest_.insert({time_to(failed.line, wear), failed.line, wear});
        }
        worn_out = earliest_.begin()->time;
        evidence = evidence_for(earliest_.begin()->line);
    }

    double first_data = kForever;
    double first_record = kForever;
    double one_percent = kForever;
    double worn_out = kForever;  // a line fails, and no spare is left
    uint64_t evidence = 0;       // the measured writes on which that line's rate rests

private:
    struct Failure {
        double time;
        uint64_t line;
        double wear;

        bool operator<(const Failure& other) const {
            return std::tie(time, line) < std::tie(other.time, other.line);
        }
    };

    void consider(uint64_t line, const Endurance& endurance) {
        const double wear = endurance.of(line), time = time_to(line, wear);
        double& first = format_.is_slot(line) ? first_data : first_record;
        first = std::min(first, time);
        if (earliest_.size() == kept_) {
            if (time >= earliest_.rbegin()->time) return;
            earliest_.erase(std::prev(earliest_.end()));
        }
        earliest_.insert({time, line, wear});
    }

    double time_to(uint64_t line, double wear) {
        if (!format_.leveled) return wear / real(evidence_for(line));
        return rotation_of(line).time_to((line - format_.base) / format_.regions, wear);
    }

    uint64_t evidence_for(uint64_t line) {
        return format_.leveled ? rotation_of(line).total : writes_.at(line - format_.base);
    }

    // Only one is kept, as together they could be as large as the device.
    const Rotation& rotation_of(uint64_t line) {
        const uint64_t region = line % format_.regions;
        if (!rotation_ || region != region_)
            rotation_.emplace(format_, region, regions_.at(region));
        region_ = region;
        return *rotation_;
    }

    const NvmFormat& format_;
    const WritesByPlace& writes_;
    size_t kept_;
    std::map<uint64_t, Rotation::Rows> regions_;
    std::optional<Rotation> rotation_;
    uint64_t region_ = 0;
    std::set<Failure> earliest_;
};
