"""Threads, fork, signals, exit, and objects that go in any order."""

import copy
import gc
import os
import pickle
import threading
from concurrent.futures import ThreadPoolExecutor

import malicl
import numpy as np
import pytest
from small_models import assert_features, noise


def test_threads_share_a_session_and_the_routines(session):
    def work(seed):
        for turn in range(10):  # with more sizes than a session keeps
            x = noise(1, 3, 7, 9 + (seed + turn) % 6, seed=seed)
            assert_features(session.run(None, {"images": x}), x)
            a = noise(3, 3, seed=seed)
            np.testing.assert_allclose(malicl.matmul(a, a), a @ a, atol=1e-5)
            picture = noise(5 + seed, 7, 3, dtype="u1")
            assert (malicl.resize(picture, (7, 5 + seed)) == picture).all()
            tensor = malicl.to_tensor(picture, session=session)
            assert_features(
                session.run(None, {"images": tensor}), picture.transpose(2, 0, 1)[None] / 255
            )

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(work, range(3)))


def test_mapped_arrays_can_be_touched_during_a_run(session):
    x, maps, stop = malicl.empty((2, 3, 7, 9)), malicl.empty((2, 5, 7, 9)), threading.Event()
    x[...] = before = noise(*x.shape)

    def touch():
        count = 0
        while not stop.wait(0):
            assert (x[0] == before[0]).all() and maps.copy().shape == maps.shape
            x[1] = count = count + 1
        return count

    with ThreadPoolExecutor(1) as pool:
        touching = pool.submit(touch)
        try:
            for _ in range(20):
                got = session.run(None, {"images": x}, out={"maps": maps})
                assert_features([each[:1] for each in got], before[:1])
        finally:
            stop.set()
        assert (x[1] == touching.result()).all()


def test_a_view_keeps_its_memory():
    whole = malicl.empty((300, 300))
    whole[...] = 7
    view = memoryview(whole[5:].T)
    del whole
    gc.collect()
    malicl.empty((300, 300))[...] = 0
    assert (np.asarray(view) == 7).all()


def test_empty_takes_only_what_it_can_hold():
    assert malicl.empty((0, 3)).shape == (0, 3) and malicl.empty(()).shape == ()
    with pytest.raises(TypeError, match="object"):
        malicl.empty(3, object)
    with pytest.raises(ValueError, match="negative"):
        malicl.empty(-1)
    with pytest.raises((MemoryError, malicl.Error)):
        malicl.empty(2**50)


def test_handles_are_never_duplicated(session):
    for duplicate in copy.deepcopy, pickle.dumps:
        with pytest.raises(TypeError, match="pickle"):
            duplicate(session)


def test_a_forked_child_gets_errors_and_its_parent_goes_on(script):
    script("""
        if not os.fork():  # the parent has only imported, so this child may use OpenCL
            sys.exit(0 if malicl.devices() else 1)
        assert os.wait()[1] == 0

        session, mapped = malicl.InferenceSession(path), malicl.empty(x.shape)
        tensor, mapped[...] = malicl.to_tensor(noise(6, 10, 3, dtype="u1"), session=session), x
        def run():
            while True:
                assert_features(session.run(None, {"images": mapped}), x)
        session.run(None, {"images": x})
        threading.Thread(target=run, daemon=True).start()
        for _ in range(3):
            if not os.fork():
                for call in (lambda: session.run(None, {"images": x}), lambda: np.asarray(tensor),
                             lambda: malicl.InferenceSession(path), lambda: malicl.empty(1),
                             lambda: malicl.matmul(x, x.swapaxes(2, 3)),
                             malicl.devices, malicl.Camera):
                    try:
                        call()
                        os._exit(1)
                    except malicl.Error as error:
                        assert "fork" in str(error)
                assert (mapped == x).all()
                del session, tensor, mapped
                sys.exit(0)
            assert os.wait()[1] == 0
        assert_features(session.run(None, {"images": x}), x)
    """)


def test_interrupts_leave_a_session_whole(script):
    script("""
        import signal
        session, armed = malicl.InferenceSession(path), False
        def interrupt(*_):
            if armed:
                raise KeyboardInterrupt
        signal.signal(signal.SIGALRM, interrupt)
        session.run(None, {"images": x})
        for turn in range(100):
            try:
                armed = True
                signal.setitimer(signal.ITIMER_REAL, 1e-5 * (turn + 1))
                while True:
                    session.run(None, {"images": x[..., ::-1] if turn % 2 else -x})
            except KeyboardInterrupt:
                armed = False
            assert_features(session.run(None, {"images": x}), x)
    """)


def test_the_interpreter_can_end_while_threads_are_at_work(script):
    output = script("""
        import atexit
        session = malicl.InferenceSession(path)
        session.run(None, {"images": x})
        def work(make):
            while True:
                make().run(None, {"images": x})
        for make in (lambda: session, lambda: malicl.InferenceSession(path)):
            threading.Thread(target=work, args=[make], daemon=True).start()
        atexit.register(lambda: print(len(session.run(None, {"images": x}))))
        time.sleep(0.1)
    """)
    assert output == "2\n"


def test_a_call_can_fail_after_the_interpreter_has_ended(script, tmp_path):
    """The model comes through a pipe, late and damaged."""
    os.mkfifo(tmp_path / "pipe")
    script(f"""
        import subprocess
        malicl.empty(1)
        path = "{tmp_path}/pipe"
        threading.Thread(target=malicl.InferenceSession, args=[path], daemon=True).start()
        with open(path, "w") as pipe:
            subprocess.Popen("sleep 0.5; echo damaged", shell=True, stdout=pipe)
    """)


def test_other_threads_run_during_a_call(script):
    """With no time slices, a second thread gets the GIL only if a call gives it up."""
    script("""
        session, go, ticks = malicl.InferenceSession(path), threading.Event(), []
        session.run(None, {"images": x})
        threading.Thread(target=lambda: ticks.append(go.wait())).start()
        sys.setswitchinterval(1000)
        go.set()
        assert any(session.run(None, {"images": x}) and ticks for _ in range(10000))
    """)


@pytest.mark.parametrize(
    ("variables", "words"),
    [
        ({"MALICL_OPENCL_LIBRARY": "libnothing.so"}, "libnothing.so"),
        ({"OCL_ICD_VENDORS": "/nonexistent", "MALICL_OPENCL_LIBRARY": "libOpenCL.so.1"}, "driver"),
    ],
)
def test_without_a_driver_it_imports_and_says_what_is_missing(script, variables, words):
    code = """
        for call in (malicl.devices, lambda: malicl.InferenceSession(path)):
            try:
                call()
            except malicl.Error as error:
                print(repr(error))
    """
    assert [words in line for line in script(code, **variables).splitlines()] == [True, True]
