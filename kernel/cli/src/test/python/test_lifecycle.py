"""A kernel from start to end: what it prints, what it opens to others, what it leaves behind."""

import contextlib
import fcntl
import http.cookiejar
import ipaddress
import os
import subprocess
import sys
import urllib.error
import urllib.request
from pathlib import Path

import psutil
import pytest
from harness import Kernel, eventually, has_ended


def scratch_of(kernel):
    return Path(kernel.value('System.getProperty("kindling.scratch")'))


def test_the_first_cell_prints_only_its_result_and_nothing_is_left(installation, kernel, tmp_path):
    with Kernel(tmp_path) as first, Kernel(tmp_path) as second:
        outcome = first.run("spark.range(3).count()")
        assert [kind for kind, _ in outcome.outputs] == ["execute_result"] and outcome.result == "3"
        assert second.value("SparkSession.builder().getOrCreate() == spark") == "true"
        assert first.value("spark.range(9).cache().count()") == "9"
        for each in first, second:
            each.value('spark.range(3).write().saveAsTable("saved");')

        warned = first.run(
            'org.slf4j.LoggerFactory.getLogger("org.apache.spark").error("to the file");'
        )
        log = Path(first.value('System.getProperty("kindling.log")'))
        assert warned.outputs == [] and "to the file" in log.read_text()
        assert installation.home in log.parents
        archive = "java.lang.management.ManagementFactory.getRuntimeMXBean().getInputArguments()"
        assert "kernel.jsa" in first.value(archive)
        assert any(m.path.endswith("kernel.jsa") for m in first.process.memory_maps())

        scratch = scratch_of(first)
        first.client.execute("while (true) {}")
        first.client.shutdown()
        assert first.client.get_control_msg(timeout=60)["content"] == {
            "status": "ok",
            "restart": False,
        }
        assert first.manager.provisioner.process.wait(60) == 0
        assert not scratch.exists() and scratch_of(second).exists()
    assert list(tmp_path.iterdir()) == []


def test_java_runs_while_spark_starts_and_a_failed_start_is_one_error(installation, tmp_path):
    # Reading its settings from a pipe holds Spark's start until this test writes to it.
    os.mkfifo(tmp_path / "spark-defaults.conf")
    with Kernel(
        tmp_path, SPARK_CONF_DIR=str(tmp_path), KINDLING_MASTER="", KINDLING_MEMORY="lots"
    ) as kernel:
        outcome = kernel.run("1 + 1")
        assert outcome.result == "2" and 'KINDLING_MEMORY is "lots"' in outcome.notes
        (tmp_path / "spark-defaults.conf").write_text("spark.master nonsense")
        report = kernel.error("spark.range(3).count()")
        assert report.startswith('Error: Spark did not start: "nonsense" is not a master')
        assert len(report.splitlines()) == 2
        (tmp_path / "spark-defaults.conf").unlink()
        assert kernel.value("%spark master=local[1]", "spark.range(3).count()") == "3"


