// Reset, the trap entry, and the switch between tasks.

// On a board, the console comes first, and calls the runtime when it has policies to run.
#ifdef BOARD
#define runtime_main board_main
#define runtime_trap board_trap
#define MAIN_STACK_BYTES 3072
#else
#define MAIN_STACK_BYTES 1024
#endif

    .bss
    .balign 16
    .space 2048
trap_stack:
    .space MAIN_STACK_BYTES
scheduler_stack:

    .section .entry, "ax"
    .globl _start
    .type _start, @function
_start:
    la sp, scheduler_stack
    la t0, trap_entry
    csrw mtvec, t0
    j runtime_main

// A trap has a stack of its own, since the policy's may be what went wrong. This CPU has no
// mscratch, and no code uses tp.
.macro caller_saved operation
    .set .Lplace, 0
    .irp register, ra, t0, t1, t2, t3, t4, t5, t6, a0, a1, a2, a3, a4, a5, a6, a7
    \operation \register, .Lplace(sp)
    .set .Lplace, .Lplace + 4
    .endr
.endm

    .balign 4
    .type trap_entry, @function
trap_entry:
    mv tp, sp
    la sp, trap_stack - 64
    caller_saved sw
    mv a0, tp
    mv a1, ra
    call runtime_trap
    caller_saved lw
    mv sp, tp
    mret

// void runtime_switch(context_t* from, const context_t* to)
.macro callee_saved operation, context
    .set .Lplace, 0
    .irp register, ra, sp, s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, s10, s11
    \operation \register, .Lplace(\context)
    .set .Lplace, .Lplace + 4
    .endr
.endm

    .globl runtime_switch
    .type runtime_switch, @function
runtime_switch:
    callee_saved sw, a0
    callee_saved lw, a1
    ret
