// The NVM's health, and the commands that throw data away. The core must have started.
#pragma once

#include "tandem.h"

tandem_health_t driver_health(void);

// Calls `visit` for each poisoned line and page.
void driver_each_poison(void (*visit)(const tandem_poison_t*, void* context), void* context);

// These give whether they were carried out. The second makes zeros of the media line with that
// byte, or of its page if all of that is poisoned.
bool driver_empty(tandem_page_t page);
bool driver_replace(tandem_page_t page, uint32_t offset);
