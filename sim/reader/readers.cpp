#include "readers.hpp"

namespace {

constexpr size_t kTextEvidence = 512;

std::string binary_format_of(std::string_view head) {
    if (head.substr(0, 4) == "gem5") return "gem5";
    if (head.substr(0, kTextEvidence).find('\0') == head.npos) return "";
    const std::string format = champsim_format_of(head);
    if (!format.empty()) return format;
    throw BadTrace(
        "this is binary data, but no gem5 trace, and not ChampSim's records of 64 or 96 bytes "
        "(some of its forks add a field); if it is UTF-16, save it as UTF-8");
}

}  // namespace

void read_trace(Input& input, const Options& options, Spooler& spooler) {
    const std::string format = options.has("format")
                                   ? options.text("format")
                                   : binary_format_of(input.peek(Input::kCapacity));
    if (format.rfind("gem5", 0) == 0 && format != "gem5-text") {
        read_gem5(input, format, spooler);
    } else if (format.rfind("champsim", 0) == 0) {
        read_champsim(input, format, spooler);
    } else {
        read_text(input, options, spooler);
    }
    spooler.end();
}
