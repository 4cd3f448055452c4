"""The adaptive policy by itself, with pages of 16 lines, between stand-ins for its neighbours."""

import cocotb
import pytest
from cocotb.triggers import RisingEdge

from block import drive, hold, packed, reset

PROMOTED, DEMOTED = 1, 2
MOVE_MIRROR = 2
LINES = 16
WEAR = 4  # the NVM writes of a swap
REST = 128 * LINES
SETTLE = 60  # cycles in which the threshold follows the times
VICTIM, HOT = 1000, 77
THRESHOLD = 12  # at the times that `Policy.running` sets

case = cocotb.test(timeout_time=400_000, timeout_unit="ns")


class Policy:
    def __init__(self, dut):
        self.dut, self.swaps, self.marks = dut, [], []
        self.victim, self.victim_score, self.refusing = VICTIM - 1, 0, False

    @classmethod
    async def running(cls, dut, victim_score=0):
        """With a victim at hand."""
        policy = cls(dut)
        policy.victim_score = victim_score
        idle = "write_shift in_flight sampled valid cold_done swapped refused probe_done"
        await reset(dut, enable=1, hand_free=1, pair_ready=1, **dict.fromkeys(idle.split(), 0))
        for neighbour in (policy.hand, policy.engine, policy.table):
            cocotb.start_soon(neighbour())
        await policy.times(dram=100, nvm=190)
        assert policy.threshold == THRESHOLD
        await policy.touch(now=THRESHOLD)
        return policy

    async def wait(self, cycles):
        await hold(self.dut, cycles)

    async def pulse(self, pin):
        await self.wait(3)
        pin.value = 1
        await self.wait(1)
        pin.value = 0

    async def hand(self):
        while True:
            await RisingEdge(self.dut.searching_o)
            self.victim += 1
            self.dut.cold_page_i.value, self.dut.cold_score_i.value = self.victim, self.victim_score
            await self.pulse(self.dut.cold_done_i)

    async def engine(self):
        while True:
            await RisingEdge(self.dut.pair_valid_o)
            await self.wait(1)
            self.swaps.append((int(self.dut.pair_up_o.value), int(self.dut.pair_down_o.value)))
            await self.pulse(self.dut.refused_i if self.refusing else self.dut.swapped_i)

    async def table(self):
        while True:
            await RisingEdge(self.dut.probe_valid_o)
            while self.dut.probe_valid_o.value:
                await self.wait(1)
                pins = self.dut.probe_page_o, self.dut.probe_mark_o
                self.marks.append(tuple(int(pin.value) for pin in pins))
                await self.pulse(self.dut.probe_done_i)

    async def access(self, cycles, page=HOT, now=0, last=0, mark=0, **more):
        """One in each of so many cycles."""
        fields = {"persistent": 0, "pinned": 0, "nvm": 1, "write": 0, "tenant": 0, "lines": 1}
        access = packed((page, 28), *zip((fields | more).values(), (1, 1, 1, 1, 3, 5), strict=True))
        drive(self.dut, valid=1, access=access, now=now, last=last, mark=mark)
        await self.wait(cycles)
        self.dut.valid_i.value = 0

    async def load(self, nvm, in_flight, cycles=10_000, write=0):
        """A request in each cycle, so by Little's law each takes `in_flight` cycles."""
        self.dut.in_flight_i.value = in_flight << 11 * nvm
        await self.access(cycles, nvm=nvm, write=write, persistent=1, pinned=1)
        self.dut.in_flight_i.value = 0

    async def times(self, dram, nvm):
        for _ in range(50):
            await self.load(1, nvm, 200)
            await self.load(0, dram, 200)
        await self.wait(SETTLE)

    async def saturate(self):
        """DRAM has a standing queue, and takes 190 cycles to the NVM's 100."""
        await self.load(0, 190)
        await self.times(dram=190, nvm=100)

    async def touch(self, times=1, **fields):
        await self.access(times, **fields)
        await self.wait(40)

    async def spend(self, **fields):
        """How many swaps a page that is hot enough gets, one after the other."""
        before = len(self.swaps)
        while self.in_credit >> fields.get("tenant", 0) & 1:
            await self.touch(now=LINES, **fields)
            if self.demoting:
                await self.load(0, 190, REST)
        await self.touch(now=2 * LINES, **fields)
        return len(self.swaps) - before

    @property
    def threshold(self):
        return int(self.dut.outlook_o.value) & 0xFFFF

    @property
    def in_credit(self):
        return int(self.dut.outlook_o.value) >> 16 & 0xFF

    @property
    def demoting(self):
        return int(self.dut.outlook_o.value) >> 24


