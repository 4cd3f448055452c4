// The seed of the wear leveler's keys.
#pragma once

void seed_gather(void);  // once the DRAM works
void seed_write(void);   // this board's own and new each time, unless `seed` has been set
