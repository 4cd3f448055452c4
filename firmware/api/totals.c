// The controller's counters.
#include "driver.h"
#include "tasks.h"

#define TOTAL(name) ((uint64_t)READ(counters.name.high) << 32 | READ(counters.name.low))

tandem_totals_t tandem_totals(void) {
    runtime_give_way();
    WRITE(command, TANDEM__COMMAND__SNAPSHOT_bm);
    return (tandem_totals_t){
        .cycles = TOTAL(cycles),
        .dram_reads = TOTAL(dram_reads),
        .dram_writes = TOTAL(dram_writes),
        .nvm_reads = TOTAL(nvm_reads),
        .nvm_writes = TOTAL(nvm_writes),
        .swaps = TOTAL(swaps),
        .table_misses = TOTAL(table_misses),
        .cell_writes = TOTAL(cell_writes),
    };
}
