// Reads an unpacked trace of any format from standard input, for tandem/traces/spool.py. It prints
// the counts as JSON, and writes the files `spool`, if that is given, and `pages`. A fault of the
// trace goes to standard error, in a form that follows the file's name.
#include <memory>

#include "readers.hpp"

namespace {

struct Closer {
    void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Closer>;

File create(const std::string& path) {
    File file(std::fopen(path.c_str(), "wb"));
    if (!file) throw std::runtime_error("cannot write " + path);
    return file;
}

void convert(const Options& options) {
    const File spool = options.has("spool") ? create(options.text("spool")) : nullptr;
    Input input(stdin);
    Spooler spooler(options, spool.get());
    read_trace(input, options, spooler);

    const File table = create(options.text("pages"));
    const std::vector<Spooler::Page>& pages = spooler.pages();
    if (std::fwrite(pages.data(), sizeof pages[0], pages.size(), table.get()) != pages.size() ||
        std::fflush(table.get()) != 0) {
        throw std::runtime_error("cannot write " + options.text("pages"));
    }
    std::puts(spooler.summary().c_str());
}

}  // namespace

int main(int argc, char** argv) {
    try {
        convert(Options(argc, argv));
        return 0;
    } catch (const BadTrace& error) {
        std::fprintf(stderr, "%s: %s\n", error.place.c_str(), error.what());
    } catch (const std::exception& error) {
        std::fprintf(stderr, ": %s\n", error.what());
    }
    return 2;
}
