import threading
import time

from irbidaf.runtime.sessions import run_all


def test_a_long_call_lets_a_short_one_in_between_its_jobs():
    done, begun = [], threading.Event()

    def long_job(number):
        begun.set()
        if "short" not in done:
            time.sleep(0.005)
        done.append(number)

    long_call = threading.Thread(target=run_all, args=(long_job, range(2000), 2))
    long_call.start()
    begun.wait()
    run_all(done.append, ["short", "short"], 2)
    long_call.join()
    assert done.index("short") < 1000


def test_results_keep_the_order_of_the_jobs():
    assert run_all(str, range(100), 3) == list(map(str, range(100)))
