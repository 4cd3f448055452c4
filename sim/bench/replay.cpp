#include "replay.hpp"

#include <sys/resource.h>

#include <chrono>
#include <deque>
#include <memory>

#include "core.hpp"
#include "lifetime.hpp"
#include "player.hpp"
#include "report.hpp"
#include "system.hpp"
#include "timeline.hpp"

namespace {

constexpr uint64_t kProgressInterval = 1 << 15;
constexpr uint64_t kWearMapCells = 512;

class Replay {
public:
    explicit Replay(const Options& options)
        : system_(options),
          core_mhz_(options.number("core.mhz")),
          controller_mhz_(options.number("controller.mhz")),
          warmup_(options.number("warmup")),
          cycles_(options.number("cycles", kNever)),
          pages_(options.number("pages")),
          endurance_(options.real("endurance", Lifetime::kForever)),
          until_worn_(options.has("until_worn")) {
        const bool repeat = options.has("cycles") || options.has("instructions");
        for (size_t i = 0; i < options.number("cores"); ++i) {
            const std::string n = std::to_string(i);
            if (!options.has("trace." + n)) continue;
            const auto access = static_cast<unsigned>(options.number("access." + n));
            Spool trace(options.text("trace." + n), options.text("placement." + n),
                        system_.lines_per_page(),
                        options.has("persistent." + n) ? kPersistentLine : 0);
            Tenant& port = system_.tenant(i);
            if (options.has("pacing." + n)) {
                cores_.push_back({std::make_unique<Player>(
                    std::move(trace), port, options.text("pacing." + n), repeat,
                    options.number("delay." + n, 0), options.number("pause." + n))});
            } else {
                cores_.push_back(
                    {std::make_unique<Core>(std::move(trace), port, options, access, repeat)});
            }
            cores_.back().warmup = options.number("warmup." + n, kNever);
            cores_.back().work =
                options.number("work." + n, options.number("instructions", kNever));
        }
        for (unsigned a = 0; a < System::kTenants && options.has("shared"); ++a) {
            for (unsigned b = 0; b < System::kTenants; ++b) {
                if (a != b) system_.tenant(a).share_with(system_.tenant(b));
            }
        }
    }

    void run() {
        const auto started = std::chrono::steady_clock::now();
        for (Slot& slot : cores_) slot.core->stop_at(slot.warmup);
        // Posted writes stay in their queues, as they do when a warm-up ends by its cycles.
        while (system_.cycle() < warmup_ && !all_finished()) step();
        begin_measuring();
        Timeline timeline(system_, [this] { return progress(); });
        while (measured_cycles() < cycles_ && !all_done() && !(until_worn_ && worn())) {
            step();
            for (Slot& slot : cores_) score(slot);
            timeline.step();
        }
        const std::chrono::duration<double, std::micro> took =
            std::chrono::steady_clock::now() - started;
        report_measurements(static_cast<uint64_t>(took.count()));
        report_path();
        report_tenants();
        report_wear();
        timeline.report_all();
        report_distributions();

        system_.finish();
        rusage usage{};
        getrusage(RUSAGE_SELF, &usage);
        report("end", {{"data_errors", system_.scoreboard().errors()},
                       {"restored_reads", system_.scoreboard().restored_reads()},
                       {"peak_kib", static_cast<uint64_t>(usage.ru_maxrss)}});
        system_.scoreboard().throw_first_error();
    }

    void save_nvm(const std::string& path) { system_.save_nvm(path); }

    // The profile that the oracle placement is made from.
    void save_accesses(const std::string& path) const {
        std::ofstream file(path, std::ios::binary);
        for (const Slot& slot : cores_) {
            for (const uint64_t count : slot.core->trace().accesses()) {
                file.write(reinterpret_cast<const char*>(&count), sizeof count);
            }
        }
        if (!file.flush()) throw std::runtime_error("cannot write " + path);
    }

private:
    // A core stops after its warm-up until all have had theirs, and for good after its work. So
    // runs that are given the same of each measure the very same requests.
    struct Slot {
        std::unique_ptr<Source> core;
        uint64_t warmup = kNever;
        uint64_t work = kNever;
        uint64_t progress_before = 0;
        uint64_t progress = 0;
        uint64_t progressed_at = 0;  // the cycle of its latest
        uint64_t cycles = 0;
    };

    std::vector<uint64_t> progress() const {
        std::vector<uint64_t> each;
        for (const Slot& slot : cores_) each.push_back(slot.progress);
        return each;
    }

