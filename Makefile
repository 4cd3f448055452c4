# Every target works in a fresh clone, without root, given make, g++ and Python 3.11 or later.
PYTHON ?= python3
VENV   := .venv/bin
TOOLS  := .tools/bin

DEMO_TRACES   := sim/traces/sort.trace.gz
DEMO_POLICIES := none queue adaptive all-dram
FIGURES        = $(VENV)/python -m benchmarks $(if $(TRACES),--traces "$(TRACES)")
PYTEST        := $(VENV)/pytest -n auto --dist worksteal
WARNINGS      := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror

.DEFAULT_GOAL := help
.PHONY: help setup run test test-all formal lint lint-rtl lint-python lint-c format synth bench lifetime \
        power sharing placement nyx regs traces lock clean features netlist bitstream load soc-sim \
        soak coverage mutate fuzz reading test-docs test-install picture figures manual linux-sim \
        test-linux

help:
	@sed -n 's/^##@ \(.*\)/\n\1/p; s/^\([a-z-]*\):.*## /  \1\t/p' Makefile | expand -t 16 | tail -n +2

##@ Every day

run: setup ## replay a demo trace through the RTL under several policies
	$(VENV)/tandem run $(DEMO_TRACES) $(DEMO_POLICIES:%=--policy %) --cycles 3000000

test: setup ## run the quick tests and proofs
	$(PYTEST) -m "not slow and not variant"

