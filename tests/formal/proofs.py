"""The proofs: how each is closed, and a bug that it must find."""

from dataclasses import dataclass

Bug = tuple[str, str, str]  # in this file, this text replaced by that


@dataclass(frozen=True)
class Proof:
    """By default it is closed without bound by PDR."""

    name: str
    bug: Bug
    parameters: str = ""
    defines: str = ""  # SYNTHESIS leaves out the RTL's own assertions
    induction: int = 0  # closed without bound by induction over this many cycles
    kissat: bool = False  # its step is too hard for Yices, which alone shows why one fails
    bound: int = 0  # only checked for this many cycles
    prefix: int = 0  # cycles that are simulated first; explore.cpp then checks it
    reach: bool = False  # its cover is an assertion, under the parameter Reach

    def __str__(self) -> str:
        return "-".join([self.name, *self.parameters.split(), *self.defines.lower().split()])


PROOFS = [
    Proof("fifo", ("fifo", "level_o != 1", "level_o != 0")),
    Proof("fifo", ("fifo", "FallThrough && !stored_q", "FallThrough && push_i"), "FallThrough=1"),
    Proof("deep_fifo", ("deep_fifo", "write_q != read_q && !clear_i", "write_q != read_q")),
    Proof("slice", ("slice", "if (ready_o) spare_q", "spare_q")),
    Proof("arbiter", ("arbiter", "above_ahead : above_any", "above_any : above_any")),
    Proof("pool", ("pool", "free_q & ~lowest", "free_q & ~(lowest << 1)")),
    Proof("replay", ("replay", "issue_q  <= commit_q", "issue_q  <= issue_q - 1'b1")),
    Proof("replay", ("replay", "arm_i ? queued_q", "arm_i ? 1'b0"), "Bypass=1"),
    Proof("split", ("host_split", "8'(|(start & moving))", "8'd1"), bound=19),
    Proof("order", ("host_order", "eligible &= ~first_q", "eligible &= '1"), bound=10),
    Proof("order", ("host_order", "&= last_q | ~tail_q", "&= '1"), "Write=1", bound=10),
    Proof("port_read", ("host_read", "rready_i && segment_ends", "segment_ends"), induction=10),
    Proof("port_write", ("host_order", "|(handing_on & error_q)", "1'b0"), induction=10),
    Proof("interleaver", ("interleave_route", "channels_q[order] == channel_o && ", ""), bound=10),
    Proof("lite", ("regs_port", " && !(s_axil_arvalid && write_o)", "")),
    Proof("commit", ("commit_check", "page < range.beyond", "page <= range.beyond")),
    Proof("starvation", ("commit_decide", "checked_i.favored ? rooms_i[p].favored :", "")),
    Proof("merge", ("commit_merge", "valid_o && free_i", "valid_o")),
    Proof(
        "translate", ("translate", "locked_q <= updating &&", "locked_q <= 1'b0 &&"), induction=7
    ),
    Proof(
        "translate",
        ("translate_cache", "!blind[way] && sound &&", "!blind[way] &&"),
        defines="UPSETS",
        induction=7,
    ),
    Proof("entry", ("translate_decode", "stored_q ^ blamed", "stored_q"), bound=3),
    Proof(
        "mover",
        ("commit_check", "media_line < swap_i.locked", "media_line + 1 < swap_i.locked"),
        induction=5,
    ),
    Proof(
        "mover",
        ("mover_swap", "second_q ? frame_a_q : frame_b_q", "frame_b_q"),
        "Window=2 Lines=4",
        induction=5,
    ),
    Proof("mover", ("mover_swap", "zeroed_page_i == page_a_q", "1'b0"), "Empties=1", induction=5),
    Proof(
        "frames",
        ("mover", "mirror_status.ready ? swap : fill", "fill.active ? fill : swap"),
        defines="SYNTHESIS",
        induction=6,
        kissat=True,
        reach=True,
    ),
    Proof("tags", ("heat_tags", "probe_i.valid && !probing_q", "probe_i.valid")),
    Proof("twins", ("fabric_twins", "push_q || in_dram_q != '0", "in_dram_q != '0")),
    Proof(
        "geometry",
        ("format_geometry", "coarse | line_t'(region_mask_q) | (", "coarse & ("),
        bound=48,
    ),
    Proof("scramble", ("level_scramble", "first_q & granule", "first_q"), induction=6),
    Proof("rotate", ("level_rotate", "turned >= gap_q", "turned > gap_q"), induction=5),
    Proof("level", ("level_path", "&& !stale", ""), "Regions=1", induction=8),
    Proof("level", ("level_path", "&& !held", ""), "Regions=2", induction=8),
    Proof("table", ("spare_table", "entry.used && !matches_key", "1'b0")),
    Proof(
        "retire",
        ("spare_repair", "{error_i, error_i ? Note : Verify}", "{1'b0, Note}"),
        induction=4,
        reach=True,
    ),
    Proof("regulator", ("qos_regulator", "some && settled &&", "some &&"), induction=6),
    Proof("regulator", ("qos_bucket", "room > 1", "room > 0"), "Writes=1", induction=6),
    Proof(
        "schedule", ("schedule_window", "&& in_req_q.durable == open_durable_q", ""), induction=4
    ),
    Proof("schedule", ("schedule_banks", " - 3'(freed[1][b])", ""), "Live=1", bound=18),
    Proof("queue", ("fabric_queue", "int'(words) < Words - 1", "int'(words) < Words"), induction=5),
    Proof("fabric", ("fabric", " || error_for(SourceHeat)", ""), induction=3),
    Proof("media_axi", ("media_axi", "!being_written && ", "")),
    Proof(
        "litedram",
        ("media_litedram", "(wdata_valid_i && word_free));", "wdata_valid_i);"),
        induction=3,
    ),
    Proof("litedram", ("media_litedram_lane", " && int'(reads) != Reads", ""), "Lanes=1 Parts=2"),
    Proof("batch", ("media_litedram_batch", "(!write_o && !conflict &&", "(!write_o &&")),
    Proof("balance", ("policy_balance", "? negative : full", "? 1'b0 : full"), induction=2),
    Proof("emulator", ("media_emulator", "erring_q ? error_q : '1", "'1")),
    Proof("regs", ("qos_tenants", "'{valid: asked_q[1],", "'{valid: 1'b1,"), defines="SYNTHESIS"),
    Proof("reset", ("control", ", ready_q, fin", ", fin"), defines="SYNTHESIS", induction=3),
    Proof(
        "core",
        ("commit_check", "media_line < swap_i.moved", "1'b0"),
        "Swap=1",
        bound=240,
        prefix=3232,
        reach=True,
    ),
    Proof("core", ("level_path", "&& !held", ""), "Swap=0", bound=160, prefix=3318, reach=True),
]

# What `make test` proves: each takes seconds.
QUICK = {
    *("fifo", "fifo-FallThrough=1", "deep_fifo", "slice", "arbiter", "pool"),
    *("lite", "commit", "merge", "entry", "mover", "scramble", "rotate"),
    *("table", "retire", "twins"),
    *("regulator", "fabric", "litedram", "balance", "emulator"),
}
