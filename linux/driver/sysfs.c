// SPDX-License-Identifier: BSD-2-Clause
// The core's policy, counters, health and tenants, as files. docs/linux.md lists them.
#include <linux/slab.h>

#include "tandem.h"

// A file, and the bits of the register that it stands for.
struct field {
    struct device_attribute file;
    u32 offset, mask;
    u32 enable;  // of a limit: its bit in the tenant's control
};

#define TENANT_BYTES sizeof(tandem__tenants__tenantx_t)
#define TENANT(name) AT(tenants.tenant[0].name)

static const struct field* field_of(struct device_attribute* file) {
    return container_of(file, struct field, file);
}

static u32 get(const struct tandem* tandem, u32 offset, u32 mask) {
    return (readl(tandem->core + offset) & mask) >> __ffs(mask);
}

// With core_lock held. The core refuses a value that is out of its range.
static int put(const struct tandem* tandem, u32 offset, u32 mask, u32 value) {
    if (value > mask >> __ffs(mask)) return -EINVAL;
    writel((readl(tandem->core + offset) & ~mask) | value << __ffs(mask), tandem->core + offset);
    return get(tandem, offset, mask) == value ? 0 : -EINVAL;
}

static void command(const struct tandem* tandem, u32 bit, u32 busy) {
    writel(bit, tandem->core + AT(command));
    while (REGISTER(tandem, status) & busy) cpu_relax();
}

static u64 get_wide(const struct tandem* tandem, u32 offset) {
    return readl(tandem->core + offset) | (u64)readl(tandem->core + offset + 4) << 32;
}

static u64 plain(const struct tandem* tandem, const struct field* field) {
    return get(tandem, field->offset, field->mask);
}

static u64 counter(const struct tandem* tandem, const struct field* field) {
    command(tandem, TANDEM__COMMAND__SNAPSHOT_bm, 0);
    return get_wide(tandem, field->offset);
}

static u64 gap_moves(const struct tandem* tandem, const struct field* field) {
    u32 region = REGISTER(tandem, wear.regions);
    u64 sum = 0;
    while (region--) {
        writel(region, tandem->core + AT(wear.region));
        command(tandem, TANDEM__COMMAND__QUERY_REGION_bm, TANDEM__STATUS__REGION_BUSY_bm);
        sum += get_wide(tandem, AT(wear.moves));
    }
    return sum;
}

static u64 poisoned_lines(const struct tandem* tandem, const struct field* field) {
    u64 count;
    for (count = 0;; ++count) {
        command(tandem, TANDEM__COMMAND__NEXT_POISON_bm, TANDEM__STATUS__POISON_BUSY_bm);
        if (!FIELD(REGISTER(tandem, health.poison), HEALTH__POISON__FOUND)) return count;
    }
}

static u32 control_of(const struct field* field) { return round_down(field->offset, TENANT_BYTES); }

// 0 stands for no limit. A limit of nothing would stop the CPU for good.
static u64 limit(const struct tandem* tandem, const struct field* field) {
    return get(tandem, control_of(field), field->enable) ? plain(tandem, field) : 0;
}

static int set_limit(const struct tandem* tandem, const struct field* field, u32 value) {
    const int error = value ? put(tandem, field->offset, field->mask, value) : 0;
    return error ?: put(tandem, control_of(field), field->enable, value != 0);
}

#define SHOW(reader)                                                                   \
    static ssize_t show_##reader(struct device* device, struct device_attribute* file, \
                                 char* text) {                                         \
        struct tandem* tandem = dev_get_drvdata(device);                               \
        u64 value;                                                                     \
        mutex_lock(&tandem->core_lock);                                                \
        value = reader(tandem, field_of(file));                                        \
        mutex_unlock(&tandem->core_lock);                                              \
        return sysfs_emit(text, "%llu\n", value);                                      \
    }
SHOW(plain)
SHOW(counter)
SHOW(gap_moves)
SHOW(poisoned_lines)
SHOW(limit)

static ssize_t store(struct device* device, struct device_attribute* file, const char* text,
                     size_t length) {
    struct tandem* tandem = dev_get_drvdata(device);
    const struct field* field = field_of(file);
    u32 value;
    int error = kstrtou32(text, 0, &value);
    if (error) return error;
    mutex_lock(&tandem->core_lock);
    error = field->enable ? set_limit(tandem, field, value)
                          : put(tandem, field->offset, field->mask, value);
    mutex_unlock(&tandem->core_lock);
    return error ?: length;
}

static const char* const policies[] = {"none", "top", "queue", "adaptive"};

static ssize_t show_policy(struct device* device, struct device_attribute* file, char* text) {
    const u32 policy = REGISTER((struct tandem*)dev_get_drvdata(device), policy);
    const u32 kind = FIELD(policy, POLICY__KIND);
    return sysfs_emit(text, kind == 1 ? "%s:%u\n" : "%s\n", policies[kind],
                      (u32)FIELD(policy, POLICY__TOP));
}

