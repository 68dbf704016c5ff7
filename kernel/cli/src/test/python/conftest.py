"""Installs the built distribution into a temporary home, and shares kernels between tests."""

import os
import sys
from pathlib import Path

import pytest
from harness import Installation, Kernel, jdk


def pytest_addoption(parser):
    parser.addoption(
        "--jvm",
        default="quick",
        help="quick: no optimising compiler; shipped: the options that users get; "
        "a number: those options on that JDK",
    )


@pytest.fixture(scope="session")
def installation(request, tmp_path_factory):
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
    )
    jvm = request.config.getoption("--jvm")
    if jvm == "quick":
        # Tests end too soon for the optimising compiler to pay.
        os.environ["KINDLING_JAVA_OPTIONS"] = "-XX:TieredStopAtLevel=1"
    elif jvm != "shipped":
        os.environ["JAVA_HOME"] = str(jdk(jvm))
    installed = Installation(home)
    installed.install()
    if jvm.isdigit():
        assert jdk(jvm).samefile((installed.release / "conf/java-home").read_text().strip())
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
