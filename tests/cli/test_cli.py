import json
import os
import re
import signal
import subprocess
import sys
import time

import pytest

from standins import BANK, ROOT, SAMPLES

MOORED = "We moored the boat by the muddy bank."
COMMAND = [sys.executable, "-m", "wsdmeta_cli"]


def test_an_answer_shows_target_sense_confidence_runner_up_and_nearest_example(cli):
    money, river = "money: The [bank] froze my account.", "river: Reeds lined both [banks]."
    sentence, verdict, nearest, _ = cli(
        "disambiguate", MOORED, "-x", money, "-x", river
    ).out.splitlines()
    assert sentence == "We moored the boat by the muddy [bank]."
    assert verdict.startswith("  river ")
    assert verdict.endswith("%, runner-up money")
    assert nearest == "  nearest example: Reeds lined both [banks]."


def test_the_issued_examples_label_the_muddy_bank_as_river(cli, shared):
    run = cli("disambiguate", MOORED, "--examples", shared / "inputs/bank.txt", "--json")
    assert [(e["sense"], e["flag"]) for e in json.loads(run.out)["senses"]] == [("river", "ok")]


def test_without_a_text_each_line_of_standard_input_gets_a_row(cli):
    run = cli("disambiguate", "-e", BANK, "--json", stdin=f"{MOORED}\r\n\nNothing.".encode())
    rows = map(json.loads, run.out.splitlines())
    assert [(r["text"], len(r["senses"])) for r in rows] == [(MOORED, 1), ("", 0), ("Nothing.", 0)]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_standard_input_is_decoded_as_a_file_is(cli, encoding):
    texts = ["The café’s bank.", MOORED]
    run = cli("disambiguate", "-e", BANK, "--json", stdin="\r\n".join(texts).encode(encoding))
    assert [json.loads(line)["text"] for line in run.out.splitlines()] == texts


def test_undecodable_standard_input_names_its_line(cli):
    run = cli("disambiguate", "-e", BANK, "--encoding", "utf-8", stdin=b"fine\n\xff bank\n")
    assert run.code == 2
    assert "standard input, line 2" in run.err


def test_definitions_on_the_command_line(cli):
    lines = "-d", "fish: a fish with spiny fins", "-d", "voice: the lowest singing voice"
    assert "\n  fish " in cli("disambiguate", "We grilled a bass.", "-w", "bass", *lines).out
    assert "--word" in cli("disambiguate", "We grilled a bass.", *lines).err


def test_a_users_text_cannot_command_the_terminal(cli, write):
    run = cli("disambiguate", "\x1b[2J [red]bank", "-x", "a\x1b[31m: A \x9b[bank]")
    assert run.out.startswith("\\x1b[2J [red][bank]")
    failed = cli("check", write("a.txt", "\x1b]0;title\x07"))
    assert not set(run.out + failed.err) & set("\x1b\x9b\x07")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("-e", "missing.csv"), "missing.csv: cannot read it"),
        (("-e", BANK, "-m", "acurate"), "Did you mean accurate?"),
        (("-e", BANK, "-m", "./nowhere"), "no such model folder"),
        (("-e", BANK, "-m", SAMPLES), "not a model folder"),
        (("-e", BANK, "--threads", "0"), "0 threads"),
        (("-e", BANK, "--none-below", "50"), "from 0"),
        (("-e", BANK, "--encoding", "utf-9"), "no encoding"),
    ],
)
def test_a_mistake_gets_one_message_and_exit_2(cli, arguments, message):
    run = cli("disambiguate", MOORED, *arguments)
    assert (run.code, run.out, run.err.count("error:")) == (2, "", 1)
    assert message in run.err


def test_check_and_evaluate_print_text_or_json(cli):
    assert "bank: 2 senses, 6 examples, leave-one-out accuracy 100% of 6" in cli("check", BANK).out
    assert json.loads(cli("check", BANK, "--json").out)["examples"] == {"money": 3, "river": 3}
    assert "macro F1 1.000" in " ".join(cli("evaluate", BANK).out.split())
    assert json.loads(cli("evaluate", BANK, "--json").out)["uses"] == 6


@pytest.mark.parametrize(
    "command",
    [
        "",
        "disambiguate",
        "annotate",
        "check",
        "evaluate",
        "episodes",
        "train",
        "export",
        "data fetch",
    ],
)
def test_help_shows_examples(cli, command):
    run = cli(*command.split(), "--help")
    assert run.code == 0
    assert f"Examples:\n    wsdmeta {command}" in run.out


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "annotate", "--help"]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "typer" in imported
    assert not imported & {"numpy", "onnxruntime", "tokenizers", "torch"}


def test_the_commands_import_only_the_package_itself_even_for_annotations():
    files = list((ROOT / "cli").rglob("*.py"))
    assert files
    for file in files:
        assert not re.search(r"^\s*(from|import) wsdmeta\.", file.read_text(), re.MULTILINE), file


@pytest.mark.slow
def test_a_closed_pipe_ends_the_run_quietly(write):
    command = [*COMMAND, "annotate", write("a.txt", "No target here.\n" * 50_000), "-e", BANK]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.slow
def test_an_interrupted_run_leaves_the_old_output_and_nothing_else(write, tmp_path, stop):
    corpus = write("a.txt", "".join(f"Day {n} at the bank.\n" for n in range(50_000)))
    output = write("out.jsonl", "precious")
    with subprocess.Popen(
        [*COMMAND, "annotate", corpus, "-e", BANK, "-o", output],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(
            signal.SIGINT, signal.SIG_DFL
        ),  # a background job ignores it
    ) as process:
        while not any(tmp_path.glob(".*.part")) and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(stop)
        assert b"Traceback" not in process.stderr.read()
    assert process.returncode == 128 + stop
    assert (set(tmp_path.iterdir()), output.read_text()) == ({corpus, output}, "precious")


def on_a_terminal(*arguments, typed=b""):
    pty = pytest.importorskip("pty")
    ours, theirs = pty.openpty()
    environment = {k: v for k, v in os.environ.items() if k != "NO_COLOR"} | {"TERM": "xterm"}
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    screen, prompts = b"", 0
    with subprocess.Popen([*COMMAND, *arguments], env=environment, **streams):
        os.close(theirs)
        keys = typed.splitlines(keepends=True)
        try:
            while block := os.read(ours, 4096):
                screen += block
                if keys and screen.count(b"> ") > prompts:
                    prompts += 1
                    os.write(ours, keys.pop(0))
        except OSError:  # how Linux says that the other end has closed
            pass
    os.close(ours)
    return screen.decode()


@pytest.mark.slow
def test_a_terminal_gets_a_prompt_and_a_highlighted_target():
    screen = on_a_terminal("disambiguate", "-e", BANK, typed=MOORED.encode() + b"\n\x04")
    assert "muddy \x1b[32m\x1b[1m[bank]\x1b[0m." in screen
    assert screen.count("> ") == 2


@pytest.mark.slow
def test_a_terminal_gets_a_progress_bar(write, tmp_path):
    screen = on_a_terminal(
        "annotate", write("a.txt", MOORED), "-e", BANK, "-o", tmp_path / "o.jsonl"
    )
    assert "100%" in screen
    assert "Tagged 1 use in 1 row" in screen