@case
async def the_threshold_follows_the_tiers_times_and_closes_when_they_are_close(dut):
    policy = await Policy.running(dut)
    for dram, nvm, threshold in [(10, 900, 6), (100, 130, 26), (100, 120, 0), (200, 200, 0)]:
        await policy.times(dram, nvm)
        assert policy.threshold == pytest.approx(threshold, rel=0.1)  # a time may be 1 off
    await policy.touch(now=60_000)
    await policy.touch(now=60_000, nvm=0)
    assert not policy.swaps and not policy.marks

    await policy.load(0, 140)
    await policy.wait(SETTLE)
    assert policy.threshold == pytest.approx(6 * 200 / (200 - 140), abs=1)
    await policy.load(0, 40, cycles=40_000, write=1)
    await policy.wait(SETTLE)
    assert policy.threshold == pytest.approx(6 * 200 / (200 - 160), abs=2)


@case
async def a_tier_that_stands_still_never_comes_to_look_fast(dut):
    policy = await Policy.running(dut)
    dut.in_flight_i.value = 1000
    await policy.wait(200)
    for _ in range(40):
        assert policy.demoting or policy.threshold == 0
        await policy.wait(500)


@case
async def no_swap_pays_while_both_tiers_stand_still_and_dram_is_a_little_slower(dut):
    policy = await Policy.running(dut)
    dut.in_flight_i.value = 900 << 11 | 1000
    for _ in range(14):
        await policy.wait(500)
        assert policy.threshold == 0


