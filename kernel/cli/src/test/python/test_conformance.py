"""Jupyter's own test suite for kernels. Its pager and history tests need features of IPython."""

import jupyter_kernel_test
import pytest


@pytest.mark.usefixtures("installation")
class TestConformance(jupyter_kernel_test.KernelTests):
    kernel_name = "kindling"
    language_name = "java"
    file_extension = ".java"
    code_hello_world = 'System.out.println("hello, world");'
    code_stderr = 'System.err.println("oops");'
    completion_samples = [{"text": "spark.sparkCont", "matches": {"sparkContext()"}}]
    complete_code_samples = ["1", "int x = 1;", "int x = 1", "%vars", "void f() {}"]
    incomplete_code_samples = ["void f() {", "int x = 1; f(1,", 'var s = """\nabc', "%%sql"]
    invalid_code_samples = ["int x = );"]
    code_generate_error = 'throw new RuntimeException("no");'
    code_execute_result = [{"code": "1 + 2", "result": "3"}, {"code": '"a" + 1', "result": "a1"}]
    code_display_data = [
        {"code": 'display(html("<b>x</b>"));', "mime": "text/html"},
        {"code": 'display(markdown("*x*"));', "mime": "text/markdown"},
    ]
    code_inspect_sample = "String"
