"""`tandem board` on ports that are missing, silent or garbled."""

import os
import random
import select
import threading
import tty
import zlib

import pytest

from marks import slow_but_for

INFO = b"version 1\nboard mock\nhertz 1000000\nfirmware rom\n"


def reply(line, text):
    crc = zlib.crc32(text + b"+", int(line.split(b"!")[-1][:8], 16))
    return b"\x02%s\x03+%08x\n" % (text, crc)


@pytest.fixture
def port():
    """Makes a pseudo-terminal whose other end answers each line with `answer(line)`."""
    ours, theirs = os.openpty()
    tty.setraw(theirs)
    stop, threads = threading.Event(), []

    def serve(answer):
        heard = b""
        while not stop.is_set():
            if select.select([ours], [], [], 0.02)[0]:
                *lines, heard = (heard + os.read(ours, 4096)).split(b"\n")
                os.write(ours, b"".join(map(answer, lines)))

    def make(answer):
        threads.append(threading.Thread(target=serve, args=(answer,)))
        threads[0].start()
        return os.ttyname(theirs)

    yield make
    stop.set()
    threads[0].join()
    os.close(ours)
    os.close(theirs)


def after_greeting(answer):
    return lambda line: reply(line, INFO) if line.endswith(b"info") else answer(line)


def test_a_missing_port_and_a_file_are_named(tandem, tmp_path):
    (tmp_path / "file").write_text("mine")
    for name, reason in (("gone", "is the board plugged in"), ("file", "not a serial port")):
        assert reason in tandem("board", "--port", tmp_path / name, status=2).stderr
    assert (tmp_path / "file").read_text() == "mine"


BAD_PORTS = {
    "is silent": lambda _: b"",
    "bytes that are not text": lambda _: bytes(random.Random(1).choices(range(128, 256), k=200)),
    "is not Tandem's console": lambda _: b"login: ",
    "commands or replies arrive damaged": lambda line: reply(line, INFO).replace(b"mock", b"muck"),
    "SoC of version 2": lambda line: reply(line, INFO.replace(b"version 1", b"version 2")),
    "does not answer `stats`": after_greeting(lambda _: b""),
    "`stats` arrives damaged": after_greeting(lambda _: b"\x15"),
    "has a wrong CRC": after_greeting(
        lambda line: reply(line, b"swaps 1\n").replace(b"s 1", b"s 3")
    ),
    "has no proper end": after_greeting(lambda line: reply(line, b"swaps 1\n")[:-3]),
    "`info` has no proper end": lambda _: b"\x02 12.5 kg\r\n" * 2,
    "to `info` has no proper": lambda _: b"\x02" + b"chatter " * 200,
    "fell silent": after_greeting(lambda _: b"\x02swaps"),
}


@pytest.mark.parametrize("message", slow_but_for([*BAD_PORTS][::4], BAD_PORTS))
def test_a_bad_port_is_explained(tandem, port, message):
    device = port(BAD_PORTS[message])
    result = tandem("board", "--port", device, "--timeout", 1.5, "-c", "stats", status=2)
    assert message in result.stderr and device in result.stderr and not result.stdout


def test_a_command_that_arrived_damaged_is_sent_again(tandem, port):
    answers = iter([lambda _: b"\x15", lambda line: reply(line, b"swaps 1\n")])
    device = port(after_greeting(lambda line: next(answers)(line)))
    assert tandem("board", "--port", device, "-c", "stats").stdout == "swaps 1\n"
