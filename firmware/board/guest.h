// Lends the CPU to a program or to the policies, and keeps their output.
#pragma once

#include <stdbool.h>

typedef enum { GUEST_NONE, GUEST_PROGRAM, GUEST_POLICIES } guest_t;

void guest_enter(guest_t kind, void (*entry)(void));  // returns once the guest has left
_Noreturn void guest_leave(void);
guest_t guest_running(void);

bool guest_has_policies(void);
void guest_run_policies(void);

void guest_put(char character);
void guest_show_output(void);
