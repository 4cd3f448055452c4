// What the tenants' limits need of the calibration.
#pragma once

double calibrated_cost_a_cycle(void);  // 0 before the calibration