    void step() {
        owed_ += core_mhz_;
        const uint64_t core_cycles = owed_ / controller_mhz_;
        owed_ %= controller_mhz_;
        // Cores that share a tenant take turns at being first to its port.
        const uint64_t cycle = system_.cycle();
        const size_t first = cycle % cores_.size();
        for (size_t i = first; i < cores_.size(); ++i) cores_[i].core->run(cycle, core_cycles);
        for (size_t i = 0; i < first; ++i) cores_[i].core->run(cycle, core_cycles);
        system_.tick();
        if (system_.cycle() % kProgressInterval == 0) {
            report_lists("progress", {{"cycles", {system_.cycle()}}, {"cores", progress()}});
        }
    }

    void begin_measuring() {
        start_ = system_.cycle();
        media_before_ = system_.media_traffic();
        system_.traffic() = {};
        for (unsigned n = 0; n < System::kTenants; ++n) system_.tenant(n).traffic() = {};
        system_.wear().restart();
        system_.read_time().restart();
        for (Slot& slot : cores_) {
            slot.progress_before = slot.core->progress();
            const uint64_t from = slot.warmup == kNever ? slot.progress_before : slot.warmup;
            slot.core->stop_at(slot.work == kNever ? kNever : from + slot.work);
        }
    }

    void score(Slot& slot) const {
        const uint64_t done = std::min(slot.core->progress() - slot.progress_before, slot.work);
        if (std::exchange(slot.progress, done) != done) slot.progressed_at = measured_cycles();
        slot.cycles = slot.core->finished() ? slot.progressed_at : measured_cycles();
    }

    uint64_t measured_cycles() const { return system_.cycle() - start_; }

    bool worn() {
        const WearMeter::Counts& counts = system_.wear().counts();
        return static_cast<double>(std::max(counts.most, counts.most_on_a_record)) >= endurance_;
    }

    bool all_finished() const {
        return std::all_of(cores_.begin(), cores_.end(),
                           [](const Slot& slot) { return slot.core->finished(); });
    }

    // A run includes its last posted writes.
    bool all_done() const { return all_finished() && system_.idle(); }

    void report_measurements(uint64_t microseconds) {
        std::vector<bool> touched(pages_);
        for (const Slot& slot : cores_) {
            slot.core->trace().add_touched(touched);
            report("core", {{slot.core->unit(), slot.progress},
                            {"warmup", slot.progress_before},
                            {"cycles", slot.cycles},
                            {"work_cycles", slot.progressed_at}});
        }
        const auto pages = static_cast<uint64_t>(std::count(touched.begin(), touched.end(), true));
        const Histogram& latency = system_.traffic().read_latency;
        const MediaTraffic& media = system_.media_traffic();
        report("run", {{"cycles", measured_cycles()},
                       {"reads", system_.traffic().reads},
                       {"read_requests", latency.samples()},
                       {"writes", system_.traffic().writes},
                       {"dram_requests", media.dram_requests - media_before_.dram_requests},
                       {"nvm_requests", media.nvm_requests - media_before_.nvm_requests},
                       {"swaps", system_.swaps(media.copy_writes) -
                                     system_.swaps(media_before_.copy_writes)},
                       {"cell_writes", media.cell_writes - media_before_.cell_writes},
                       {"cell_reads", media.cell_reads - media_before_.cell_reads},
                       {"dram_reads", media.dram_reads - media_before_.dram_reads},
                       {"dram_writes", media.dram_writes - media_before_.dram_writes},
                       {"latency_sum", latency.sum()},
                       {"p50", latency.per_mille(500)},
                       {"p99", latency.per_mille(990)},
                       {"p999", latency.per_mille(999)},
                       {"pages_touched", pages},
                       {"simulated_cycles", system_.cycle()},
                       {"microseconds", microseconds}});
    }

    void report_path() {
        const auto since = [this](uint64_t MediaTraffic::* count) {
            return system_.media_traffic().*count - media_before_.*count;
        };
        const ReadTime::Sums& time = system_.read_time().sums();
        report("path", {{"lookups", since(&MediaTraffic::lookups)},
                        {"table_misses", since(&MediaTraffic::table_misses)},
                        {"dram_row_hits", since(&MediaTraffic::dram_row_hits)},
                        {"nvm_reads", since(&MediaTraffic::nvm_reads)},
                        {"nvm_writes", since(&MediaTraffic::nvm_writes)},
                        {"nvm_bank_accesses", since(&MediaTraffic::nvm_bank_accesses)},
                        {"read_time", time.open + system_.traffic().read_lateness},
                        {"translation_time", time.translation},
                        {"dram_time", time.in_tier[0]},
                        {"nvm_time", time.in_tier[1]}});
    }

