// libFuzzer's entry to the trace readers. The first byte picks the options, and the rest is the
// trace. It may be refused, but what is accepted must be fit for the testbench.
#include <cstdlib>
#include <memory>

#include "readers.hpp"

namespace {

struct Closer {
    void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Closer>;

Options options_of(uint8_t choice) {
    std::vector<const char*> words = {"",
                                      "page_bytes=4096",
                                      "controller.hz=300000000",
                                      "memory.hz=1200000000",
                                      "cpu.hz=1000",
                                      "cache.ways=2"};
    const std::vector<const char*> formats = {"format=champsim", "format=gem5-19", "format=nvmain",
                                              "format=dramsys", "format=lackey"};
    if (choice % 8 >= 3) words.push_back(formats[choice % 8 - 3]);
    words.push_back(choice & 8 ? "cache.bytes=0" : "cache.bytes=384");
    if (choice & 16) words.push_back("skip=3");
    if (choice & 32) words.push_back("limit=40");
    if (choice & 64) words.push_back("times=relative");
    if (choice & 128) words.push_back("radix=10");
    return {static_cast<int>(words.size()), words.data()};
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    if (size < 2) return 0;
    std::vector<uint8_t> bytes(data + 1, data + size);
    const File trace(fmemopen(bytes.data(), bytes.size(), "rb"));
    static const File spool(std::tmpfile());
    std::rewind(spool.get());

    const Options options = options_of(data[0]);
    Input input(trace.get());
    Spooler spooler(options, spool.get());
    try {
        read_trace(input, options, spooler);
    } catch (const BadTrace& error) {
        for (const char c : std::string_view(error.what())) {
            if (c < ' ' || c > '~') std::abort();
        }
        return 0;
    }

    const size_t records = static_cast<size_t>(std::ftell(spool.get())) / sizeof(SpoolRecord);
    const auto is_placed = [&](uint32_t line) {
        return line == SpoolRecord::kNoLine || line / 64 < spooler.pages().size();
    };
    if (records == 0) std::abort();
    std::rewind(spool.get());
    for (size_t n = 0; n < records; ++n) {
        SpoolRecord record{};
        if (std::fread(&record, sizeof record, 1, spool.get()) != 1) std::abort();
        if (!is_placed(record.read) || !is_placed(record.writeback)) std::abort();
    }
    return 0;
}
