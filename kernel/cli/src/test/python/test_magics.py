"""The commands that start with a per cent sign."""

import re
import subprocess
import zipfile

import pytest
from harness import Kernel


def test_sql_shows_and_binds_its_last_result(kernel):
    cell = """%%sql top
        create or replace temp view v as select ';' as s; -- it's one; not two
        select s || '%' as s from v;"""
    assert ";%" in kernel.value(cell)
    assert kernel.value("top.first().getString(0)") == ";%"
    assert "line after %%sql" in kernel.error("%%sql select 1")


@pytest.mark.parametrize("cell", ["%time Thread.sleep(50); 7", "%%time\nThread.sleep(50);\n7"])
def test_time(kernel, cell):
    outcome = kernel.run(cell)
    number, unit = re.fullmatch(r"Wall time: ([\d.]+) (ms|s)", outcome.notes).groups()
    assert outcome.result == "7" and float(number) * (1000 if unit == "s" else 1) >= 50


def test_timeit_warms_up_and_gives_a_spread(kernel):
    kernel.value("int loops = 0;")
    notes = kernel.run("%%timeit\nloops++;\nThread.sleep(20)").notes
    runs, each = re.search(r"ms ± .* of (\d+) runs of (\d+), after .* of warm-up", notes).groups()
    assert int(kernel.value("loops")) > int(runs) * int(each)
    assert "line 2" in kernel.error("%%timeit\nnoSuchThing()")


def test_timeit_says_when_no_job_ran(kernel):
    assert "runs no job" in kernel.run("%timeit spark.range(3)").notes


def test_vars(kernel):
    assert re.search(r"(?m)^m +int +1$", kernel.value("int m = 1;", "%vars"))


def test_a_per_cent_sign_in_java_is_java(kernel):
    assert kernel.value("int b = 4; int r = 7\n%b; r") == "3"
    assert kernel.value('/*\n%vars\n*/ """\n%vars"""') == "%vars"


def test_mistaken_magics(kernel):
    assert "Did you mean %%timeit?" in kernel.error("%%timit\n1")
    assert "Did you mean %maven?" in kernel.error("%mavn a:b:c")
    assert "must come first" in kernel.error("1;\n%%sql\nselect 1")
    assert 'Delete "1 / 0;", or move it' in kernel.error("%%time 1 / 0;\n2")


def test_help_lists_every_magic(kernel):
    page = kernel.run("%help").data["text/markdown"]
    names = kernel.complete("%|")["matches"]
    assert len(names) > 10 and all(f"`{name}" in page for name in names)


@pytest.mark.parametrize("start, line_end", [("", "\n"), ("\ufeffpackage a.b;", "\r\n")])
def test_load(kernel, tmp_path, start, line_end):
    file = tmp_path / "my helpers.java"
    file.write_bytes(
        (start + line_end.join(["int share(int é) {", " return 6 / é;", "}"])).encode()
    )
    assert kernel.value(f"%load {file}\nshare(2)") == "3"
    assert "my helpers.java, line 2, in share" in kernel.error("share(0)")


def test_load_quotes_a_line_that_does_not_compile(kernel, tmp_path):
    (tmp_path / "back\\slash.jsh").write_text('int fine = 1;\nint q = "a";')
    report = kernel.error(f'%load "{tmp_path}/back\\slash.jsh"')
    assert 'back\\slash.jsh, line 2\n    int q = "a";' in report


def test_load_names_a_missing_file(kernel):
    assert "There is no" in kernel.error("%load nowhere.java")


def compiled(folder, name, body, *class_path):
    (folder / f"{name}.java").write_text(f"package lib; public class {name} {{ {body} }}")
    classes = folder / name
    path = ["-cp", *class_path] if class_path else []
    subprocess.run(
        ["javac", "--release", "17", *path, "-d", classes, folder / f"{name}.java"], check=True
    )
    return classes


def publish(repository, name, classes, extra):
    folder = repository / "lib" / name / "1"
    folder.mkdir(parents=True)
    with zipfile.ZipFile(folder / f"{name}-1.jar", "w") as jar:
        for file in classes.rglob("*.class"):
            jar.write(file, file.relative_to(classes))
    (folder / f"{name}-1.pom").write_text(
        f"<project><modelVersion>4.0.0</modelVersion><groupId>lib</groupId><artifactId>{name}</artifactId>"
        f"<version>1</version>{extra}</project>"
    )


def test_classpath_reaches_executors(either, tmp_path):
    classes = compiled(tmp_path, "Folder", "public static int seven() { return 7; }")
    either.value(f"%classpath {classes} // my own")
    assert either.value("sc.parallelize(List.of(1)).map(x -> lib.Folder.seven()).first()") == "7"
    assert either.run(f"%classpath {classes}").notes.startswith("Added before.")
    assert "is not a jar" in either.error(f"%classpath {tmp_path}/Folder.java")


def test_maven_and_a_change_of_master(installation, tmp_path):
    base = compiled(tmp_path, "Base", "public static int six() { return 6; }")
    top = compiled(tmp_path, "Top", "public static int seven() { return Base.six() + 1; }", base)
    repository = tmp_path / "repository"
    publish(repository, "base", base, "")
    needs_base = "<dependency><groupId>lib</groupId><artifactId>base</artifactId><version>1</version></dependency>"
    publish(
        repository,
        "top",
        top,
        f"<packaging>bundle</packaging><dependencies>{needs_base}</dependencies>",
    )
    (tmp_path / "ivy.xml").write_text(
        '<ivysettings><settings defaultResolver="r"/><resolvers>'
        f'<ibiblio name="r" m2compatible="true" root="{repository.as_uri()}"/></resolvers></ivysettings>'
    )
    (tmp_path / "spark-defaults.conf").write_text(
        f"\ufeffspark.jars.ivySettings  {tmp_path}/ivy.xml \r\n# a comment\r\nspark.my.password=hunter2\r\n"
    )
    with Kernel(tmp_path, SPARK_CONF_DIR=str(tmp_path)) as kernel:
        assert "Could not get lib:absent:1" in kernel.error("%maven lib:absent:1")
        assert kernel.run("%maven lib:top:1").notes == "Added 2 jars."
        assert kernel.value("%classpath repository/lib/base/1/*.jar\nlib.Base.six()") == "6"
        kernel.value(
            "var ds = spark.range(2); var frame = toFrame(ds); int k = 10;",
            'var plus = udf("long", (Long x) -> x + k + lib.Top.seven()); plus.register("plus");',
        )
        tuned = kernel.run("%spark spark.sql.shuffle.partitions=7")
        assert re.search(r"partitions +7", tuned.result) and "hunter2" not in tuned.result
        assert (tuned.notes, kernel.value("ds.count()")) == ("", "2")

        assert "is not a master" in kernel.error("%spark master=nonsense")
        moved = kernel.run("%spark master=local-cluster[1,1,1024]")
        assert "local-cluster[1,1,1024]" in moved.result and "Make these again: ds." in moved.notes
        for column in 'plus.apply("id")', 'expr("plus(id)")':
            use = f"toSpark(frame).repartition(2).select(sum({column})).first()"
            assert kernel.value(use) == "[35]"
