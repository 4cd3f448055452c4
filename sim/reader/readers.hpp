// Each reader takes a whole trace from the input, and gives its requests to the spooler.
#pragma once

#include "spooler.hpp"

// In the format that the options name, or else in the one that the contents show.
void read_trace(Input& input, const Options& options, Spooler& spooler);

void read_text(Input& input, const Options& options, Spooler& spooler);
void read_champsim(Input& input, const std::string& format, Spooler& spooler);
void read_gem5(Input& input, const std::string& format, Spooler& spooler);

// Which of ChampSim's records the trace begins with, or an empty name.
std::string champsim_format_of(std::string_view head);
