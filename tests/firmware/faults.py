"""Policies that go wrong as they run, for both CPUs."""

from collections.abc import Callable
from pathlib import Path

# The body of culprit(), on line 3; the kind of fault; and what the VexRiscv's message must say.
FAULTS = {
    "trap": ('__asm__(".word 0");', "trap", "an illegal instruction"),
    "misaligned": ("sink = *(volatile int*)(one + 0x20000000);", "trap", "a misaligned load"),
    "null": ("*(volatile int*)0 = 1;", "access", "an access to 0x00000000"),
    "constant": ('*(volatile char*)"text" = 1;', "access", "an access to 0x100"),
    "overrun": ("sink = (&sink)[one << 20];", "access", "an access to 0x204"),
    "loop": ("for (uint8_t i = 0; i != 1; i += 2) continue;", "loop", "an endless loop"),
    "recursion": (
        "volatile char a[99]; a[0] = 1; if (one) culprit(); sink = a[0];",
        "stack",
        "stack",
    ),
    "array": ("volatile char a[99999]; a[one] = 1; sink = a[one];", "stack", "a stack overflow"),
    "unreachable": ("__builtin_trap();", "abort", "abort()"),
    "assert": ("assert(one == 2);", "abort", "a failed assertion"),
    "late": ("tandem_allocate(1, 1); ++sink;", "late", "outside the start hook"),
}


def faulty(policy: Callable[[str], Path], body: str, hook: str = "epoch") -> Path:
    """The file of a policy that runs this body in that hook."""
    return policy(
        "#include <assert.h>\n"
        f"volatile int sink, one = 1; __attribute__((noinline)) void culprit(void) {{ {body} }}\n"
        "static void start(void) { tandem_pause(0, 10000000); culprit(); }\n"
        "static void epoch(const tandem_epoch_t* e) { start(); }\n"
        f"TANDEM_POLICY(.{hook} = {'epoch' if hook == 'epoch' else 'start'});"
    )
