"""Run `topicseg dataset` on two Ray nodes, kill the worker node midway, and check that every row is there once.

usage: python benchmarks/cluster.py [ROWS]
Needs Linux, root and iproute2. Each node has a network namespace of its own, whose only link leads to the other.
"""

import json
import os
import secrets
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import pyarrow
import pyarrow.parquet

from spacy_topicseg import segment_all

HEAD, WORKER = NODES = [f"topicseg-{name}-{os.getpid()}" for name in ("head", "worker")]
ADDRESSES, PORT, FILES = {HEAD: "10.77.0.1", WORKER: "10.77.0.2"}, 6379, 40
TOKEN = secrets.token_hex(32)
EXAMPLES = Path(__file__).parent.parent / "assets/examples"
# Without its API server, which would ask the clouds' metadata addresses where it is.
RAY = """
import ray._private.node, ray.scripts.scripts
ray._private.node.Node.start_api_server = lambda *arguments, **options: None
ray.scripts.scripts.main()
"""


def ip(line):
    return subprocess.run(["ip", *line.split()], check=True, capture_output=True, text=True).stdout


def processes(node):
    return list(map(int, ip(f"netns pids {node}").split()))


def kill(node):
    while found := processes(node):
        for process in found:
            with suppress(ProcessLookupError):
                os.kill(process, signal.SIGKILL)


def has_model(process):
    with suppress(OSError):
        return "onnxruntime" in Path(f"/proc/{process}/maps").read_text()


def connect(cleanup):
    for node in NODES:
        ip(f"netns add {node}")
        cleanup.callback(ip, f"netns delete {node}")
        cleanup.callback(kill, node)
    ip(f"link add wire netns {HEAD} type veth peer name wire netns {WORKER}")
    for node in NODES:
        for line in f"address add {ADDRESSES[node]}/30 dev wire", "link set wire up", "link set lo up":
            ip(f"-n {node} {line}")


def start(node, folder, *arguments):
    environment = {
        "HOME": str(folder),
        "RAY_TMPDIR": str(folder),
        "RAY_AUTH_MODE": "token",
        "RAY_AUTH_TOKEN": TOKEN,
        "RAY_USAGE_STATS_ENABLED": "0",
        "OMP_NUM_THREADS": "1",
    }
    command = ["ip", "netns", "exec", node, sys.executable, *map(str, arguments)]
    return subprocess.Popen(command, env=os.environ | environment, stdout=subprocess.DEVNULL)


def main(count):
    examples = [(EXAMPLES / name).read_text("utf-8") for name in ("en.txt", "zh.txt")]
    texts = [f"{examples[number % 2][number % 500 :]}\n\nRow {number}." for number in range(count)]
    with ExitStack() as cleanup:
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
        table, size = pyarrow.table({"number": range(count), "text": texts}), -(-count // FILES)
        (folder / "in").mkdir()
        for part in range(FILES):
            pyarrow.parquet.write_table(table.slice(part * size, size), folder / f"in/{part:03}.parquet")
        connect(cleanup)
        address = f"{ADDRESSES[HEAD]}:{PORT}"
        for node, role in (HEAD, f"--head --port {PORT} --include-dashboard false"), (WORKER, f"--address {address}"):
            options = f"start {role} --node-ip-address {ADDRESSES[node]} --num-cpus 1 --object-store-memory 500000000"
            if start(node, folder, "-c", RAY, *options.split()).wait():
                sys.exit(f"{node} did not start")
        output = folder / "out.jsonl"
        job = start(HEAD, folder, "-m", "spacy_topicseg", "dataset", folder / "in", "-o", output, "--address", address)
        written = 0
        while written < count // 3 or not any(map(has_model, processes(WORKER))):
            if job.poll() is not None:
                sys.exit("The job ended before the worker could be killed at its work.")
            time.sleep(0.5)
            written = sum(file.read_bytes().count(b"\n") for file in folder.glob(".*.part"))
        kill(WORKER)
        print(f"Killed the worker node after {written:,} of {count:,} rows. The exit status is {job.wait()}.")
        rows = [(row["number"], row["topics"]) for row in map(json.loads, output.read_bytes().splitlines())]
    wanted = [[topic.to_dict() for topic in topics] for topics in segment_all(texts)]
    for subtopic in (each for topics in wanted for topic in topics for each in topic["subtopics"]):
        del subtopic["subtopics"]  # a table's schema has two levels
    numbers = {number for number, _ in rows}
    print(f"{count - len(numbers)} lost, {len(rows) - len(numbers)} doubled.")
    if [number for number, _ in rows] != list(range(count)):
        sys.exit("The rows are not those of the input, in its order.")
    if rows != list(enumerate(wanted)):
        sys.exit("The rows differ from those of one process.")
    print("The rows are those of one process, in order.")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 8000)
