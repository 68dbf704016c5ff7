"""Installs the built distribution into a temporary home, and shares kernels between tests."""

import os
import sys
from pathlib import Path

import pytest
from harness import Installation, Kernel


@pytest.fixture(scope="session")
def installation(tmp_path_factory):
    """The installed copy. The whole test process takes its home, so no tool sees the user's."""
    home = tmp_path_factory.mktemp("my home")
    for name in list(os.environ):
        if name.startswith(("XDG_", "JUPYTER_", "KINDLING_", "SPARK_")):
            del os.environ[name]
    os.environ.update(
        HOME=str(home),
        TMPDIR=str(tmp_path_factory.mktemp("tmp")),
        PATH=f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        KINDLING_MEMORY="1g",
        KINDLING_MASTER="local[2]",
        # Tests end too soon for the optimising compiler to pay.
        KINDLING_JAVA_OPTIONS="-XX:TieredStopAtLevel=1",
    )
    installed = Installation(home)
    installed.install()
    return installed


@pytest.fixture(scope="session")
def kernel(installation, tmp_path_factory):
    """A shared kernel on local[2]. Tests declare their own names and leave it working."""
    with Kernel(tmp_path_factory.mktemp("work")) as started:
        yield started


@pytest.fixture(scope="session")
def cluster(installation, tmp_path_factory):
    """A shared kernel with two executor JVMs."""
    folder = tmp_path_factory.mktemp("work")
    with Kernel(folder, KINDLING_MASTER="local-cluster[2,1,1024]") as started:
        yield started


@pytest.fixture(params=["kernel", "cluster"])
def either(request):
    """Runs a test on both shared kernels."""
    return request.getfixturevalue(request.param)
