// Tenants: their monitors and limits, and the scheduler.
#include "calibrate.h"
#include "console.h"
#include "driver.h"
#include "tasks.h"

#define RATE TANDEM__TENANTS__TENANTX__BUDGET__RATE_bm
#define LIMITED TANDEM__TENANTS__TENANTX__CONTROL__LIMITED_bm
#define WRITE_LIMITED TANDEM__TENANTS__TENANTX__CONTROL__WRITE_LIMITED_bm

static bool exists(uint32_t tenant) {
    runtime_give_way();
    return tenant < tandem_system()->tenants || tenant == TANDEM_SWAP_UNIT;
}

tandem_status_t tandem_monitor(uint32_t tenant, tandem_monitor_t* monitor) {
    if (!exists(tenant)) return runtime_refuse(TANDEM_BAD_TENANT);
    monitor->cycle = READ(clock.now);
    monitor->dram_reads = TENANT(tenant, dram_reads);
    monitor->dram_writes = TENANT(tenant, dram_writes);
    monitor->nvm_reads = TENANT(tenant, nvm_reads);
    monitor->nvm_writes = TENANT(tenant, nvm_writes);
    monitor->cost = TENANT(tenant, cost_used);
    monitor->throttled_cycles = TENANT(tenant, throttled);
    return TANDEM_OK;
}

tandem_status_t tandem_histogram(uint32_t tenant, tandem_histogram_t* histogram) {
    if (!exists(tenant) || tenant == TANDEM_SWAP_UNIT) return runtime_refuse(TANDEM_BAD_TENANT);
    const volatile uint32_t* bins = OF_TENANT(tenant, latency[0]);
    for (uint32_t bin = 0; bin < TANDEM_LATENCY_BINS; ++bin)
        histogram->reads[bin] = device_read(&bins[bin]);
    return TANDEM_OK;
}

uint32_t tandem_bin_cycles(uint32_t bin) {
    return bin < TANDEM_LATENCY_BINS ? driver_bin_cycles(bin) : UINT32_MAX;
}

double tandem_share(const tandem_monitor_t* earlier, const tandem_monitor_t* later) {
    const double capacity = (later->cycle - earlier->cycle) * calibrated_cost_a_cycle();
    return capacity > 0 ? (later->cost - earlier->cost) / capacity : 0;
}

// The burst stays as it is. A rate is never rounded down to nothing.
static void set_budget(uint32_t tenant, volatile uint32_t* budget, uint32_t enable, double rate) {
    if (rate >= RATE) {
        SET_TENANT(tenant, control, TENANT(tenant, control) & ~enable);
        return;
    }
    device_write(budget, (device_read(budget) & ~(uint32_t)RATE) | (rate < 1 ? 1 : (uint32_t)rate));
    SET_TENANT(tenant, control, TENANT(tenant, control) | enable);
}

tandem_status_t tandem_limit(uint32_t tenant, double share) {
    if (!exists(tenant)) return runtime_refuse(TANDEM_BAD_TENANT);
    if (!(share > 0)) return runtime_refuse(TANDEM_BAD_VALUE);
    if (calibrated_cost_a_cycle() == 0) return runtime_refuse(TANDEM_UNAVAILABLE);
    const double rate = share >= 1 ? RATE : share * calibrated_cost_a_cycle() * 4096;
    set_budget(tenant, OF_TENANT(tenant, budget), LIMITED, rate);
    return TANDEM_OK;
}

tandem_status_t tandem_limit_writes(uint32_t tenant, double per_second) {
    if (!exists(tenant)) return runtime_refuse(TANDEM_BAD_TENANT);
    if (!(per_second > 0)) return runtime_refuse(TANDEM_BAD_VALUE);
    const double rate = per_second / tandem_system()->cycles_per_second * (RATE + 1.0);
    set_budget(tenant, OF_TENANT(tenant, write_budget), WRITE_LIMITED, rate);
    return TANDEM_OK;
}

tandem_status_t tandem_pause(uint32_t tenant, uint32_t cycles) {
    if (!exists(tenant)) return runtime_refuse(TANDEM_BAD_TENANT);
    if (cycles > TANDEM__TENANTS__TENANTX__PAUSE__CYCLES_bm) {
        return runtime_refuse(TANDEM_BAD_VALUE);
    }
    SET_TENANT(tenant, pause, cycles);
    return TANDEM_OK;
}

tandem_status_t tandem_set_weight(uint32_t tenant, uint32_t weight) {
    if (!exists(tenant)) return runtime_refuse(TANDEM_BAD_TENANT);
    if (weight < 1 || weight > TANDEM__TENANTS__TENANTX__WEIGHT__VALUE_bm) {
        return runtime_refuse(TANDEM_BAD_VALUE);
    }
    SET_TENANT(tenant, weight, weight);
    return TANDEM_OK;
}

tandem_status_t tandem_schedule(tandem_schedule_t mode) {
    if ((uint32_t)mode > TANDEM_FAIR) return runtime_refuse(TANDEM_BAD_VALUE);
    WRITE(schedule.mode, mode);
    return TANDEM_OK;
}
