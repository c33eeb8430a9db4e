"""Times the commands that work on plans. The hooks run beside check-jsonschema on the same plans as YAML."""

import json
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import yaml
from measure import BIN, REVIEWPLAN, Command, print_table, side_by_side

SCHEMA = {
    "type": "object",
    "required": ["plan", "population", "tier", "rubric", "double_code"],
    "properties": {
        "tier": {"enum": ["low", "moderate", "high", "critical"]},
        "rubric": {"type": "object", "additionalProperties": {"type": "string"}},
        "strata": {"type": "object", "additionalProperties": {"type": "integer"}},
    },
}
COMPILE = (REVIEWPLAN, "compile", "--hook")


def made_up_plan(number: int, strata: int, exact: bool) -> tuple[str, str]:
    """A plan, and the same facts as YAML. No two have the same population, so nothing is solved only once."""
    chance = random.Random(number)
    sizes = {f"group_{n}": chance.randint(500, 50_000) for n in range(strata)}
    items = sum(sizes.values()) or chance.randint(2_000, 500_000)
    tier = chance.choice(["low", "moderate", "moderate", "high"])
    rubric = {f"quality_{n}": f"Does the reply have quality {n}?" for n in range(chance.randint(1, 3))}
    lines = [
        f'plan "Review {number}"',
        f'population production_output "Every reply" {{\n  source "logs/{number}.csv"\n  items {items}',
        "  show prompt, reply\n}",
        f"tier {tier}" + "\nsizing exact" * exact,
        "rubric {",
        *(f'  criterion {name} "{question}"' for name, question in rubric.items()),
        "}\ndouble_code 10%\nreviewers ana, bo",
    ]
    if sizes:
        lines += ["strata by task {", *(f"  {name} items {n} min 25" for name, n in sizes.items()), "}"]
    population = {
        "about": "Every reply",
        "source": f"logs/{number}.csv",
        "items": items,
        "show": ["prompt", "reply"],
    }
    facts = {
        "plan": f"Review {number}",
        "population": population,
        "tier": tier,
        "rubric": rubric,
        "strata": sizes,
    }
    return "\n".join(lines) + "\n", yaml.safe_dump(facts | {"double_code": 0.1, "reviewers": ["ana", "bo"]})


def repository(folder: Path, shapes: list[tuple[int, bool]]) -> list[str]:
    """Commits a compiled plan of each shape, and gives their names."""
    folder.mkdir()
    (folder / "schema.json").write_text(json.dumps(SCHEMA))
    for number, shape in enumerate(shapes):
        for suffix, text in zip(("rplan", "yaml"), made_up_plan(number, *shape), strict=True):
            (folder / f"p{number}.{suffix}").write_text(text)
    commit = [
        "git",
        "-c",
        "user.name=Benchmark",
        "-c",
        "user.email=b@example.invalid",
        "commit",
        "-m",
        "Plans",
    ]
    for command in (["git", "init"], [REVIEWPLAN, "compile"], ["git", "add", "-A"], commit):
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return [f"p{number}" for number in range(len(shapes))]


def hook_row(label: str, folder: Path, names: list[str]) -> list[str]:
    plans = [f"{name}.rplan" for name in names]
    commands: dict[str, Command] = {
        "peer": (
            BIN / "check-jsonschema",
            "--schemafile",
            "schema.json",
            *(f"{name}.yaml" for name in names),
        ),
        "check": (REVIEWPLAN, "check", *plans),
        "fresh": (*COMPILE, *plans),
        "again": (*COMPILE, *plans),
    }

    def prepare(command: str) -> None:
        for name in names * (command == "fresh"):
            shutil.rmtree(folder / name)

    timings = side_by_side(commands, folder, 11, prepare, statuses=(0, 1))
    peer = timings.pop("peer").seconds
    cells = (
        f"{t.seconds * 1000:.0f} ms, {t.megabytes:.0f} MB: **{peer / t.seconds:.1f}×**"
        for t in timings.values()
    )
    return [label, f"{peer * 1000:.0f} ms", *cells]


def other_commands(folder: Path, rows: int) -> dict[str, float]:
    """Seconds for each, with every plan in `folder` edited since its commit."""
    for plan in folder.glob("*.rplan"):
        plan.write_text(plan.read_text().replace("double_code 10%", "double_code   20%"))
    with (folder / "items.csv").open("w") as file:
        file.write("id,task,text\n")
        file.writelines(f"r{n},task {n % 7},a reply of several words {n}\n" for n in range(rows))
    commands: dict[str, Command] = {
        "`diff`": (REVIEWPLAN, "diff"),
        "`fmt`": (REVIEWPLAN, "fmt", "--check"),
        "`size`": (REVIEWPLAN, "size", "p0.rplan"),
        "`init`": (REVIEWPLAN, "init", "new.rplan", "--from", "items.csv"),
        "`compile_plan`": (sys.executable, "-c", "import reviewplan; reviewplan.compile_plan('p0.rplan')"),
    }
    timings = side_by_side(
        commands, folder, 3, lambda _: (folder / "new.rplan").unlink(missing_ok=True), (0, 1)
    )
    return {name: timing.seconds for name, timing in timings.items()} | language_server(folder / "p0.rplan")


def language_server(plan: Path) -> dict[str, float]:
    server = subprocess.Popen([REVIEWPLAN, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def seconds_until_answered(*messages: dict[str, object]) -> float:
        assert server.stdin and server.stdout
        started = time.perf_counter()
        for message in messages:
            body = json.dumps({"jsonrpc": "2.0", **message}).encode()
            server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        server.stdin.flush()
        while b"publishDiagnostics" not in server.stdout.read1():
            pass
        return time.perf_counter() - started

    document = {"uri": plan.as_uri(), "version": 1, "languageId": "reviewplan", "text": plan.read_text()}
    edit = {"textDocument": document, "contentChanges": [{"text": plan.read_text() + "budget 5 ratings\n"}]}
    with server:
        return {
            "`lsp`, start to diagnostics": seconds_until_answered(
                {"id": 1, "method": "initialize", "params": {"capabilities": {}}},
                {"method": "textDocument/didOpen", "params": {"textDocument": document}},
            ),
            "`lsp`, edit to diagnostics": seconds_until_answered(
                {"method": "textDocument/didChange", "params": edit}
            ),
        }


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        mixed = [(4 * (n % 3 == 1), n % 6 == 2) for n in range(200)]
        shapes = {"1 plan": [(0, False)], "1 plan with 4 strata": [(4, False)], "200 plans": mixed}
        folders = {label: Path(scratch, str(number)) for number, label in enumerate(shapes)}
        print_table(
            [
                "Input",
                "check-jsonschema",
                "`check`",
                "`compile --hook`, writing",
                "`compile --hook`, up to date",
            ],
            [hook_row(label, folders[label], repository(folders[label], shapes[label])) for label in shapes],
        )
        repository(large := Path(scratch, "large"), [(1_000, False), *mixed[1:]])
        small_times, large_times = (
            other_commands(folders["1 plan with 4 strata"], 1_000),
            other_commands(large, 10**6),
        )
        print_table(
            ["Command", "Small", "Large"],
            [[name, f"{small_times[name]:.2f} s", f"{large_times[name]:.2f} s"] for name in small_times],
        )


if __name__ == "__main__":
    main()
