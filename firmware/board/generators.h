// The traffic generators, one for each of the first tenants.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint32_t tenant, page, bytes, salt;
} area_t;  // `page` is a tandem_page_t, and `bytes` a power of two from 64

void traffic_start(area_t area, uint32_t control, uint32_t access, uint32_t requests);
void traffic_stop(uint32_t tenant);
bool traffic_wait(uint32_t tenant);  // until it is idle
uint32_t traffic_errors(uint32_t tenant);
