// ChampSim's traces: one record of a fixed size for each instruction, with no header.
#include <algorithm>

#include "readers.hpp"

namespace {

struct Layout {
    const char* name;
    size_t bytes;
    size_t stores_at;
    size_t stores;
    size_t space_at;  // of the data's address space, or 0
};

constexpr Layout kLayouts[] = {{"champsim", 64, 16, 2, 0}, {"champsim-cloudsuite", 96, 24, 4, 89}};
constexpr size_t kLoads = 4;
constexpr size_t kBranchAt = 8;
constexpr size_t kRecordsTried = 1000;

uint64_t word(const char* bytes) {
    static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);
    uint64_t value = 0;
    std::memcpy(&value, bytes, sizeof value);
    return value;
}

bool has_flags(const char* record) {
    return ((record[kBranchAt] | record[kBranchAt + 1]) & ~1) == 0;
}

// With the wrong size, PCs and flags fall on addresses, which are zero or far from the code. This
// is 0 if the records do not fit, and otherwise grows with the share of PCs that follow each other.
size_t fit_of(const Layout& layout, std::string_view head) {
    constexpr uint64_t kNear = 4096;
    const size_t records = std::min(head.size() / layout.bytes, kRecordsTried);
    size_t plausible = 0, near = 0;
    for (size_t n = 0; n < records; ++n) {
        const char* record = &head[n * layout.bytes];
        plausible += has_flags(record) && word(record) != 0;
        near += n == 0 || word(record) - word(record - layout.bytes) + kNear < 2 * kNear;
    }
    return records != 0 && plausible * 100 >= records * 98 ? 1 + 100 * near / records : 0;
}

void take(const char* record, const Layout& layout, Spooler& spooler) {
    if (!has_flags(record)) {
        throw BadTrace("its branch flags are neither 0 nor 1, so it is no " +
                       std::string(layout.name) + " record");
    }
    // No address uses its top byte to differ from another.
    const uint64_t space =
        layout.space_at ? uint64_t{static_cast<uint8_t>(record[layout.space_at])} << 56 : 0;
    const auto accesses = [&](size_t at, size_t count, bool write) {
        for (size_t n = 0; n < count; ++n) {
            const uint64_t address = word(record + at + 8 * n);
            if (address != 0) spooler.access(address ^ space, 1, write);
        }
    };
    spooler.advance();
    accesses(layout.stores_at + 8 * layout.stores, kLoads, false);
    accesses(layout.stores_at, layout.stores, true);
}

}  // namespace

std::string champsim_format_of(std::string_view head) {
    constexpr size_t kClearLead = 20;
    const size_t usual = fit_of(kLayouts[0], head), cloud = fit_of(kLayouts[1], head);
    if (usual != 0 && cloud != 0 && std::max(usual, cloud) < std::min(usual, cloud) + kClearLead) {
        const bool whole = head.size() < Input::kCapacity;
        if (whole && head.size() % kLayouts[1].bytes != 0) return kLayouts[0].name;
        if (whole && head.size() % kLayouts[0].bytes != 0) return kLayouts[1].name;
        throw BadTrace("this could be champsim or champsim-cloudsuite; give --format");
    }
    return usual + cloud != 0 ? kLayouts[cloud > usual].name : "";
}

void read_champsim(Input& input, const std::string& format, Spooler& spooler) {
    const Layout& layout = kLayouts[format == kLayouts[1].name];
    spooler.begin(layout.name, Pace::kInstructions, Spooler::kUsualCacheBytes);
    uint64_t number = 1;
    try {
        for (; !spooler.full(); ++number, input.take(layout.bytes)) {
            const std::string_view rest = input.peek(layout.bytes);
            if (rest.empty()) return;
            if (rest.size() < layout.bytes) {
                throw BadTrace("the file ends after " + std::to_string(rest.size()) + " of its " +
                               std::to_string(layout.bytes) + " bytes");
            }
            take(rest.data(), layout, spooler);
        }
    } catch (const BadTrace& error) {
        throw BadTrace(error.what(), ": record " + std::to_string(number));
    }
}
