"""on_arm64.py MODEL uses the arm64 wheel, under emulation, on a driver of Mesa's."""

import platform
import sys

import malicl
import numpy as np
from small_models import assert_features, noise

(device,) = malicl.devices()
print(f"Python {platform.python_version()} on {platform.machine()}, with {device.description}")
assert platform.machine() == "aarch64"

session, x = malicl.InferenceSession(sys.argv[1]), noise(1, 3, 7, 9)
mapped, maps = malicl.empty(x.shape), malicl.empty((1, 5, 7, 9))
mapped[...] = x
runs = [session.run(None, {"images": images}) for images in (x, np.asfortranarray(x))]
runs.append(session.run(None, {"images": mapped}, out={"maps": maps}))

if device.type == "cpu":
    for got in runs:
        assert_features(got, x)
    print("The results are right.")
else:  # no kernel executes on the Mali, but it compiles quickly, and checks every call
    picture = noise(7, 9, 3, dtype="u1")
    tensor = malicl.to_tensor(picture, session=session)
    assert session.run(["maps"], {"images": tensor})[0].shape == maps.shape
    assert np.asarray(tensor).shape == x.shape
    assert malicl.matmul(x, x.swapaxes(2, 3)).shape == (1, 3, 7, 7)
    assert malicl.resize(picture, (5, 3)).shape == (3, 5, 3)