static ssize_t store_policy(struct device* device, struct device_attribute* file, const char* text,
                            size_t length) {
    struct tandem* tandem = dev_get_drvdata(device);
    const bool counted = strstarts(text, "top:");
    const int kind = counted ? 1 : sysfs_match_string(policies, text);
    u32 top = 0;
    int error = 0;
    if (kind < 0 || (counted && (kstrtou32(text + 4, 10, &top) || top == 0))) return -EINVAL;
    mutex_lock(&tandem->core_lock);
    if (counted) error = put(tandem, AT(policy), TANDEM__POLICY__TOP_bm, top);
    if (!error) error = put(tandem, AT(policy), TANDEM__POLICY__KIND_bm, kind);
    mutex_unlock(&tandem->core_lock);
    return error ?: length;
}

#define STATE(name, at, bits) {__ATTR(name, 0444, show_plain, NULL), at, TANDEM__##bits##_bm}
#define COUNTER(name) {__ATTR(name, 0444, show_counter, NULL), AT(counters.name)}
#define MONITOR(name) {__ATTR(name, 0444, show_plain, NULL), TENANT(name), U32_MAX}
#define OF_TENANT(bits) TANDEM__TENANTS__TENANTX__##bits##_bm

static const struct field general[] = {
    {__ATTR(policy, 0644, show_policy, store_policy)},
    {__ATTR(schedule, 0644, show_plain, store), AT(schedule.mode), TANDEM__SCHEDULE__MODE__KIND_bm},
    STATE(dram_pages, AT(size.dram_frames), SIZE__DRAM_FRAMES__PAGES),
    STATE(used_pages, AT(pages.in_use), PAGES__IN_USE__PAGES),
    {},
};

static const struct field counters[] = {
    COUNTER(cycles),
    COUNTER(epochs),
    COUNTER(dram_reads),
    COUNTER(dram_writes),
    COUNTER(nvm_reads),
    COUNTER(nvm_writes),
    COUNTER(swaps),
    COUNTER(table_misses),
    COUNTER(retries),
    COUNTER(cell_writes),
    {__ATTR(gap_moves, 0444, show_gap_moves, NULL)},
    {},
};

static const struct field health[] = {
    STATE(fault, AT(status), STATUS__FAULT),
    STATE(spares, AT(health.spares), HEALTH__SPARES__TOTAL),
    STATE(spares_left, AT(health.spares), HEALTH__SPARES__LEFT),
    STATE(life_percent, AT(health.state), HEALTH__STATE__LIFE),
    STATE(worn_out, AT(health.state), HEALTH__STATE__WORN_OUT),
    STATE(swaps_stopped, AT(health.state), HEALTH__STATE__SWAPS_STOPPED),
    {__ATTR(poisoned_lines, 0444, show_poisoned_lines, NULL)},
    {},
};

static const struct field tenant[] = {
    {__ATTR(budget, 0644, show_limit, store), TENANT(budget), OF_TENANT(BUDGET__RATE),
     OF_TENANT(CONTROL__LIMITED)},
    {__ATTR(write_budget, 0644, show_limit, store), TENANT(write_budget),
     OF_TENANT(WRITE_BUDGET__RATE), OF_TENANT(CONTROL__WRITE_LIMITED)},
    {__ATTR(weight, 0644, show_plain, store), TENANT(weight), OF_TENANT(WEIGHT__VALUE)},
    MONITOR(dram_reads),
    MONITOR(dram_writes),
    MONITOR(nvm_reads),
    MONITOR(nvm_writes),
    MONITOR(throttled),
    {},
};

// A folder with a file for each field. Their registers are `shift` bytes further on.
static int add_folder(struct device* device, const char* name, const struct field* fields,
                      u32 shift) {
    struct attribute_group* group = devm_kzalloc(device, sizeof(*group), GFP_KERNEL);
    struct field* own;
    size_t count = 0, n;

    while (fields[count].file.show) ++count;
    own = devm_kmemdup(device, fields, count * sizeof(*own), GFP_KERNEL);
    if (!group || !own) return -ENOMEM;
    group->name = name;
    group->attrs = devm_kcalloc(device, count + 1, sizeof(*group->attrs), GFP_KERNEL);
    if (!group->attrs) return -ENOMEM;
    for (n = 0; n < count; ++n) {
        own[n].offset += shift;
        group->attrs[n] = &own[n].file.attr;
    }
    return devm_device_add_group(device, group);
}

int tandem_add_attributes(struct tandem* tandem) {
    struct device* device = tandem->device;
    const u32 ports = FIELD(REGISTER(tandem, features), FEATURES__PORTS);
    int error = add_folder(device, NULL, general, 0);
    u32 n;

    error = error ?: add_folder(device, "counters", counters, 0);
    error = error ?: add_folder(device, "health", health, 0);
    for (n = 0; n < ports && !error; ++n) {
        const char* name = devm_kasprintf(device, GFP_KERNEL, "tenant%u", n);
        error = name ? add_folder(device, name, tenant, n * TENANT_BYTES) : -ENOMEM;
    }
    return error;
}
