// Tells from the NVM's pins what the core is doing, so that cuts can be aimed and counted.
#pragma once

#include <cstdint>
#include <optional>

#include "device.hpp"
#include "medium.hpp"
#include "nvm_format.hpp"

class Observer {
public:
    // Moving lasts from the copy's AW to the record's B: its read looks like a tenant's.
    enum class Phase { Waking, Recovering, Formatting, Repairing, Serving, Moving };

    explicit Observer(const Device& device) : device_(device) {}

    void see(const MediumEvents& events) {
        const auto formats = [this] { return device_.format_ordered || device_.is_unmarked(); };
        if (format_) {
            see_service(events);
        } else if (events.addressed != kNever && phase != Phase::Formatting) {
            phase = formats() ? Phase::Formatting : Phase::Repairing;
        } else if (events.read != kNever && !(phase == Phase::Formatting && formats())) {
            phase = Phase::Recovering;
        }
        if (events.addressed != kNever) ++writes;
    }

    void see_ready() {
        format_ = device_.format();
        if (!format_) throw DesignFailure("ready without a valid superblock");
        if (format_->regions != device_.setup.regions() ||
            format_->spares != device_.setup.spares ||
            format_->data_lines != device_.setup.data_lines()) {
            throw DesignFailure("the superblock's geometry is not the specified one");
        }
        phase = Phase::Serving;
    }

    const NvmFormat& format() const { return format_.value(); }

    // The region's newest record in the cells.
    const NvmFormat::Record& record(uint64_t region) const { return format_->records[region]; }

    // The tenants' address of the line that the region moves next.
    uint64_t next_to_move(uint64_t region) const {
        const uint64_t gap = record(region).gap;
        const uint64_t below = gap == 0 ? format_->data_lines : gap - format_->regions;
        const uint64_t place = format_->place_in(format_->base + below + region).value();
        return device_.setup.address_of(format_->line_at(place));
    }

    Phase phase = Phase::Waking;
    uint64_t writes = 0;
    uint64_t moves = 0;

private:
    void see_service(const MediumEvents& events) {
        const auto line_of = [this](uint64_t address) {
            return address == kNever ? 0
                                     : format_->stands_for(address / kMediaLineBytes).value_or(0);
        };
        if (events.stored != kNever && events.stored % kBlockBytes == 0) {
            format_->follow(events.stored, device_.block(events.stored));
        }
        if (line_of(events.answered) >= format_->rings()) {
            phase = Phase::Serving;
            ++moves;
        }
        const uint64_t line = line_of(events.addressed);
        if (format_->is_slot(line) && !format_->place_in(line)) phase = Phase::Moving;
    }

    const Device& device_;
    std::optional<NvmFormat> format_;
};
