"""on_vivid.py compile|test FOLDER tries malicl.Camera. tests/camera/inside.sh runs it twice: on the
host, to fill the program cache, and then in the machine that has vivid's cameras."""

import signal
import subprocess
import sys
from pathlib import Path

import malicl
import numpy as np
from examples import CAMERA, write_stand_in

BARS = np.array([int(bit) for bit in "111110011010101100001000"]).reshape(8, 3).T
SETUP = ["-c", "osd_text_mode=2,test_pattern=1", "-v", "pixelformat=YUYV,width=320,height=180"]
step, path = sys.argv[1], Path(sys.argv[2], "bars.onnx")


def assert_fails(words, call, *arguments):
    try:
        call(*arguments)
    except malicl.Error as error:
        assert words in str(error), error
    else:
        raise AssertionError(f"there was no error about {words}")


if step == "compile":
    path.parent.mkdir(exist_ok=True)
    write_stand_in(path, 9, 16)
    session, frame = (
        malicl.InferenceSession(path),
        malicl.Frame(np.zeros((180, 320, 2), "u1"), "yuyv"),
    )
    session.run(
        None, {"images": malicl.to_tensor(frame, session=session, fit="letterbox", pad=114)}
    )
    sys.exit()

subprocess.run(["v4l2-ctl", "-d", "/dev/video0", *SETUP], check=True)
session = malicl.InferenceSession(path)
names = {"malicl": malicl, "session": session}
exec(CAMERA, names)
assert names["number"] == 2 and list(names["camera"]) == []
assert np.abs(names["results"][0][0, :, 4, ::2] - BARS).max() < 0.02
assert (np.asarray(names["tensor"]) == names["results"][0]).all()


def convert(frame):
    return malicl.to_tensor(frame, session=session, fit="letterbox", pad=114)


assert_fails("gone back to the camera", convert, names["frame"])
camera = malicl.Camera(2, "yuyv", (320, 180))
assert (camera.format, camera.size) == ("yuyv", (320, 180))
first, second = next(camera), next(camera)
assert second.time > first.time
assert_fails("gone back to the camera", convert, first)
assert_fails("/dev/video2", malicl.Camera, 2)

signal.signal(signal.SIGALRM, signal.default_int_handler)
try:
    signal.setitimer(signal.ITIMER_REAL, 0.3)
    for _ in camera:
        pass
except KeyboardInterrupt:
    last = next(camera)
del camera, first, second, _
assert convert(last).shape == (1, 3, 9, 16)  # a frame keeps its camera open
del last
malicl.Camera(2).close()
print("The Python package's camera works.")
