import functools
import sys
import threading
import time

import pytest

from mlmap_core.practice import time_limit
from mlmap_core.practice.time_limit import TimeLimit, TimeUp

ENDLESS = {
    "on one line": "while True: pass",
    "on two lines": "while True:\n  pass",
    "counting": "i = 0\nwhile i >= 0:\n  i += 1",
    "bare except inside": "while True:\n  try:\n    continue\n  except:\n    pass",
    "bare except outside": "while True:\n  try:\n    while True: pass\n  except:\n    pass",
    "keeps what it catches": (
        "kept = []\nwhile True:\n  try:\n    while True: pass\n"
        "  except BaseException as error:\n    kept.append(error)"
    ),
    "catches a helper's": (
        "def f():\n  while True: pass\nwhile True:\n  try: f()\n  except: continue"
    ),
    "catches it and goes on": "try:\n  while True: pass\nexcept:\n  pass",
    "recursion": "def f(n): return n < 2 or f(n - 1) + f(n - 2)\nf(100)",
    "recursion that catches": (
        "def f(n):\n  try: n and f(n - 1)\n  except: pass\n  n and f(n - 1)\nf(100)"
    ),
    "generator": "import itertools\nsum(1 for _ in itertools.count())",
    "in a library": "import itertools, statistics\nstatistics.mean(itertools.count())",
    "short naps": "import time\nwhile True: time.sleep(0.01)",
}


def after_running_on_a_thread(source):
    after = []

    def attempt():
        try:
            TimeLimit(0.05).call(lambda: exec(source, {}))
        except TimeUp:
            after.append("stopped")
        after.extend([sys.gettrace(), sys.exception()])

    thread = threading.Thread(target=attempt, daemon=True)
    thread.start()
    thread.join(60)
    return after


@pytest.mark.parametrize("source", ENDLESS.values(), ids=ENDLESS)
def test_endless_code_is_stopped_on_any_thread(source):
    assert after_running_on_a_thread(source) == ["stopped", None, None]


def test_code_is_stopped_however_often_the_watchdog_cuts_in(monkeypatch, request):
    monkeypatch.setattr(time_limit, "_TICK", 0)
    request.addfinalizer(functools.partial(sys.setswitchinterval, sys.getswitchinterval()))
    sys.setswitchinterval(1e-6)
    for _ in range(3):
        assert after_running_on_a_thread(ENDLESS["recursion that catches"])[:1] == ["stopped"]


def test_stopped_code_still_cleans_up():
    cleaned = []

    def work():
        try:
            with lock:
                while True:
                    pass
        finally:
            cleaned.append("finally")

    lock = threading.Lock()
    with pytest.raises(TimeUp):
        TimeLimit(0.2).call(work)
    assert cleaned == ["finally"] and not lock.locked()


def test_one_long_call_runs_to_its_end_and_is_then_reported():
    slept = []
    with pytest.raises(TimeUp):
        TimeLimit(0.01).call(lambda: slept.append(time.sleep(0.1)))
    assert slept == [None]


def test_calls_share_the_limit_and_leave_no_thread_or_tracer():
    limit, before = TimeLimit(60), (set(threading.enumerate()), sys.gettrace())
    assert limit.call(lambda: time.sleep(0.05) or "done") == "done"
    assert limit.seconds_left < 59.99
    assert set(threading.enumerate()) <= before[0] and sys.gettrace() is before[1]


def test_a_slow_first_import_is_not_held_against_the_student(tmp_path, monkeypatch):
    (tmp_path / "slow_to_import.py").write_text("import time; time.sleep(1)")
    monkeypatch.syspath_prepend(tmp_path)
    limit = TimeLimit(60)
    limit.call(lambda: __import__("slow_to_import"))
    assert limit.seconds_left > 59.2
