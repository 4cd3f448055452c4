"""`add_tandem` in a user's own SoCs: what it refuses, what it generates, and one in simulation."""

import re
import secrets
import subprocess
from pathlib import Path

import pytest
from litedram.frontend.wishbone import LiteDRAMWishbone2Native
from litex.build.generic_platform import Pins
from litex.soc.cores.video import video_data_layout
from litex.soc.integration.builder import Builder
from litex.soc.integration.soc import SoCRegion
from litex.soc.interconnect import stream, wishbone
from litex_boards.targets import lambdaconcept_ecpix5, radiona_ulx3s

import harness
from nvm_format import Format
from tandem import build
from tandem.lib import paths
from tandem.lib.errors import TandemError
from tandem_fpga import add_tandem, virtual_board
from tandem_fpga.guard import Guard

KIB, MIB = 1 << 10, 1 << 20
SPIN = 0x0000_006F  # RISC-V's `j .`


def ulx3s(**options):
    return radiona_ulx3s.BaseSoC(device="LFE5U-85F", integrated_rom_size=0x8000, **options)


def ecpix5(**options):
    soc = lambdaconcept_ecpix5.BaseSoC(integrated_rom_size=0x8000, **options)
    soc.platform.has_tandem_sources = True  # flattening them would take a minute
    return soc


def generate_headers(soc, folder):
    """The numbers that they define."""
    builder = Builder(soc, output_dir=str(folder), compile_software=False)
    soc.finalize()
    builder._generate_includes(with_bios=False)
    generated = Path(builder.generated_dir)
    text = "".join((generated / name).read_text() for name in ("mem.h", "soc.h"))
    found = re.findall(r"(?m)^#define (\w+) (0x[0-9a-f]+|\d+)L?$", text)
    return {name: int(value, 0) for name, value in found}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"HasQOS": 0}, "HasQos"),
        ({"AddrWidth": 32}, "AddrWidth follows from"),
        ({"spi": object()}, "the SPI part's spi_bytes 524,288"),
        ({"origin": 0x4000_0000}, "main_ram, .* overlaps origin=0x40000000"),
        ({"origin": 0x6100_0000}, "origin=0x61000000, .* must be a multiple"),
        ({"registers": 0x5000_0000}, "an address that the CPU caches"),
        ({"nvm_bytes": MIB + 1}, "nvm_bytes is 1,048,577"),
        ({"nvm_bytes": 31 * MIB}, "would take 33,554,432 of main_ram's 33,554,432"),
        ({"PersistBytes": MIB}, "PersistBytes is 1,048,576"),
        ({"main_ram": True, "MirrorBytes": 2 * MIB}, "no volatile window"),
        ({"seed": -1}, "up to 64 bits"),
        ({"main_ram": True, "origin": 0x6000_0000}, "main_ram=True puts it at 0x40000000"),
    ],
)
def test_arguments_that_would_not_work_are_refused(options, message):
    with pytest.raises(TandemError, match=message):
        add_tandem(ulx3s(), **{"dram_bytes": MIB, "nvm_bytes": MIB, **options})


def test_a_cpu_with_its_own_bus_to_the_dram_is_refused():
    with pytest.raises(TandemError, match="vexriscv_smp has its own bus to LiteDRAM"):
        add_tandem(ulx3s(cpu_type="vexriscv_smp"), MIB, MIB)


@pytest.mark.slow
@pytest.mark.parametrize(("standard", "guards"), [("wishbone", 0), ("axi", 1)])
def test_main_rams_port_is_guarded_where_a_burst_could_run_on_into_the_tiers(standard, guards):
    soc = ecpix5(bus_standard=standard)
    add_tandem(soc, 12 * MIB, 16 * MIB)
    soc.finalize()
    assert sum(isinstance(each, Guard) for _, each in soc.sdram.crossbar._submodules) == guards


def test_a_frame_buffer_in_the_tiers_is_refused():
    soc = ecpix5()
    add_tandem(soc, 32 * MIB, 64 * MIB)
    soc.bus.add_region("picture", SoCRegion(0x5980_0000, 16 * MIB, linker=True))
    with pytest.raises(TandemError, match="picture overlaps Tandem's tiers"):
        soc.finalize()


