// The DRAM's initialisation, which only the ROM has.
#pragma once

void dram_initialise(void);
