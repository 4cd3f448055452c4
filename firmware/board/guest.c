// Lends the CPU to a program in hybrid memory or to the policies' runtime, and takes it back, also
// after a fault. A guest's output waits in DRAM, so that the serial line does not slow it.
#include "guest.h"

#include <string.h>

#include "cpu.h"
#include "driver.h"
#include "platform.h"
#include "soc.h"
#include "tasks.h"
#include "terminal.h"

static volatile guest_t guest;
static context_t console;
static char* const output = (char*)BOARD_LOG;
static uint32_t output_bytes, output_lost;

guest_t guest_running(void) { return guest; }

// The runtime's last records are the ones that matter, so a full log begins again at its middle.
void guest_put(char character) {
    if (output_bytes == BOARD_PART_BYTES) {
        output_bytes = BOARD_PART_BYTES / 2;
        output_lost += BOARD_PART_BYTES / 2;
        output[output_bytes++] = '\n';
    }
    output[output_bytes++] = character;
}

void guest_show_output(void) {
    if (output_lost) say("output_lost_bytes %lu\n", (unsigned long)output_lost);
    if (output_bytes) say("output:\n");
    for (uint32_t n = 0; n < output_bytes && !terminal_cancelled(); ++n) terminal_put(output[n]);
    output_bytes = output_lost = 0;
}

void guest_enter(guest_t kind, void (*entry)(void)) {
    IN_DRAM static _Alignas(16) char stack[2048];
    context_t fresh = {.ra = (uint32_t)entry, .sp = (uint32_t)(stack + sizeof stack)};
    output_bytes = output_lost = 0;
    SUPERVISOR->pending = PLATFORM_IRQ_BAD_ACCESS;
    guest = kind;
    runtime_switch(&console, &fresh);
    guest = GUEST_NONE;
    enable_lines(IRQ_TICK);
    interrupts_on();
}

void guest_leave(void) {
    context_t gone;
    interrupts_off();
    runtime_switch(&gone, &console);
    __builtin_unreachable();
}

#ifdef BOARD_IN_ROM
bool guest_has_policies(void) { return false; }
void guest_run_policies(void) {}
#else
extern char guest_data[], guest_data_end[], guest_data_image[], guest_bss_end[];
__attribute__((weak)) extern const tandem_policy_t tandem_placement_policy, tandem_sharing_policy;

// cppcheck-suppress-begin [knownConditionTrueFalse,knownPointerToBool] ; weak symbols
static bool has_placement(void) { return &tandem_placement_policy; }
bool guest_has_policies(void) { return has_placement() || &tandem_sharing_policy; }

void guest_run_policies(void) {
    memcpy(guest_data, guest_data_image, (uintptr_t)guest_data_end - (uintptr_t)guest_data);
    memset(guest_data_end, 0, (uintptr_t)guest_bss_end - (uintptr_t)guest_data_end);
    runtime_config.cycles_per_second = SUPERVISOR->hertz;
    if (has_placement()) REGISTER(policy) &= ~(uint32_t)TANDEM__POLICY__KIND_bm;
    interrupts_off();
    guest_enter(GUEST_POLICIES, runtime_main);
}
// cppcheck-suppress-end [knownConditionTrueFalse,knownPointerToBool]
#endif
