// The bring-up SoC's addresses, which are the same on every board. The firmware, its linker script,
// the SoC's generator and `tandem board` all read them here.
#pragma once

#define BOARD_VERSION 1  // of this map and of the console's protocol

#define BOARD_ROM 0x01000000
#define BOARD_ROM_BYTES 0x10000
#define BOARD_SRAM 0x10000000
#define BOARD_SRAM_BYTES 0x2000
#define BOARD_STACKS 0x20000000  // of the two policies
#define BOARD_STACK_SPACING 0x10000000
#define BOARD_STACK_BYTES 16384
#define BOARD_DRAM 0x40000000  // not through Tandem; the tiers only after core_hold
#define BOARD_VOLATILE 0x60000000
#define BOARD_PERSISTENT 0x70000000
#define BOARD_TANDEM 0x80000000
#define BOARD_CSR 0xf0000000
#define BOARD_CSR_BANK_BYTES 0x800

// The start of the DRAM is the firmware's: an image, its variables, a program and a log.
#define BOARD_FIRMWARE_BYTES 0x400000
#define BOARD_IMAGE 0x40000000
#define BOARD_VARIABLES 0x40100000
#define BOARD_PROGRAM 0x40200000
#define BOARD_LOG 0x40300000
#define BOARD_PART_BYTES 0x100000

// A program's stack is the start of the volatile window, so that an overflow is a bad access.
#define BOARD_PROGRAM_STACK_BYTES 16384

#define BOARD_UART_BANK 1
#define BOARD_NAME_BANK 2
#define BOARD_SUPERVISOR_BANK 3
#define BOARD_CONTROL_BANK 4
#define BOARD_TRAFFIC_BANK 5
#define BOARD_GENERATORS 2  // tenants 0 and 1; the CPU is tenant 2