    // The last report is the swap unit's.
    void report_tenants() {
        for (unsigned n = 0; n <= System::kTenants; ++n) {
            const Traffic& traffic = n < System::kTenants ? system_.tenant(n).traffic() : Traffic{};
            const auto sent = [&](size_t kind) {
                return system_.media_traffic().nvm_by_kind[n][kind] -
                       media_before_.nvm_by_kind[n][kind];
            };
            report("tenant", {{"reads", traffic.reads},
                              {"writes", traffic.writes},
                              {"refused", traffic.refused},
                              {"read_requests", traffic.read_latency.samples()},
                              {"latency_sum", traffic.read_latency.sum()},
                              {"p50", traffic.read_latency.per_mille(500)},
                              {"p99", traffic.read_latency.per_mille(990)},
                              {"p999", traffic.read_latency.per_mille(999)},
                              {"write_p50", traffic.write_latency.per_mille(500)},
                              {"write_p99", traffic.write_latency.per_mille(990)},
                              {"write_max", traffic.write_latency.per_mille(1000)},
                              {"partial_reads", sent(0)},
                              {"whole_reads", sent(1)},
                              {"partial_writes", sent(2)},
                              {"whole_writes", sent(3)}});
        }
    }

    void report_distributions() {
        std::vector<uint64_t> latencies, reads;
        for (const auto& [latency, count] : system_.traffic().read_latency.coarse()) {
            latencies.push_back(latency);
            reads.push_back(count);
        }
        report_lists("latencies", {{"cycles", latencies}, {"reads", reads}});

        const uint64_t lines = system_.wear().format().lines;
        const uint64_t cell_lines = (lines + kWearMapCells - 1) / kWearMapCells;
        std::vector<uint64_t> writes((lines + cell_lines - 1) / cell_lines), most(writes.size());
        for (const auto& [line, count] : system_.wear().counts().by_line) {
            writes.at(line / cell_lines) += count;
            most[line / cell_lines] = std::max(most[line / cell_lines], count);
        }
        report_lists("wear_map", {{"lines", {cell_lines}}, {"writes", writes}, {"most", most}});
    }

    void report_wear() {
        const NvmFormat& format = system_.wear().format();
        const WearMeter::Counts& counts = system_.wear().counts();
        const uint64_t data_bytes = format.data_lines * format.line_bytes;
        uint64_t moves = 0;
        for (const NvmFormat::Record& record : format.records) moves += record.moves;
        report("wear", {{"bytes", format.lines * format.line_bytes},
                        {"usable_bytes", data_bytes - data_bytes % format.page_bytes},
                        {"regions", format.regions},
                        {"moves", moves},
                        {"host", counts.by_cause[WearMeter::kHost]},
                        {"swaps", counts.by_cause[WearMeter::kSwap]},
                        {"gap_moves", counts.by_cause[WearMeter::kGapMove]},
                        {"records", counts.by_cause[WearMeter::kRecord]},
                        {"most", counts.most},
                        {"most_on_a_record", counts.most_on_a_record}});
        if (std::isinf(endurance_)) return;
        const Lifetime lifetime(format, counts.demand.by_place, endurance_);
        const WearMeter::Demand& early = counts.earlier[0];
        const double early_runs = Lifetime(format, early.by_place, endurance_).first_data() *
                                  static_cast<double>(early.cycles) /
                                  static_cast<double>(counts.demand.cycles);
        report_reals("lifetime", {{"first_data", lifetime.first_data()},
                                  {"first_record", lifetime.first_record()},
                                  {"first_data_early", early_runs},
                                  {"one_percent", lifetime.one_percent()},
                                  {"evidence", static_cast<double>(lifetime.evidence())}});
    }

    System system_;
    std::deque<Slot> cores_;
    uint64_t core_mhz_;
    uint64_t controller_mhz_;
    uint64_t warmup_;
    uint64_t cycles_;
    uint64_t pages_;  // of the volatile window
    double endurance_;
    bool until_worn_;
    uint64_t owed_ = 0;  // core cycles, times controller_mhz_
    uint64_t start_ = 0;
    MediaTraffic media_before_;
};

}  // namespace

void replay(const Options& options) {
    if (options.has("sizes_only")) {
        const System sized(options);  // which throws if the core refuses them
        return;
    }
    Replay job(options);
    job.run();
    if (options.has("accesses")) job.save_accesses(options.text("accesses"));
    if (options.has("nvm.save")) job.save_nvm(options.text("nvm.save"));
}
