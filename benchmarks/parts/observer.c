// Records what each epoch measured, and changes nothing.
#include <tandem.h>

static void epoch(const tandem_epoch_t* last) {
    tandem_metric("dram_time", last->dram.mean_cycles);
    tandem_metric("nvm_time", last->nvm.mean_cycles);
    tandem_metric("dram_rate", (double)last->dram.accesses / last->cycles);
    tandem_metric("nvm_rate", (double)last->nvm.accesses / last->cycles);
}

TANDEM_POLICY(.epoch = epoch);
