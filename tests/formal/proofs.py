"""The proofs: how each is closed, and a bug that it must find."""

from dataclasses import dataclass

Bug = tuple[str, str, str]  # in this file, this text replaced by that


@dataclass(frozen=True)
class Proof:
    """By default it is closed without bound by PDR."""

    name: str
    bug: Bug
    parameters: str = ""
    induction: int = 0  # closed without bound by induction over this many cycles
    bound: int = 0  # only checked for this many cycles
    prefix: int = 0  # cycles that are simulated first
    defines: str = ""  # SYNTHESIS leaves out the RTL's own assertions

    def __str__(self) -> str:
        return "-".join([self.name, *self.parameters.split()])


PROOFS = [
    Proof("fifo", ("fifo", "level_o != 1", "level_o != 0")),
    Proof("fifo", ("fifo", "FallThrough && !stored_q", "FallThrough && push_i"), "FallThrough=1"),
    Proof("deep_fifo", ("deep_fifo", "&& !pop &&", "&&")),
    Proof("slice", ("slice", "if (ready_o) spare_q", "spare_q")),
    Proof("arbiter", ("arbiter", "above_ahead : above_any", "above_any : above_any")),
    Proof("pool", ("pool", "free_q & ~lowest", "free_q & ~(lowest << 1)")),
    Proof("replay", ("replay", "issue_q  <= commit_q", "issue_q  <= issue_q - 1'b1")),
    Proof("replay", ("replay", "arm_i ? queued_q", "arm_i ? 1'b0"), "Bypass=1"),
    Proof("split", ("host_split", "8'(|(start & moving))", "8'd1"), bound=19),
    Proof("order", ("host_order", "eligible &= ~first_q", "eligible &= '1"), bound=10),
    Proof("order", ("host_order", "&= last_q | ~tail_q", "&= '1"), "Write=1", bound=10),
    Proof("port_read", ("host_read", "rready_i && piece_ends", "piece_ends"), induction=10),
    Proof("port_write", ("host_order", "|(handing_on & error_q)", "1'b0"), induction=10),
    Proof("lite", ("regs_port", " && !(s_axil_arvalid && write_o)", "")),
    Proof("commit", ("map_commit", "page < range.beyond", "page <= range.beyond")),
    Proof("issue", ("map_commit", "senior_q ? senior_room_i :", "")),
    Proof("map", ("map_table", "remap ? probe_frame_i :", ""), induction=7),
    Proof(
        "map",
        ("map_tags", "cacheable_q && sound", "cacheable_q"),
        "Damage=1",
        defines="UPSETS",
        induction=7,
    ),
    Proof("record", ("pkg", ">> word + 1)", ">> word)"), induction=1),
    Proof(
        "swap",
        ("map_commit", "media_line < swap_i.locked", "media_line + 1 < swap_i.locked"),
        induction=5,
    ),
    Proof(
        "swap",
        ("swap_engine", "second_q ? frame_a_q : frame_b_q", "frame_b_q"),
        "Window=2 Lines=4",
        induction=5,
    ),
    Proof("scramble", ("wear_scramble", "first_q & granule", "first_q"), induction=6),
    Proof("rotate", ("wear_rotate", "turned >= gap_q", "turned > gap_q"), induction=5),
    Proof("level", ("wear_path", "&& !stale", ""), "Regions=1", induction=8),
    Proof("level", ("wear_path", "&& !held", ""), "Regions=2", induction=8),
    Proof("regulator", ("qos_regulator", "some && settled &&", "some &&"), induction=6),
    Proof("regulator", ("qos_bucket", "room > 1", "room > 0"), "Writes=1", induction=6),
    Proof(
        "schedule", ("schedule_window", "&& in_req_q.durable == open_durable_q", ""), induction=4
    ),
    Proof("schedule", ("schedule_banks", " - 3'(freed[1][b])", ""), "Live=1", bound=18),
    Proof("queue", ("media_queue", "int'(words) < Words - 1", "int'(words) < Words"), induction=5),
    Proof("media", ("media", "<= error_for(SourceCopy)", "<= '0"), induction=3),
    Proof("media_axi", ("media_axi", "!being_written && ", "")),
    Proof(
        "litedram",
        ("media_litedram", "(wdata_valid_i && word_free));", "wdata_valid_i);"),
        induction=3,
    ),
    Proof("litedram", ("media_litedram_lane", " && int'(reads) != Reads", ""), "Lanes=1 Parts=2"),
    Proof("batch", ("media_litedram_batch", "(!write_o && !conflict &&", "(!write_o &&")),
    Proof("accounts", ("swap_accounts", "[Bits-1-:4] == 0", "[Bits-1-:6] == 0"), induction=4),
    Proof("emulator", ("media_emulator", "erring_q ? error_q : '1", "'1")),
    Proof("regs", ("qos", "answer_o <=", "answer_o <= 1'b1 ||"), defines="SYNTHESIS"),
    Proof("reset", ("regs_control", ", ready_o, fin", ", fin"), defines="SYNTHESIS", induction=3),
    Proof(
        "core",
        ("map_commit", "media_line < swap_i.moved", "1'b0"),
        "Swap=1",
        bound=36,
        prefix=1542,
    ),
    Proof("core", ("wear_path", "&& !held", ""), "Swap=0", bound=36, prefix=1618),
]

# What `make test` proves: each takes seconds.
QUICK = {
    *("fifo", "fifo-FallThrough=1", "deep_fifo", "slice", "arbiter", "pool"),
    *("lite", "map", "record", "swap", "scramble", "rotate", "level-Regions=2"),
    *("regulator", "media", "litedram", "batch", "accounts", "emulator"),
}
