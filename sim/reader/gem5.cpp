// The packet traces of gem5's MemTraceProbe: a magic, then protobuf messages, each after its
// length.
#include <array>

#include "gem5_commands.hpp"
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

// Takes one message off the front of `bytes`.
Message take_message(std::string_view& bytes) {
    const uint64_t size = take_varint(bytes);
    if (size > kLongestMessage) throw BadTrace("it is longer than 65,536 bytes");
    if (size > bytes.size()) throw BadTrace("the file ends inside it");
    const Message message = decode(bytes.substr(0, size));
    bytes.remove_prefix(size);
    return message;
}

std::optional<Message> take_message(Input& input) {
    const std::string_view buffered = input.peek(kLongestMessage + kLongestVarint);
    if (buffered.empty()) return std::nullopt;
    std::string_view rest = buffered;
    const Message message = take_message(rest);
    input.take(buffered.size() - rest.size());
    return message;
}

// The packets that follow may have a command that only some releases have.
void look_ahead(Input& input, Gem5Commands& commands) {
    try {
        for (std::string_view rest = input.peek(Input::kCapacity); !rest.empty();) {
            commands.note(take_message(rest)[kCommand].value_or(0));
        }
    } catch (const BadTrace&) {
        return;  // the buffer ends here, or it is reported in its turn
    }
}

}  // namespace

void read_gem5(Input& input, const std::string& format, Spooler& spooler) {
    if (input.peek(4).substr(0, 4) != "gem5") throw BadTrace("it does not begin with `gem5`");
    input.take(4);
    Gem5Commands commands(format);
    uint64_t number = 0;
    try {
        const uint64_t ticks = take_message(input).value_or(Message{})[kTicksASecond].value_or(0);
        if (ticks == 0) throw BadTrace("it gives no ticks a second");
        spooler.begin(format, Pace::kStated, 0, ticks);

        for (++number; !spooler.full(); ++number) {
            const std::optional<Message> taken = take_message(input);
            if (!taken) return;
            const Message& packet = *taken;
            if (!packet[kTick] || !packet[kCommand] || !packet[kAddr] || !packet[kSize]) {
                throw BadTrace(
                    "it lacks a tick, command, address or size; is it a MemTraceProbe's?");
            }
            commands.note(*packet[kCommand]);
            if (commands.is_in_doubt(*packet[kCommand])) look_ahead(input, commands);
            const Gem5Commands::Effect effect = commands.effect_of(*packet[kCommand]);
            if (effect == Gem5Commands::kNoData) continue;
            spooler.advance();
            spooler.at(*packet[kTick]);
            if (effect & Gem5Commands::kReads)
                spooler.access(*packet[kAddr], *packet[kSize], false);
            if (effect & Gem5Commands::kWrites)
                spooler.access(*packet[kAddr], *packet[kSize], true);
        }
    } catch (const BadTrace& error) {
        throw BadTrace(error.what(),
                       number ? ": packet " + std::to_string(number) : ": the header");
    }
}
