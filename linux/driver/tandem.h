// SPDX-License-Identifier: BSD-2-Clause
// What the parts of Tandem's Linux driver share.
#pragma once

#include <linux/bitfield.h>
#include <linux/device.h>
#include <linux/io.h>
#include <linux/mutex.h>

#include "tandem_regs.h"

struct tandem {
    struct device* device;
    void __iomem* core;
    struct mutex core_lock;  // for whatever takes more than one access to the registers
    void __iomem* aperture;
    void __iomem* buffer;
    struct mutex aperture_lock;
};

#define AT(name) offsetof(tandem_t, name)
#define REGISTER(tandem, name) readl((tandem)->core + AT(name))
#define FIELD(word, name) FIELD_GET(TANDEM__##name##_bm, word)

int tandem_add_disk(struct tandem* tandem);
int tandem_add_attributes(struct tandem* tandem);
