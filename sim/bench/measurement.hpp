// What the system did from one cycle on, as reports for the Python package.
#pragma once

#include <algorithm>
#include <cmath>

#include "lifetime.hpp"
#include "report.hpp"
#include "system.hpp"

class Measurement {
public:
    // It begins now.
    explicit Measurement(System& system)
        : system_(system), start_(system.cycle()), media_before_(system.media_traffic()) {
        system.traffic() = {};
        for (unsigned n = 0; n < System::kTenants; ++n) system.tenant(n).traffic() = {};
        system.wear().restart();
        system.read_time().restart();
        system.count_error() = {};
    }

    uint64_t cycles() const { return system_.cycle() - start_; }

    void report_all(uint64_t pages_touched, uint64_t microseconds) {
        report_run(pages_touched, microseconds);
        report_path();
        report_tenants();
        report_wear();
        report_distributions();
    }

private:
    static constexpr uint64_t kWearMapCells = 512;
    static constexpr size_t kHottestPages = 100;

    uint64_t since(uint64_t MediaTraffic::* count) const {
        return system_.media_traffic().*count - media_before_.*count;
    }

    void report_run(uint64_t pages_touched, uint64_t microseconds) {
        const Histogram& latency = system_.traffic().read_latency;
        report("run", {{"cycles", cycles()},
                       {"reads", system_.traffic().reads},
                       {"read_requests", latency.samples()},
                       {"writes", system_.traffic().writes},
                       {"dram_requests", since(&MediaTraffic::dram_requests)},
                       {"nvm_requests", since(&MediaTraffic::nvm_requests)},
                       {"swaps", since(&MediaTraffic::swaps)},
                       {"cell_writes", since(&MediaTraffic::cell_writes)},
                       {"cell_reads", since(&MediaTraffic::cell_reads)},
                       {"dram_reads", since(&MediaTraffic::dram_reads)},
                       {"dram_writes", since(&MediaTraffic::dram_writes)},
                       {"latency_sum", latency.sum()},
                       {"p50", latency.per_mille(500)},
                       {"p99", latency.per_mille(990)},
                       {"p999", latency.per_mille(999)},
                       {"pages_touched", pages_touched},
                       {"simulated_cycles", system_.cycle()},
                       {"microseconds", microseconds}});
    }

    void report_path() {
        const ReadTime::Sums& time = system_.read_time().sums();
        report("path", {{"lookups", since(&MediaTraffic::lookups)},
                        {"table_misses", since(&MediaTraffic::table_misses)},
                        {"counts_left_out", system_.count_error().left_out()},
                        {"dram_row_hits", since(&MediaTraffic::dram_row_hits)},
                        {"nvm_reads", since(&MediaTraffic::nvm_reads)},
                        {"nvm_writes", since(&MediaTraffic::nvm_writes)},
                        {"nvm_bank_accesses", since(&MediaTraffic::nvm_bank_accesses)},
                        {"read_time", time.open + system_.traffic().read_lateness},
                        {"translation_time", time.translation},
                        {"dram_time", time.in_tier[0]},
                        {"nvm_time", time.in_tier[1]}});
        report_reals("counts", {{"error", system_.count_error().of_hottest(kHottestPages)}});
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
                        {"spares", format.spares},
                        {"spares_used", format.spares_used},
                        {"worn_out", system_.wear().worn_out()},
                        {"failed", system_.traffic().failed},
                        {"most", counts.most},
                        {"most_on_a_record", counts.most_on_a_record}});
        if (system_.wear().endurance().wears()) report_lifetime();
    }

    void report_lifetime() {
        const WearMeter& meter = system_.wear();
        const WearMeter::Demand &demand = meter.counts().demand, &early = meter.counts().earlier[0];
        const NvmFormat& format = meter.format();
        const Lifetime lifetime(format, demand.by_place, meter.endurance());
        const double early_runs = Lifetime(format, early.by_place, meter.endurance()).worn_out *
                                  real(early.cycles) / real(demand.cycles);
        uint64_t hottest = 0;
        for (const auto& [place, count] : demand.by_place) hottest = std::max(hottest, count);
        report_reals("lifetime", {{"hottest", real(hottest)},
                                  {"first_data", lifetime.first_data},
                                  {"first_record", lifetime.first_record},
                                  {"one_percent", lifetime.one_percent},
                                  {"worn_out", lifetime.worn_out},
                                  {"worn_out_early", early_runs},
                                  {"evidence", real(lifetime.evidence)}});
    }

    System& system_;
    uint64_t start_;
    MediaTraffic media_before_;
};
