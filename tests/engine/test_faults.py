import signal
import time

import psutil
import pytest

import ncdbench

RUN = ("screen", "-c", "zstd", "-c", "mine:delay=0.02", "-t", "shift-x", "--samples", 12, "--format", "csv")


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize(
    ("behaviour", "reason"),
    [
        ("raise ValueError('too wide')", "ValueError: too wide"),
        ("raise SystemExit(0)", "SystemExit"),
        ("return float('nan')", "not a finite number"),
        ("return -8", "-8 bits"),
        ("return 'twelve'", "not a finite number"),
        ("image[0] = 0", "read-only"),
        ("os._exit(3)", "crashed its process (exit status 3)"),
        ("os.kill(os.getpid(), 11)", "crashed its process (Segmentation fault"),
        ("time.sleep(600)", "no answer in 1 s"),
    ],
)
def test_a_faulty_compressor_fails_only_its_own_cells(photos, plugin_file, behaviour, reason):
    plugin = plugin_file(f"speed = 1e6\ndef bits(self, image): {behaviour}", base="Compressor")
    options = {
        "transform": ["shift-x", "direct"],
        "samples": 4,
        "timeout": 1 if "sleep" in behaviour else None,
    }
    result = ncdbench.screen(photos, compressor=["mine", "zstd"], plugin=plugin, **options)
    assert all((cell.verdict == "failed") == (cell.method == "mine") for cell in result.cells)
    assert all(reason in cell.reason for cell in result.cells if cell.method == "mine")


def test_a_failure_spares_other_layouts_sets_the_status_and_is_not_cached(cli, photos, plugin_file):
    body = """
        def bits(self, image):
            assert image.shape[1] < 100 or os.path.exists("mended")
            return image.size
    """
    arguments = (
        "screen",
        photos,
        "-c",
        "mine",
        "-t",
        "direct",
        "--plugin",
        plugin_file(body, base="Compressor"),
    )
    assert [row["verdict"] for row in cli.rows(*arguments, status=1)] == ["failed", "B", "B"]
    (cli.folder / "mended").touch()
    assert [row["verdict"] for row in cli.rows(*arguments)] == ["B", "B", "B"]


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_leaves_no_process_and_resumes_to_the_same_figures(cli, counting_plugin, how):
    plugin, calls = counting_plugin
    run = cli.start(*RUN, "--plugin", plugin, "-j", 2)
    wait_until(lambda: len(calls()) > 140)
    workers = psutil.Process(run.pid).children(recursive=True)
    run.send_signal(how)
    stdout, stderr = run.communicate(timeout=30)
    wait_until(lambda: all(map(gone, workers)))
    if how == signal.SIGINT:
        assert (run.returncode, stdout.count("zstd,"), stdout.count("mine")) == (130, 2, 0)
        assert "resumes" in stderr
        assert "Traceback" not in stderr
    before = len(calls())
    resumed = cli(*RUN, "--plugin", plugin).stdout
    assert len(calls()) - before < len(set(calls()))
    plain = cli(*(str(word).replace("0.02", "0") for word in RUN), "--plugin", plugin, "--no-cache").stdout
    assert resumed.replace("=0.02", "=0") == plain


def test_a_worker_killed_from_outside_costs_nothing(cli, counting_plugin):
    plugin, calls = counting_plugin
    run = cli.start(*RUN, "--plugin", plugin, "-j", 2)
    wait_until(lambda: len(calls()) > 20)
    psutil.Process(run.pid).children()[0].kill()
    stdout, _ = run.communicate(timeout=120)
    assert (run.returncode, "failed" in stdout) == (0, False)


def test_a_dry_run_counts_the_work_without_doing_it(photos, counting_plugin):
    plugin, calls = counting_plugin
    estimate = ncdbench.estimate(ncdbench.signature, photos, compressor="mine", plugin=plugin, samples=10)
    assert estimate.workloads[0].jobs == 3 * 21 and len(calls()) < 21
    assert estimate.seconds > 0


def test_a_long_run_says_so_at_once(cli, counting_plugin):
    run = cli.start(
        "screen", "-c", "mine:delay=0.2", "--plugin", counting_plugin[0], "--samples", "paper", "-j", 2
    )
    notice = run.stderr.readline()
    run.kill()
    run.communicate()
    assert "minutes" in notice
    assert "--samples" in notice
