import pytest
from consumers import shell
from programs import BUILD


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """The tarball, unpacked and then moved."""
    folder = tmp_path_factory.mktemp("tarball")
    shell(f"cpack --config '{BUILD}/CPackConfig.cmake' -G TGZ -B .", folder)
    shell("mkdir moved && tar -xf malicl-*.tar.gz --strip-components=1 -C moved", folder)
    shell("rm -r _CPack_Packages", folder)
    return folder / "moved"
