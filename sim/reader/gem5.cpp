// The packet traces of gem5's MemTraceProbe: a magic, then protobuf messages, each after its
// length.
#include <array>

#include "readers.hpp"

namespace {

constexpr uint64_t kLongestMessage = 65536;
constexpr size_t kLongestVarint = 10;

enum Field { kTick = 1, kCommand, kAddr, kSize, kFields };
constexpr size_t kTicksASecond = 3;  // in the header
using Message = std::array<std::optional<uint64_t>, kFields>;

uint64_t take_varint(std::string_view& bytes) {
    uint64_t value = 0;
    for (size_t n = 0; n < bytes.size() && n < kLongestVarint; ++n) {
        value |= (static_cast<uint64_t>(bytes[n]) & 0x7f) << 7 * n;
        if (bytes[n] & 0x80) continue;
        bytes.remove_prefix(n + 1);
        return value;
    }
    throw BadTrace("a number in it is damaged or cut short");
}

// The integer fields that matter. Those that later versions add are passed over.
Message decode(std::string_view bytes) {
    enum Wire { kVarint = 0, kFixed64 = 1, kSized = 2, kFixed32 = 5 };
    Message message;
    while (!bytes.empty()) {
        const uint64_t key = take_varint(bytes), field = key >> 3, wire = key & 7;
        if (wire == kVarint) {
            const uint64_t value = take_varint(bytes);
            if (field < kFields) message[field] = value;
            continue;
        }
        const uint64_t size = wire == kSized     ? take_varint(bytes)
                              : wire == kFixed64 ? 8
                              : wire == kFixed32 ? 4
                                                 : kNever;
        if (size > bytes.size()) throw BadTrace("it is not a protobuf message");
        bytes.remove_prefix(size);
    }
    return message;
}

std::optional<Message> take_message(Input& input) {
    const std::string_view buffered = input.peek(kLongestMessage + kLongestVarint);
    if (buffered.empty()) return std::nullopt;
    std::string_view rest = buffered;
    const uint64_t size = take_varint(rest);
    if (size > kLongestMessage) throw BadTrace("it is longer than 65,536 bytes");
    if (size > rest.size()) throw BadTrace("the file ends inside it");
    input.take(buffered.size() - rest.size() + size);
    return decode(rest.substr(0, size));
}

struct Effect {
    bool reads;
    bool writes;
};

// The numbers are those of MemCmd::Command since gem5 22. Before 20.1 there was no command 6, nor
// were there 30 to 33.
Effect effect_of(uint64_t command, bool old) {
    // clang-format off
    switch (command + (!old || command < 6 ? 0 : command < 29 ? 1 : 5)) {
        case 1:                              // ReadReq
        case 11: case 12: case 13:           // prefetches
        case 20: case 22: case 24: case 25:  // a cache's fills
        case 26: case 30:                    // LoadLockedReq, LockedRMWReadReq
            return {true, false};
        case 4: case 16:                     // WriteReq, WriteLineReq
        case 7: case 8: case 9:              // WritebackDirty, WritebackClean, WriteClean
        case 27: case 32:                    // StoreCondReq, LockedRMWWriteReq
            return {false, true};
        case 34:                             // SwapReq
            return {true, true};
        case 10: case 17: case 18: case 28:  // CleanEvict, upgrades, a failed conditional store
        case 38: case 39: case 42: case 44:  // fences and cleaning
        case 52: case 53: case 54:           // PrintReq, FlushReq, InvalidateReq
            return {false, false};
        default:
            throw BadTrace("command " + std::to_string(command) + " is no request" +
                           (old ? "" : "; for a trace of gem5 19 or 20.0, give --format gem5-19"));
    }
    // clang-format on
}

}  // namespace

void read_gem5(Input& input, const std::string& format, Spooler& spooler) {
    if (input.peek(4).substr(0, 4) != "gem5") throw BadTrace("it does not begin with `gem5`");
    input.take(4);
    const bool old = format == "gem5-19";
    uint64_t number = 0;
    try {
        const uint64_t ticks = take_message(input).value_or(Message{})[kTicksASecond].value_or(0);
        if (ticks == 0) throw BadTrace("it gives no ticks a second");
        spooler.begin(format, Pace::kTicks, false, ticks);

        for (++number; !spooler.full(); ++number) {
            const std::optional<Message> taken = take_message(input);
            if (!taken) return;
            const Message& packet = *taken;
            if (!packet[kTick] || !packet[kCommand] || !packet[kAddr] || !packet[kSize]) {
                throw BadTrace(
                    "it lacks a tick, command, address or size; is it a MemTraceProbe's?");
            }
            const Effect effect = effect_of(*packet[kCommand], old);
            if (!effect.reads && !effect.writes) continue;
            spooler.advance();
            spooler.at(*packet[kTick]);
            if (effect.reads) spooler.access(*packet[kAddr], *packet[kSize], false);
            if (effect.writes) spooler.access(*packet[kAddr], *packet[kSize], true);
        }
    } catch (const BadTrace& error) {
        throw BadTrace(error.what(),
                       number ? ": packet " + std::to_string(number) : ": the header");
    }
}