@case
async def a_slow_past_of_dram_is_forgotten_only_if_it_gets_next_to_no_requests(dut):
    policy = await Policy.running(dut)
    await policy.times(dram=300, nvm=200)
    for nvm_requests, threshold in ((160, 0), (1000, 6)):
        for _ in range(8000 // nvm_requests):
            await policy.load(1, 200, nvm_requests)
            await policy.load(0, 300, 10)
        assert policy.threshold == pytest.approx(threshold, rel=0.4)  # DRAM's time is not 0


@case
async def a_page_is_promoted_when_it_passes_the_threshold_and_twice_the_victims_score(dut):
    policy = await Policy.running(dut, victim_score=15)
    await policy.touch(now=THRESHOLD, last=29)
    for barred in ({"nvm": 0}, {"persistent": 1, "write": 1}, {"pinned": 1}):
        await policy.touch(now=500, **barred)
    assert not policy.swaps
    await policy.touch(now=THRESHOLD, last=30)
    assert policy.swaps == [(HOT, VICTIM)]
    assert policy.marks == [(HOT, PROMOTED), (VICTIM, DEMOTED)]

    await policy.touch(page=VICTIM + 1, nvm=0, now=16)
    dut.write_shift_i.value = 2
    await policy.touch(page=5, now=10 << 16 | 3)
    assert len(policy.swaps) == 1
    await policy.touch(page=5, now=10 << 16, last=1 << 16)
    assert policy.swaps[1:] == [(5, VICTIM + 1)]


@case
@cocotb.parametrize((("victim", "needed"), [(1, THRESHOLD + 16), (2, 2 * LINES + 1)]))
async def the_victim_counts_16_times_until_a_score_is_more_than_a_scans(dut, victim, needed):
    policy = await Policy.running(dut, victim_score=victim)
    await policy.touch(now=needed - 1)
    assert not policy.swaps
    await policy.touch(now=needed)
    assert policy.swaps == [(HOT, VICTIM)]


@case
async def a_hot_page_is_demoted_only_while_a_standing_queue_makes_dram_the_slower_tier(dut):
    policy = await Policy.running(dut)
    await policy.load(1, 5, cycles=30_000)
    await policy.load(0, 12)
    await policy.touch(now=500, nvm=0)
    assert policy.threshold == 0 and not policy.demoting

    await policy.load(0, 145)
    await policy.times(dram=145, nvm=100)
    assert policy.threshold == 0

    await policy.saturate()
    assert policy.threshold == THRESHOLD and policy.demoting
    await policy.touch(now=500, nvm=0)  # the victim in DRAM is of no use now
    assert dut.in_nvm_o.value and not policy.swaps
    await policy.wait(REST)
    await policy.touch(now=500)
    await policy.touch(now=THRESHOLD - 1, nvm=0)
    await policy.touch(now=THRESHOLD, nvm=0)
    assert policy.swaps == [(VICTIM + 1, HOT)]
    assert policy.marks == [(VICTIM + 1, PROMOTED), (HOT, DEMOTED)]

    for swaps in (1, 2):  # the next waits for the times to follow
        await policy.wait(REST // 2)
        await policy.touch(now=500, nvm=0)
        assert len(policy.swaps) == swaps


@case
async def a_sampled_score_must_make_up_for_one_samples_weight(dut):
    policy = await Policy.running(dut)
    dut.sampled_i.value = 3
    await policy.wait(5)
    await policy.touch(now=THRESHOLD + 6)
    assert not policy.swaps
    await policy.touch(now=THRESHOLD + 7)
    assert policy.swaps == [(HOT, VICTIM)]


@case
async def a_victim_that_nothing_beats_is_replaced_but_seldom(dut):
    policy = await Policy.running(dut, victim_score=100)
    await policy.touch(now=20)
    assert policy.victim == VICTIM
    await policy.wait(REST)
    for _ in range(2):
        await policy.touch(now=20)
        assert policy.victim == VICTIM + 1


@case
async def nine_swaps_are_risked_and_one_more_for_64_times_a_swaps_writes(dut):
    policy = await Policy.running(dut)
    policy.refusing = True
    await policy.touch(now=LINES)
    assert len(policy.swaps) == 1 and not policy.marks  # and it costs nothing
    policy.refusing = False
    await policy.touch(1000, write=1)
    assert await policy.spend() == 9

    await policy.touch(64 * WEAR - 1, write=1)
    await policy.touch(1000, write=1, nvm=0)
    assert not policy.in_credit
    await policy.touch(write=1)
    assert policy.in_credit == 0b11
    assert await policy.spend(tenant=1) == 1


@case
async def the_writes_that_swaps_have_saved_pay_for_any_tenants_next(dut):
    policy = await Policy.running(dut)
    await policy.spend()
    await policy.touch(3, write=1, mark=DEMOTED, lines=2, tenant=1)
    await policy.touch(100, write=1, nvm=0, mark=PROMOTED, now=LINES)  # no reuse
    await policy.touch(6 + 2 * WEAR, write=1, nvm=0, mark=PROMOTED, tenant=1, now=LINES + 1)
    assert await policy.spend() == 2


@case
@cocotb.parametrize(demoting=[False, True])
async def the_time_that_a_tenants_swaps_have_saved_pays_for_its_own(dut, demoting):
    policy = await Policy.running(dut)
    await policy.spend()
    gained, lost = (DEMOTED, PROMOTED) if demoting else (PROMOTED, DEMOTED)
    if demoting:
        await policy.saturate()
    gain = {"mark": gained, "nvm": not demoting, "pinned": 1, "now": LINES + 1}
    await policy.touch(20, **gain | {"now": LINES})  # no reuse
    await policy.touch(LINES - 1, **gain)
    await policy.touch(3, mark=lost, lines=2)
    await policy.touch(6, **gain)
    assert not policy.in_credit
    await policy.touch(**gain)
    assert policy.in_credit == 0b01
    await policy.touch(5, lines=policy.threshold, **gain)
    assert await policy.spend(nvm=not demoting, tenant=1) == 0
    assert await policy.spend(nvm=not demoting) == 6


@case
async def a_proven_page_may_run_its_tenant_into_debt_and_repays_that_by_waiting(dut):
    policy = await Policy.running(dut)
    await policy.spend()
    for tenant in (0, 0, 1):
        await policy.touch(page=5 + tenant, now=2 * LINES + 1, tenant=tenant)
    assert policy.swaps[9:] == [(5, VICTIM + 9), (6, VICTIM + 10)]

    await policy.touch(100, now=2 * LINES + 1, nvm=0)  # only a page that waits repays
    for accesses, swaps in ((32 * (THRESHOLD - 1), 11), (32 * 2, 12)):
        dut.in_flight_i.value = 190 << 11  # which keeps the NVM's time
        await policy.access(accesses, now=2 * LINES + 1)
        dut.in_flight_i.value = 0
        await policy.wait(40)
        assert len(policy.swaps) == swaps


@case
async def nothing_is_earned_while_the_tiers_are_equally_fast(dut):
    policy = await Policy.running(dut)
    await policy.spend()
    await policy.times(dram=100, nvm=100)
    await policy.touch(2 * LINES, mark=PROMOTED, now=LINES + 1)
    assert not policy.in_credit


@case
async def another_policy_withdraws_the_offer_and_clears_the_accounts(dut):
    policy = await Policy.running(dut)
    dut.pair_ready_i.value = 0
    await policy.touch(now=LINES)
    assert dut.pair_valid_o.value
    dut.enable_i.value = 0
    await policy.wait(REST)
    await policy.touch(now=500)
    assert not dut.pair_valid_o.value and not dut.outlook_o.value
    assert policy.victim == VICTIM + 1 and not policy.marks


@case
async def a_victim_serves_once_even_if_the_hand_is_too_busy_to_find_the_next(dut):
    policy = await Policy.running(dut)
    dut.hand_free_i.value = 0
    for page in (HOT, HOT + 1):
        await policy.touch(page=page, now=LINES)
    assert policy.victim == VICTIM and policy.swaps == [(HOT, VICTIM)]
    dut.hand_free_i.value = 1
    await policy.wait(10)
    await policy.touch(page=HOT + 1, now=LINES)
    assert policy.swaps[1:] == [(HOT + 1, VICTIM + 1)]


@case
async def a_reset_forgets_the_tiers_times(dut):
    policy = await Policy.running(dut)
    await policy.pulse(dut.rst_i)
    await policy.wait(2 * SETTLE)
    assert policy.threshold == 0


@case
async def a_persistent_page_is_mirrored_for_a_quarter_of_the_threshold_in_reads(dut):
    policy = await Policy.running(dut)
    await policy.wait(REST)
    await policy.touch(now=THRESHOLD // 4, persistent=1)
    assert dut.vacant_o.value and not policy.swaps  # the victim at hand was a page
    await policy.touch(now=THRESHOLD // 4 - 1, last=1000 << 16, persistent=1)
    await policy.touch(now=1000 << 16, persistent=1)
    assert not policy.swaps
    frame = policy.victim
    await policy.touch(now=THRESHOLD // 4, persistent=1)
    assert (policy.swaps, policy.marks) == ([(HOT, frame)], [(HOT, PROMOTED)])
    await policy.access(1, now=THRESHOLD // 4, persistent=1)
    await RisingEdge(dut.pair_valid_o)
    assert dut.pair_kind_o.value == MOVE_MIRROR


@case
async def a_swap_is_paid_for_though_accesses_keep_the_accounts_busy(dut):
    policy = await Policy.running(dut)
    await policy.access(1, now=LINES)
    await policy.access(200, page=5, nvm=0, mark=PROMOTED)  # a first pass, which earns nothing
    assert len(policy.swaps) == 1
    await policy.wait(40)
    assert await policy.spend() == 8
