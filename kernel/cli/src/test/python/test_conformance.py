"""Jupyter's own test suite for kernels. Its pager and history tests need features of IPython."""

from unittest import mock

import jupyter_kernel_test
import pytest
from harness import PATIENCE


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

    def execute_helper(self, *arguments, **options):
        """The suite waits only 0.1 s for each output, which a busy machine can miss."""
        channel = self.kc.iopub_channel
        receive = channel.get_msg
        with mock.patch.object(channel, "get_msg", lambda timeout: receive(timeout=PATIENCE)):
            return super().execute_helper(*arguments, **options)
