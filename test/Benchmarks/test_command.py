"""The command from end to end, with stock MLIR standing in for the optimiser."""

import json

import pytest

from benchmarks import contenders
from benchmarks.__main__ import main

REPORT = "strict-1-static-cache-native"


@pytest.fixture
def run(tmp_path, cache):
    """Runs one small kernel through a tool that edits it with `sed`, then lowers it."""

    def run(edit, *options):
        mlir_opt, _, *lowering, _, _ = contenders.stock("native").commands[0]
        tool = tmp_path / "the tool"
        tool.write_text(
            f"#!/bin/sh\nsed '{edit}' $1 | {mlir_opt} {' '.join(lowering)} >llvm.mlir\n"
        )
        tool.chmod(0o755)
        fixed = ["--kernels=trisolv", "--size=cache", "--fp=strict", "--reuse-peers"]
        paths = ["--tool", tool, "--cache", cache.root, "--output", tmp_path]
        status = main([*fixed, *map(str, paths), *options])
        (result,) = json.loads((tmp_path / f"{REPORT}.json").read_text())["results"]
        return status, result

    return run


def test_a_right_result_gets_a_ratio_a_table_and_a_chart(run, tmp_path, capsys):
    status, result = run("")
    assert status == 0
    assert {entry["outcome"]["status"] for entry in result["entries"]} == {"exact"}
    assert result["ratio"] > 0
    assert "| trisolv |" in (tmp_path / f"{REPORT}.md").read_text()
    assert "trisolv" in (tmp_path / f"{REPORT}.svg").read_text()
    assert "from an earlier run" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("edit", "verdict"),
    [
        ("s/subf/addf/", "wrong"),
        ("s/load %b\\[%i/& + 1000000000000000/", "crashed: SIGSEGV"),
        ("s/subf/nonsense/", "build failed: the tool: "),
    ],
)
def test_a_fault_of_ours_is_shown_and_fails_the_run(run, edit, verdict, capsys):
    status, result = run(edit)
    assert (status, result["ratio"]) == (1, None)
    assert result["entries"][-1]["outcome"]["status"].startswith(verdict)
    assert "FAILED" in capsys.readouterr().out


def test_emit_needs_no_tool(tmp_path):
    assert main(["--kernels", "lu", "--tool", "absent", "--emit", str(tmp_path)]) == 0
    assert {path.name for path in tmp_path.iterdir()} == {
        "lu.mlir",
        "lu.c",
        "lu.scop.c",
    }


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--kernels lu,nope", "'nope' is not one of"),
        ("--kernels lu --suite new", "none of those kernels"),
        ("--threads 0", "not a positive integer"),
        ("--tool absent", "no tool at absent"),
    ],
)
def test_bad_options_are_named(options, message, capsys):
    with pytest.raises(SystemExit):
        main(options.split())
    assert message in capsys.readouterr().err
