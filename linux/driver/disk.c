// SPDX-License-Identifier: BSD-2-Clause
// The persistent window as /dev/tandem, through the aperture of fpga/tandem_fpga/aperture.py.
//
// A write completes only when it is durable. So the disk declares no write cache, and by the time
// that the block layer would flush, there is nothing left to do.
#include <linux/blkdev.h>
#include <linux/highmem.h>

#include "tandem.h"

enum { COMMAND = 0, STATUS = 4 };
#define COMMAND_WRITE BIT(31)
#define STATUS_BUSY BIT(0)
#define STATUS_DONE BIT(1)

static bool transfer(const struct tandem* tandem, u32 command) {
    u32 status;
    writel(command, tandem->aperture + COMMAND);
    // The disk's tenant may be throttled for any length of time.
    while ((status = readl(tandem->aperture + STATUS)) & STATUS_BUSY) cond_resched();
    return status & STATUS_DONE;
}

static bool move_sector(const struct tandem* tandem, u32 sector, bool write, void* data) {
    if (write) __iowrite32_copy(tandem->buffer, data, SECTOR_SIZE / 4);
    if (!transfer(tandem, sector | (write ? COMMAND_WRITE : 0))) return false;
    if (!write) __ioread32_copy(data, tandem->buffer, SECTOR_SIZE / 4);
    return true;
}

static bool move_bio(const struct tandem* tandem, struct bio* bio) {
    const bool write = op_is_write(bio_op(bio));
    struct bvec_iter at;
    struct bio_vec segment;

    bio_for_each_segment(segment, bio, at) {
        char* data = bvec_virt(&segment);
        unsigned int n;
        for (n = 0; n < segment.bv_len / SECTOR_SIZE; ++n) {
            const u32 sector = at.bi_sector + n;
            if (!move_sector(tandem, sector, write, data + n * SECTOR_SIZE)) {
                dev_err_ratelimited(tandem->device, "cannot %s sector %u\n",
                                    write ? "write" : "read", sector);
                return false;
            }
        }
        if (!write) flush_dcache_page(segment.bv_page);
    }
    return true;
}

static void tandem_submit_bio(struct bio* bio) {
    struct tandem* tandem = bio->bi_bdev->bd_disk->private_data;
    mutex_lock(&tandem->aperture_lock);
    if (!move_bio(tandem, bio)) bio->bi_status = BLK_STS_IOERR;
    mutex_unlock(&tandem->aperture_lock);
    bio_endio(bio);
}

static const struct block_device_operations tandem_operations = {.submit_bio = tandem_submit_bio};

int tandem_add_disk(struct tandem* tandem) {
    const u32 page_bits = FIELD(REGISTER(tandem, features), FEATURES__PAGE_BITS);
    struct gendisk* disk = blk_alloc_disk(NUMA_NO_NODE);
    int error;

    if (!disk) return -ENOMEM;
    strscpy(disk->disk_name, "tandem", sizeof(disk->disk_name));
    disk->fops = &tandem_operations;
    disk->private_data = tandem;
    set_capacity(disk, (sector_t)REGISTER(tandem, size.persistent) << (page_bits - SECTOR_SHIFT));
    blk_queue_flag_set(QUEUE_FLAG_NONROT, disk->queue);
    error = device_add_disk(tandem->device, disk, NULL);
    if (error) {
        put_disk(disk);
        return error;
    }
    dev_info(tandem->device, "%llu KiB persistent, %s\n", get_capacity(disk) / 2,
             FIELD(REGISTER(tandem, status), STATUS__FORMATTED) ? "newly formatted" : "recovered");
    return 0;
}