@pytest.mark.parametrize(
    ("dram", "nvm", "persistent_base"), [(32, 64, 0x7000_0000), (128, 256, 0x7600_0000)]
)
def test_the_headers_describe_windows_that_the_core_accepts(tmp_path, dram, nvm, persistent_base):
    soc = ecpix5()
    parameters = add_tandem(soc, dram * MIB, nvm * MIB).parameters
    overrides = [f"-G{name}={value}" for name, value in parameters.items()]
    lint = ["verilator", "--lint-only", "-Wno-WIDTH", "--top-module", "tandem_litedram", *overrides]
    subprocess.run([*lint, *paths.rtl_sources()], env=paths.tool_environment(), check=True)

    defined = generate_headers(soc, tmp_path)
    geometry = {"line": 256, "page": 4096, "leveling": 2, "interval": 100, "limit": 50_000}
    frames = Format(None, pages=nvm * 256, persistent=0, seed=0, **geometry).frames
    table = 32 * dram * 256 + 16 * frames
    volatile = (dram * MIB + frames * 4096 - nvm * MIB // 8 - table) // 4096 * 4096
    expected = {
        "TANDEM_VOLATILE_BASE": 0x6000_0000,
        "TANDEM_VOLATILE_SIZE": volatile,
        "TANDEM_PERSISTENT_BASE": persistent_base,
        "TANDEM_PERSISTENT_SIZE": nvm * MIB // 8,
        "TANDEM_REGISTERS_BASE": 0x8000_0000,
        "TANDEM_DRAM_BYTES": dram * MIB,
        "TANDEM_NVM_BYTES": nvm * MIB,
        "MAIN_RAM_SIZE": (512 - dram - nvm) * MIB,
    }
    assert {name: defined.get(name) for name in expected} == expected

    (tmp_path / "use.c").write_text(
        "#include <generated/mem.h>\n#include <generated/tandem_regs.h>\n"
        "uint32_t status(void) { return ((volatile tandem_t*)TANDEM_REGISTERS_BASE)->status; }\n"
    )
    compiler = ["gcc", "-fsyntax-only", "-Wall", "-Werror", "-Isoftware/include", "use.c"]
    subprocess.run(compiler, cwd=tmp_path, check=True)


@pytest.mark.parametrize("options", [{}, {"l2_size": 0}, {"bus_standard": "axi-lite"}])
def test_as_main_ram_the_volatile_window_is_the_only_way_to_the_dram(tmp_path, options):
    soc = ecpix5(**options)
    tandem = add_tandem(soc, 128 * MIB, 384 * MIB, main_ram=True)  # all of the chips
    defined = generate_headers(soc, tmp_path)
    assert defined["MAIN_RAM_BASE"] == defined["TANDEM_VOLATILE_BASE"] == 0x4000_0000
    assert defined["MAIN_RAM_SIZE"] == defined["TANDEM_VOLATILE_SIZE"] > 400 * MIB
    assert soc.sdram.crossbar.masters == tandem.dram_ports
    assert hasattr(tandem, "l2") == ("CONFIG_L2_SIZE" in defined) == ("l2_size" not in options)


def test_main_ram_on_a_dram_port_that_is_narrower_than_the_l2(tmp_path):
    soc = ulx3s()
    soc.platform.has_tandem_sources = True
    tandem = add_tandem(soc, 12 * MIB, 16 * MIB, main_ram=True)
    assert generate_headers(soc, tmp_path)["MAIN_RAM_SIZE"] > 24 * MIB
    assert soc.sdram.crossbar.masters == tandem.dram_ports


def test_a_frame_buffer_cannot_be_in_a_main_ram_that_tandem_maps():
    soc = ecpix5()
    add_tandem(soc, 32 * MIB, 64 * MIB, main_ram=True)
    soc.add_video_framebuffer(phy=stream.Endpoint(video_data_layout))
    with pytest.raises(TandemError, match="reads the DRAM past Tandem"):
        soc.finalize()


def test_the_registers_are_where_a_vexriscv_with_an_mmu_does_not_cache():
    soc = ecpix5(cpu_variant="linux")
    with pytest.raises(TandemError, match="an address that the CPU caches"):
        add_tandem(soc, MIB, MIB, registers=0x8000_0000)
    add_tandem(soc, MIB, MIB)
    assert soc.bus.regions["tandem_registers"].origin == 0xB000_0000


@pytest.mark.slow
def test_each_build_has_its_own_seed_unless_one_is_given():
    def seed(**options):
        return add_tandem(ecpix5(), MIB, MIB, **options).seed.storage.reset.value

    assert seed() != seed()
    assert seed(seed=7) == 7


def pin(soc, name, signal, output=False):
    soc.platform.add_extension([(name, 0, Pins(len(signal)))])
    pad = soc.platform.request(name)
    soc.comb += pad.eq(signal) if output else signal.eq(pad)


def add_master(soc, name):
    bus = wishbone.Interface(data_width=32, address_width=32, addressing="word")
    soc.bus.add_master(name, bus)
    soc.comb += [bus.stb.eq(bus.cyc), bus.sel.eq(0b1111)]
    for field in ("cyc", "we", "adr", "dat_w", "dat_r", "ack", "err"):
        pin(soc, f"{name}_{field}", getattr(bus, field), output=field in ("dat_r", "ack", "err"))


def add_port(soc, name):
    port = soc.sdram.crossbar.get_port()
    soc.comb += [port.wdata.valid.eq(1), port.wdata.we.eq(-1), port.rdata.ready.eq(1)]
    for field in ("cmd.valid", "cmd.we", "cmd.addr", "wdata.data"):
        channel, signal = field.split(".")
        pin(soc, f"{name}_{channel}_{signal}", getattr(getattr(port, channel), signal))
    for field in ("cmd.ready", "wdata.ready", "rdata.valid", "rdata.data"):
        channel, signal = field.split(".")
        pin(soc, f"{name}_{channel}_{signal}", getattr(getattr(port, channel), signal), output=True)


def add_alias(soc, origin):
    """All of the DRAM once more, through a port of its own."""
    bus = wishbone.Interface(data_width=32, address_width=32, addressing="word")
    soc.submodules += LiteDRAMWishbone2Native(bus, soc.sdram.crossbar.get_port(), origin)
    soc.bus.add_slave("alias", bus, SoCRegion(origin, 64 * MIB))


@pytest.mark.slow
def test_a_soc_with_an_l2_cache_and_more_masters_and_ports(tmp_path, monkeypatch):
    """soc_cases.py drives them."""
    monkeypatch.setattr(secrets, "randbits", lambda _: 1)  # so that the simulator stays cached
    soc = virtual_board.Target(
        75e6,
        "ddr3",
        l2_size=8192,
        bus_timeout=3000,
        integrated_rom_size=256,
        integrated_rom_init=[SPIN] * 64,
        ident_version=False,
    )
    add_master(soc, "early")
    add_port(soc, "before")
    tandem = add_tandem(soc, 320 * KIB, 256 * KIB)
    add_master(soc, "late")
    add_port(soc, "after")
    add_alias(soc, 0x5000_0000)
    pin(soc, "ready", tandem.ready, output=True)
    pin(soc, "interrupts", soc.cpu.interrupt, output=True)

    defined = generate_headers(soc, tmp_path)
    for bank, region in soc.csr.regions.items():
        at = region.origin
        for csr in region.obj if isinstance(region.obj, list) else []:
            defined[f"{bank}_{csr.name}"] = at
            at += 4 * -(-csr.size // 32)
    soc.build(build_dir=tmp_path, build_name="soc")
    sources = [paths.ROOT / "sim/soc/soc.vlt", paths.BENCH / "vexriscv.vlt", *paths.rtl_sources()]
    sources += [build.generated("soc.v", (tmp_path / "soc.v").read_text())]
    sources += [Path(source) for source, *_ in soc.platform.sources]
    harness.run("soc_cases", "soc", sources, [], defined, tmp_path)
