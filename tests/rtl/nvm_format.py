"""docs/nvm-format.md in Python, written from that page: what the RTL must put on the medium."""

import struct
import zlib

SUPERBLOCKS = (0, 1024)
OFF, PLAIN, RANDOMIZED = range(3)


def sealed(body):
    return body + struct.pack("<I", zlib.crc32(body))


def record(moves, start, gap):
    return sealed(struct.pack("<QQQI", moves, start, gap, 0))


def keyed_hash(key, value):
    def substitute(h):
        return int("".join("C56B90AD3EF84712"[int(digit, 16)] for digit in f"{h:04x}"), 16)

    h = substitute((key ^ value ^ value >> 16 ^ value >> 32) & 0xFFFF)
    return substitute((h ^ h << 5 ^ h >> 11 ^ h << 10 ^ h >> 6) & 0xFFFF)


class Format:
    """The format that these settings give a device, whose bytes are `cells`."""

    def __init__(
        self, cells, *, line, page, pages, persistent, leveling, interval, limit, seed, spares=0
    ):
        self.cells, self.line, self.page, self.persistent = cells, line, page, persistent
        self.leveling, self.interval, self.spares = leveling, interval, spares
        self.keys = [(seed >> 16 * n ^ seed >> 48) & 0xFFFF for n in range(3)]
        self.lines = pages * page // line
        self.regions = next(1 << n for n in range(32) if self.lines >> n <= limit)
        self.granule = max(self.regions, 32, (1 << self.lines.bit_length()) // 512)
        self.notes_bytes = 2048 * ((64 + spares + 15) // 16 if spares else 1)
        self.base = -(-(self.notes_bytes // line + spares) // self.regions) * self.regions
        left = self.lines - self.base - 3 * self.regions - self.lines // (interval + 1)
        self.data_lines = left // self.granule * self.granule
        self.frames = self.data_lines * line // page

    def superblock(self, version=2):
        fields = [version, self.line.bit_length() - 1, self.page.bit_length() - 1, self.leveling]
        fields += [self.interval, self.lines, self.data_lines, self.regions, self.granule]
        fields += [self.persistent, *self.keys, self.spares]
        return sealed(struct.pack("<8sHBBHHQQIII3HI6x", b"TANDEMNV", *fields))

    def ring(self, region):
        """The addresses of a region's ring lines."""
        first = self.base + self.data_lines + self.regions + region
        return [line * self.line for line in range(first, self.lines, self.regions)]

    def new_lines(self):
        """The first 64 bytes of each line that a format gives more than zeros, by address."""
        rings = [address for region in range(self.regions) for address in self.ring(region)]
        records = dict.fromkeys(rings, 2 * self.record_after(0))
        return dict.fromkeys(SUPERBLOCKS, self.superblock()) | records

    def state(self, region):
        """The newest record's moves, start and gap; those of a format if there is none."""
        copies = [
            self.cells[a + half : a + half + 32] for a in self.ring(region) for half in (0, 32)
        ]
        valid = [struct.unpack("<QQQ", c[:24]) for c in copies if sealed(c[:28]) == c]
        return max(valid, default=(0, 0, self.data_lines))

    def record_after(self, moves):
        """The record that Start-Gap must have reached after this many moves."""
        rows = self.data_lines // self.regions
        turns, steps = divmod(moves, rows + 1)
        return record(moves, turns % rows * self.regions, (rows - steps) * self.regions)

    def place(self, x):
        if self.leveling != RANDOMIZED:
            return x
        low, a = self.granule - 1, max(self.regions, 16) - 1
        b = low & ~a
        x ^= keyed_hash(self.keys[0], x & ~a) * 0x100010001 & a
        x = (
            x + (keyed_hash(self.keys[1], x & low) * self.data_lines >> 16 & ~low)
        ) % self.data_lines
        return x ^ keyed_hash(self.keys[2], x & ~b) * 0x100010001 & b

    def addresses(self):
        """Where each line of the data is now."""
        states = [self.state(region) for region in range(self.regions)]
        found = []
        for x in map(self.place, range(self.data_lines)):
            _, start, gap = states[x % self.regions]
            y = (x + start) % self.data_lines
            found.append((self.base + y + (self.regions if y >= gap else 0)) * self.line)
        return found

    def data(self):
        """The frames, one after the other."""
        return bytearray().join(self.cells[at : at + self.line] for at in self.addresses())
