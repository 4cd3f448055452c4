// The BIOS jumps here, in the flash or in main RAM. The program moves itself to where it was linked,
// and calls start(rest), where rest is whatever follows it in the image.

    .option norelax
    .section .entry, "ax"
    .globl _start
_start:
    auipc a0, 0
    lui t0, %hi(_start)
    addi t0, t0, %lo(_start)
    lui t1, %hi(image_end)
    addi t1, t1, %lo(image_end)
1:  lw t2, (a0)
    sw t2, (t0)
    addi a0, a0, 4
    addi t0, t0, 4
    bltu t0, t1, 1b

    lui t1, %hi(bss_end)
    addi t1, t1, %lo(bss_end)
2:  sw zero, (t0)  // a word too many is the stack's
    addi t0, t0, 4
    bltu t0, t1, 2b

    .word 0x100F  // fence.i
    lui sp, %hi(stack_top)
    addi sp, sp, %lo(stack_top)
    lui t0, %hi(start)
    jr %lo(start)(t0)