lint: lint-rtl lint-python lint-c ## lint all code, and check that generated files are current
	$(TOOLS)/actionlint .github/workflows/*.yml

format: setup ## format the Python, C and C++
	$(VENV)/ruff check --quiet --fix-only
	$(VENV)/ruff format --quiet
	$(VENV)/clang-format -i $(C_SOURCES) $(CLIENTS) $(FIRMWARE) $(LINUX)

setup: .tools/installed ## install the tandem command in .venv and the EDA tools in .tools

.venv/installed: requirements.lock pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit("Python 3.11 or later is needed: make PYTHON=..." if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv
	$(VENV)/pip install --quiet --require-hashes -r requirements.lock
	$(VENV)/pip install --quiet --no-deps --no-build-isolation --editable .
	$(VENV)/python -m compileall -q sim/tandem
	@touch $@

.tools/installed: tools/install_eda.py .venv/installed
	TANDEM_TOOLS= $(VENV)/python tools/install_eda.py
	@touch $@

clean: ## remove builds; the tools stay
	rm -rf build

##@ FPGAs and Linux

soc-sim: setup ## boot the SoC in Verilator, on a pseudo-terminal (OPTIONS=--help)
	$(VENV)/python -m tandem_fpga.simulation $(OPTIONS)

SOC = "$(BOARD)" $(VARIANT:%=--variant %)

bitstream: setup ## build the SoC for BOARD=ecpix5, ulx3s or arty (SEED="1 2", VARIANT=spi, linux or stock)
	$(VENV)/python -m tandem_fpga.bitstream build $(SOC) $(if $(SEED),--seed $(SEED))

load: setup ## load that bitstream into the board (needs openFPGALoader; LOADER=its name)
	$(VENV)/python -m tandem_fpga.bitstream load $(SOC) $(LOADER:%=--loader %)

linux-sim: setup ## build Linux, and boot it on the simulated SoC (needs Debian 12; OPTIONS=--help)
	$(VENV)/python -m tandem_fpga.linux $(OPTIONS)

synth: setup ## area and Fmax on an ECP5-85F (SEED=N picks the placer's seed)
	$(FIGURES) --print synth $(SEED:%=--seed %)

features: setup ## the area of each optional feature
	$(FIGURES) --print features

##@ Longer checks

test-all: setup ## run all tests and proofs, with the core in six configurations
	$(PYTEST)

test-docs: setup ## run every command in the README and the manual
	$(VENV)/pytest tests/workbench/test_docs.py tests/firmware/test_tutorial.py

test-install: setup ## install from a wheel and from git, each in a new environment, and run there
	$(VENV)/pytest tests/workbench/test_install.py

test-linux: setup ## boot Linux, test its memory, write files, cut the power, and find them again
	$(VENV)/python tests/linux/check.py $(OPTIONS)

formal: setup ## run the proofs alone
	$(PYTEST) tests/formal

soak: setup ## 100 million random requests, with mishaps, on 20 random builds (OPTIONS=--help)
	PYTHONPATH=tests/pins $(VENV)/python tests/soak/soak.py $(OPTIONS)

power: setup ## cut the power 100,000 times and at every cycle of a move or repair; plant bad lines
	PYTHONPATH=tests/pins $(VENV)/python tests/power/campaign.py

netlist: setup ## run the data-integrity test on the core's ECP5 netlist
	$(VENV)/pytest tests/rtl/top/test_netlist.py

coverage: setup ## line, toggle and functional coverage of the RTL
	$(VENV)/python tests/coverage/measure.py $(OPTIONS)

mutate: setup ## run the tests and proofs on 300 mutants of the RTL (OPTIONS=--help)
	PYTHONPATH=tests/formal $(VENV)/python tests/mutation/mutate.py $(OPTIONS)

fuzz: setup ## fuzz the trace readers for ten minutes (needs clang++; OPTIONS=--help)
	$(VENV)/python tests/traces/fuzz.py $(OPTIONS)

##@ Measuring

figures: setup ## measure what is out of date, and write it into the manual (TRACES=DIR, PARTS="...")
	$(FIGURES) $(PARTS) $(OPTIONS)

manual: setup ## write the manual's figures from benchmarks/figures.json, without measuring
	$(FIGURES) --write

PERFORMANCE := data-path simulator speedups no-gain worst-case scaling area

bench: setup ## measure the data path; with TRACES=DIR the policies, scale and area too, or only PARTS="..."
	$(FIGURES) --print $(or $(PARTS),$(if $(TRACES),$(PERFORMANCE),data-path))

lifetime: setup ## measure wear leveling, with runs to wear-out; with TRACES=DIR also on the mixes
	$(FIGURES) --print lifetime

placement: setup ## measure queue-c, rapp and kevlar on the mixes in TRACES=DIR
	$(FIGURES) --print in-c kevlar

sharing: setup ## measure the tenants' limits and the scheduler
	$(FIGURES) --print sharing

nyx: setup ## measure the sharing policies
	$(FIGURES) --print nyx

reading: setup ## measure the time and memory of reading each format; with TRACES=DIR also the mixes
	$(FIGURES) --print reading

##@ Generated files

regs: setup ## regenerate the register block, C header and manual from rtl/regs/tandem.rdl
	$(VENV)/python tools/generate_registers.py

traces: setup ## capture the demo traces again (needs valgrind)
	$(VENV)/python tools/capture_traces.py

picture: setup ## take the README's picture of a report again (needs Chromium)
	PYTHONPATH=tests/workbench $(VENV)/python tools/picture.py

lock: ## update requirements.lock from pyproject.toml (needs uv)
	uv pip compile --quiet --universal --python-version 3.11 --all-extras --generate-hashes \
	  --no-header --no-annotate pyproject.toml -o requirements.lock

# The parts of `make lint`.

lint-rtl: setup
	$(VENV)/python tools/generate_registers.py --check
	$(TOOLS)/verilator --quiet --lint-only -Wall --assert -F rtl/tandem.f --top-module tandem_axi
	for variant in "" "-GSpiNvm=1 -GDataWidth=32 -GPortWidth=16 -GPortAddrBits=26"; do \
	  $(TOOLS)/verilator --quiet --lint-only -Wall --assert -F rtl/tandem.f \
	    --top-module tandem_litedram $$variant || exit 1; \
	done
	$(TOOLS)/verilator --quiet --lint-only -Wall -Wno-UNUSEDPARAM -F rtl/tandem.f \
	  --top-module tandem_traffic
	$(TOOLS)/verilator --quiet --lint-only -Wall -Wno-UNUSEDPARAM --assert -F rtl/tandem.f \
	  --top-module tandem_interleaver
	$(TOOLS)/verilator --quiet --lint-only -Wall --assert -F rtl/tandem.f tests/coverage/bins.sv \
	  --top-module tandem_axi
	for model in tests/formal/stand_ins/*.sv tests/rtl/top/block_ram.sv; do \
	  $(TOOLS)/verilator --quiet --lint-only -Wall $$model || exit 1; \
	done
	for proof in tests/formal/*_proof.sv; do \
	  $(TOOLS)/verilator --quiet --lint-only -Wall --assert tests/formal/proofs.vlt -F rtl/tandem.f \
	    -y tests/formal/parts -Itests/formal/lemmas tests/formal/parts/*_pkg.sv $$proof \
	    --top-module $$(basename $$proof .sv) || exit 1; \
	done

lint-python: setup
	$(VENV)/ruff check
	$(VENV)/ruff format --check
	$(VENV)/mypy
	$(VENV)/lint-imports --no-cache --no-logo
	$(VENV)/python -m benchmarks --check

C_SOURCES := $(filter-out tests/library/%.cpp,$(wildcard sim/*/*.[ch]pp tests/*/*.[ch]pp))
CLIENTS   := $(wildcard sim/library/*/*.[ch] sim/library/*/*.cpp tests/library/*.cpp)
FIRMWARE  := $(filter-out %/tandem_regs.h,$(wildcard firmware/*/*.[ch] tests/firmware/*.c benchmarks/*/*.c))
LINUX     := $(wildcard linux/*/*.[ch])

# Building the models lints their RTL, and yields the headers that the C++ needs. The library's
# clients are compiled with the same warnings by their tests.
lint-c: setup
	$(VENV)/clang-format --dry-run --Werror $(C_SOURCES) $(CLIENTS) $(FIRMWARE) $(LINUX)
	for programs in sim/bench sim/library sim/linux sim/reader sim/soc tests/library tests/pins \
	    tests/formal tests/power tests/soak tests/traces tests/sim firmware tests/firmware linux; do \
	  $(TOOLS)/cppcheck --quiet --error-exitcode=1 --enable=warning,style,performance,portability \
	    --inline-suppr --suppress=useStlAlgorithm --suppress=normalCheckLevelMaxBranches \
	    $(addprefix -I ,$(wildcard firmware/*/)) -I sim/bench -I sim/reader -I sim/soc -I tests/pins \
	    -I sim/library/include $$programs || exit 1; \
	done
	$(VENV)/python tools/lint_firmware.py $(WARNINGS)
	includes=$$($(VENV)/python tools/model_includes.py) && \
	  g++ -std=c++17 -fsyntax-only $(WARNINGS) $$includes $(filter %.cpp,$(C_SOURCES))
