// What the tenants do on a board that has booted.
#pragma once

#include <cstdint>

#include "board.hpp"

// Writes all of the persistent window, so that no two lines are alike.
void fill_window(Board& board);

// Reads all of the persistent window. The scoreboard judges it.
void read_window(Board& board);

// These wait for the answer, and give whether it was OKAY. The write is of new data.
bool read_line(Board& board, uint64_t address);
bool write_line(Board& board, uint64_t address, uint64_t words = kLineWords, bool whole = true);

// Hammers a region until its gap has made so many more moves.
void move_gap(Board& board, uint64_t region, uint64_t moves);

// One cycle with a write to the line that the region moves next always on its way, and some reads.
void hammer(Board& board, uint64_t region);

// Random bursts on both ports and both windows, in a mix that is itself random.
void run_traffic(Board& board, uint64_t cycles);