def test_a_kernel_ends_with_its_server_and_a_killed_one_is_swept(installation, tmp_path):
    with Kernel(tmp_path) as killed:
        scratch = scratch_of(killed)
        killed.process.kill()
    assert scratch.exists()
    server = """
from jupyter_client.manager import start_new_kernel
import os, sys
manager, client = start_new_kernel(kernel_name="kindling", stdout=sys.stderr)
print(manager.provisioner.pid, flush=True)
input()
os._exit(0)"""
    with subprocess.Popen(
        [sys.executable, "-c", server], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as parent:
        orphan = psutil.Process(int(parent.stdout.readline()))
        parent.stdin.write(b"\n")
    eventually(lambda: has_ended(orphan), "the orphaned kernel ends")
    assert not scratch.exists()


def test_a_kernel_ends_though_its_server_went_while_it_was_starting(installation):
    server = """
from jupyter_client import KernelManager
import os, psutil, sys
manager = KernelManager(kernel_name="kindling")
manager.start_kernel(stdout=sys.stderr)
while psutil.Process(manager.provisioner.pid).name() != "java":
    pass
print(manager.provisioner.pid, flush=True)
os._exit(0)"""
    with subprocess.Popen([sys.executable, "-c", server], stdout=subprocess.PIPE) as parent:
        orphan = psutil.Process(int(parent.stdout.readline()))
    eventually(lambda: has_ended(orphan), "the orphaned kernel ends")


def test_a_kernel_that_starts_among_too_many_says_how_to_stop_them(installation, tmp_path):
    others = psutil.virtual_memory().total // 2**30 + 1
    with contextlib.ExitStack() as held:
        # A running kernel is known by the lock in its folder.
        for number in range(others):
            folder = tmp_path / f"kindling.{number}"
            folder.mkdir()
            fcntl.lockf(held.enter_context(open(folder / "lock", "w")), fcntl.LOCK_EX)
        with Kernel(tmp_path, TMPDIR=str(tmp_path)) as kernel:
            note = kernel.run("1").notes
    assert f"{others} other Kindling kernels are running" in note and "shut down" in note


def test_another_transport_is_refused_by_name(installation, tmp_path):
    (tmp_path / "kernel.json").write_text('{"transport": "ipc", "ip": "here", "key": ""}')
    done = installation.run("kernel", tmp_path / "kernel.json", timeout=90)
    assert done.returncode == 1 and "needs Jupyter's tcp transport" in done.stderr


def test_a_later_import_keeps_variables_and_the_session(kernel):
    kernel.value("var before = new ArrayList<>(List.of(1));", "import java.util.zip.*;")
    assert kernel.value("before + spark.version()") == "[1]4.3.0"


def test_the_jvm_accepts_the_compiler_directives(kernel):
    """It would ignore a faulty file, and start a second more slowly."""
    listed = kernel.value(
        """java.lang.management.ManagementFactory.getPlatformMBeanServer().invoke(
             new javax.management.ObjectName("com.sun.management:type=DiagnosticCommand"),
             "compilerDirectivesPrint", null, null)"""
    )
    assert "jdk/jshell/" in listed


def test_an_idle_kernel_gives_heap_back(installation, tmp_path):
    options = {"KINDLING_MEMORY": "3g", "KINDLING_JAVA_OPTIONS": "-Dkindling.idle.seconds=1"}
    with Kernel(tmp_path, **options) as kernel:
        kernel.value("var big = Stream.generate(() -> new long[1 << 20]).limit(150).toList();")
        full = kernel.process.memory_info().rss
        kernel.value("big = null;")
        eventually(lambda: kernel.process.memory_info().rss < full - 500e6, "the heap shrinks")


def test_nothing_listens_beyond_loopback(either):
    either.value("spark.range(0, 4, 1, 2).repartition(2).count()")
    addresses = [
        ipaddress.ip_address(connection.laddr.ip)
        for process in either.family()
        for connection in process.net_connections()
        if connection.status in (psutil.CONN_LISTEN, psutil.CONN_NONE)
    ]
    assert len(addresses) >= 8
    assert all((getattr(a, "ipv4_mapped", None) or a).is_loopback for a in addresses)


def test_sparks_rpc_needs_its_secret(either):
    ask = """
        String askDriver(boolean withSecret) {
          var conf = sc.getConf().set("spark.authenticate", "" + withSecret).set("spark.rpc.askTimeout", "20s");
          var security = new org.apache.spark.SecurityManager(conf, scala.Option.empty(), org.apache.spark.internal.config.package$.MODULE$.AUTH_SECRET_FILE());
          var env = org.apache.spark.rpc.RpcEnv.create("test", "127.0.0.1", 0, conf, security, true);
          try {
            var driver = new org.apache.spark.rpc.RpcAddress("127.0.0.1", conf.getInt("spark.driver.port", 0));
            return env.setupEndpointRef(driver, "HeartbeatReceiver").name();
          } catch (Exception refused) {
            return "refused";
          } finally {
            env.shutdown();
          }
        }
        askDriver(true) + " " + askDriver(false)"""
    assert either.value(ask) == "HeartbeatReceiver refused"
    secret = either.value('sc.getConf().get("spark.authenticate.secret")')
    assert not any(secret in " ".join(process.cmdline()) for process in either.family())


def test_the_ui_needs_the_token_in_its_link(either):
    link = either.value("%ui").removeprefix("Spark UI: ")
    api = link.split("/jobs")[0] + "/api/v1/applications"
    cookies = urllib.request.HTTPCookieProcessor(http.cookiejar.CookieJar())
    browser = urllib.request.build_opener(urllib.request.ProxyHandler({}), cookies)
    for address in api, link.split("?")[0], link[:-1]:
        with pytest.raises(urllib.error.HTTPError, match="403"):
            browser.open(address)
    assert b"Spark Jobs" in browser.open(link).read()
    assert b"Kindling" in browser.open(api).read()


def test_no_preloaded_name_is_ambiguous(kernel, installation):
    listing = """
        var byName = new TreeMap<String, Set<String>>();
        var imports = new String(kindling.jupyter.Notebook.class.getResourceAsStream("imports.txt").readAllBytes()).lines().toList();
        var packages = imports.stream().filter(i -> i.endsWith("*") && !i.startsWith("static")).map(i -> i.replace(".*", ""));
        try (var scan = new io.github.classgraph.ClassGraph().enableSystemJarsAndModules().enableClassInfo()
            .acceptPackagesNonRecursive(Stream.concat(packages, Stream.of("java.lang")).toArray(String[]::new)).scan()) {
          scan.getAllClasses().filter(c -> c.isPublic() && !c.getName().contains("$") && !c.getName().endsWith("package"))
              .forEach(c -> byName.computeIfAbsent(c.getSimpleName(), n -> new TreeSet<>()).add(c.getName()));
        }
        assertTrue(byName.containsKey("Dataset") && byName.containsKey("Stream"));
        byName.values().removeIf(names -> names.size() == 1 || names.stream().anyMatch(imports::contains));
        byName"""
    assert kernel.value(listing) == "{}"
    assert kernel.value("record Row(int n) {} record Window() {} new Row(1)") == "Row[n=1]"
    restored = "import org.apache.spark.sql.Row; import org.apache.spark.sql.expressions.Window;"
    assert kernel.value(restored, "Row r = spark.range(1).toDF().first(); r") == "[0]"
