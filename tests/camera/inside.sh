#!/usr/bin/env bash
# The camera's tests, on the fake Mali driver. Run this from the top of the repository.
#   inside.sh compile   fills the program cache on the host, where that is twenty times as fast
#   inside.sh test      runs in the machine of boot.sh
set -euo pipefail
export OCL_ICD_VENDORS=$PWD/build/tests/fake_mali/vendors MALICL_CACHE_DIR=$PWD/build-vivid/cache
export FAKE_MALI_BACKEND=/usr/lib/oclgrind/liboclgrind-rt-icd.so OCLGRIND_NUM_THREADS=1
export PYTHONPATH=tests/support:build/python PYTHONDONTWRITEBYTECODE=1 PYTEST_DISABLE_PLUGIN_AUTOLOAD=1

if [[ $1 == compile ]]; then
    # Under emulation, Oclgrind would take minutes for a frame of classify's own network.
    mkdir -p build-vivid
    PYTHONPATH=tests/net /usr/bin/python3 -c 'import graphs, pathlib
graphs.small_net((1, 3, 4, 7)).save(pathlib.Path("build-vivid/small.onnx"))'
    FAKE_MALI_NO_IMAGES=1 build/samples/classify /dev/zero --format yuyv --input-size 320x180 \
        --model build-vivid/small.onnx --filter bilinear --matrix 601 --frames 1 >/dev/null
    /usr/bin/python3 tests/python/on_vivid.py compile build-vivid
    exec build/tests/test_vivid compile
fi
status=0
build/tests/test_vivid frames || status=1
FAKE_MALI_BACKEND='' build/tests/test_vivid waits || status=1
/usr/bin/python3 tests/python/on_vivid.py test build-vivid || status=1
/usr/bin/python3 -m pytest -q -p no:cacheprovider -p skip_status \
    tests/camera/test_vivid_classify.py tests/camera/test_vivid_sample.py || status=1
exit "$status"
