// What the other calls need to know of those about pages.
#pragma once

#include <stdbool.h>

bool pages_have_swapped(void);  // whether a policy has asked for a swap
