import os
import subprocess
import sys
import time

import psutil
import pytest

import ncdbench

distributed = pytest.importorskip("distributed")

RUN = (
    "screen",
    "-c",
    "gzip",
    "-c",
    "mine:delay=0.02",
    "-t",
    "shift-x",
    "-t",
    "direct",
    "--samples",
    12,
    "--no-cache",
)
LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@pytest.fixture
def cluster(tmp_path):
    """A scheduler and two workers. The one named `odd` has another version of the `fickle` plugin."""
    file = tmp_path / "scheduler.json"

    def start(*arguments, **environment):
        command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK, "--scheduler-file", file]
        return subprocess.Popen(
            command, cwd=tmp_path, env=os.environ | environment, stderr=subprocess.DEVNULL
        )

    worker = ("worker", "--no-nanny", "--nthreads", "1", "--name")
    processes = [start("scheduler", "--port", "0"), start(*worker, "usual"), start(*worker, "odd", CODEC="2")]
    try:
        with distributed.Client(scheduler_file=str(file), timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
            yield client, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_dask_gives_the_local_figures_even_if_a_worker_is_killed(cli, cluster, counting_plugin):
    (client, workers), (plugin, calls) = cluster, counting_plugin
    run = cli.start(*RUN, "--plugin", plugin, "--format", "csv", "--scheduler", client.scheduler.address)
    while len(calls()) < 60 and run.poll() is None:
        time.sleep(0.05)
    assert all(psutil.Process(worker.pid).children() for worker in workers)
    workers[0].kill()
    stdout, stderr = run.communicate(timeout=120)
    assert run.returncode == 0, stderr
    assert stdout == cli(*RUN, "--plugin", plugin, "--format", "csv").stdout
    assert psutil.Process(workers[1].pid).children() == []


def test_a_worker_with_another_codec_version_is_refused_by_name(cluster, photos, plugin_file):
    class Notices(ncdbench.Listener, list):
        notice = list.append

    body = "def version(self): return 'codec ' + os.environ.get('CODEC', '1')\n"
    plugin = plugin_file(
        body + "def bits(self, image): return len(image) + int(self.version()[-1])", base="Compressor"
    )
    options = {"compressor": "mine", "plugin": plugin, "cache": False}
    result = ncdbench.distance(
        photos, scheduler=cluster[0], listener=(notices := Notices(["start"])), **options
    )
    assert result.rows() == ncdbench.distance(photos, **options).rows()
    assert "refused worker odd" in notices[1]
    assert "codec 2, not codec 1" in notices[1]
