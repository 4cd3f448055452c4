// What the tenants do on a board that has booted.
#pragma once

#include <cstdint>

#include "board.hpp"

// Writes all of the persistent window, so that no two lines are alike.
void fill_window(Board& board);

// Reads all of the persistent window. The scoreboard judges it.
void read_window(Board& board);

// Writes new data to all of a line, and waits for the answer.
void write_line(Board& board, uint64_t address);

// One cycle with a write to the line that the region moves next always on its way, and some reads.
void hammer(Board& board, uint64_t region);

// Random bursts on both ports and both windows, in a mix that is itself random.
void run_traffic(Board& board, uint64_t cycles);
