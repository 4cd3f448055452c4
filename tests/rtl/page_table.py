"""The page table's entries in DRAM, as docs/architecture.md gives them."""

RECORD_BYTES, CHECK_BITS, IN_USE = 16, 7, 3
COLUMNS = [number for number in range(1 << CHECK_BITS) if number.bit_count() == 3]


def entry(nvm, frame):
    """That of a page in use, with its check bits."""
    data, check = frame << 5 | nvm << 4 | IN_USE << 1, 0
    for bit, column in enumerate(COLUMNS):
        check ^= column * (data >> bit & 1)
    return (data << CHECK_BITS | check).to_bytes(5, "little")
