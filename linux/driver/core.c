// SPDX-License-Identifier: BSD-2-Clause
// Binds the driver to the device tree's node. The core is already running: the kernel lives in it.
#include <linux/mod_devicetable.h>
#include <linux/platform_device.h>

#include "tandem.h"

static int tandem_probe(struct platform_device* platform) {
    struct device* device = &platform->dev;
    struct tandem* tandem = devm_kzalloc(device, sizeof(*tandem), GFP_KERNEL);
    if (!tandem) return -ENOMEM;
    tandem->device = device;
    mutex_init(&tandem->core_lock);
    mutex_init(&tandem->aperture_lock);
    dev_set_drvdata(device, tandem);

    tandem->core = devm_platform_ioremap_resource_byname(platform, "core");
    tandem->aperture = devm_platform_ioremap_resource_byname(platform, "aperture");
    tandem->buffer = devm_platform_ioremap_resource_byname(platform, "buffer");
    if (IS_ERR(tandem->core) || IS_ERR(tandem->aperture) || IS_ERR(tandem->buffer)) return -ENXIO;

    if (REGISTER(tandem, id) != TANDEM__ID__MAGIC_reset ||
        FIELD(REGISTER(tandem, version), VERSION__MAJOR) != TANDEM__VERSION__MAJOR_reset) {
        return dev_err_probe(device, -ENODEV, "these are not the registers that it knows\n");
    }
    return tandem_add_attributes(tandem) ?: tandem_add_disk(tandem);
}

static const struct of_device_id tandem_nodes[] = {{.compatible = "tandem,memory-controller"}, {}};

static struct platform_driver tandem_driver = {
    .probe = tandem_probe,
    .driver = {.name = "tandem", .of_match_table = tandem_nodes, .suppress_bind_attrs = true},
};
builtin_platform_driver(tandem_driver);
