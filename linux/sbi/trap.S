// The trap entry. It calls trap(registers), with the interrupted code's x0 to x31.

.macro all_registers operation
    .irp n, 1, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
    \operation x\n, 4 * \n(sp)
    .endr
.endm

    .text
    .balign 4
    .globl trap_entry
trap_entry:
    csrw mscratch, sp
    la sp, stack_top - 4 * 32
    all_registers sw
    csrr t0, mscratch
    sw t0, 4 * 2(sp)
    mv a0, sp
    call trap
    all_registers lw
    lw sp, 4 * 2(sp)
    mret
