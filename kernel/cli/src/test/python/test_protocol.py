"""Jupyter's protocol, beyond what jupyter_kernel_test asks."""

import datetime
import queue
from pathlib import Path

import pytest
import zmq
from harness import PATIENCE
from jupyter_client.session import Session


def test_cells_queued_behind_a_failure_are_skipped(kernel):
    failing = kernel.client.execute("Thread.sleep(300); int z = 1 / 0;")
    queued = kernel.client.execute('System.out.println("x")')
    assert kernel.finish(failing).reply["status"] == "error"
    skipped = kernel.finish(queued)
    assert (skipped.reply["status"], skipped.outputs) == ("aborted", [])
    assert kernel.value("2 + 2") == "4"


def test_they_run_if_the_client_says_so(kernel):
    kernel.client.execute("Thread.sleep(300); int z = 1 / 0;", stop_on_error=False)
    assert kernel.run('System.out.println("x")').stream("stdout") == "x\n"


def test_silent_requests_and_user_expressions(kernel):
    before = kernel.run("int quiet = 1;").reply["execution_count"]
    outcome = kernel.run(
        'System.out.println("x"); ++quiet', silent=True, user_expressions={"a": "quiet", "b": "?"}
    )
    assert (outcome.outputs, outcome.reply["execution_count"]) == ([], before)
    assert outcome.reply["user_expressions"]["a"]["data"] == {"text/plain": "2"}
    assert outcome.reply["user_expressions"]["b"]["status"] == "error"
    assert kernel.run("1", store_history=False).reply["execution_count"] == before


def test_output_is_batched_and_in_order(kernel):
    outcome = kernel.run(
        """for (int i = 0; i < 5000; i++) System.out.println(i);
        System.err.print("e"); display(1); System.out.write('w'); 2"""
    )
    assert outcome.stream("stdout") == "".join(f"{i}\n" for i in range(5000)) + "w"
    assert len(outcome.outputs) < 500
    last = [content.get("name", kind) for kind, content in outcome.outputs[-4:]]
    assert last == ["stderr", "display_data", "stdout", "execute_result"]


def test_a_character_split_over_two_writes_survives(kernel):
    code = 'for (byte b : "é😀".getBytes("UTF-8")) { System.out.write(b); System.out.flush(); }'
    assert kernel.run(code).stream("stdout") == "é😀"


@pytest.mark.parametrize("flood", ['System.out.println("x".repeat(999));', "display(i);"])
def test_a_flood_is_cut_with_a_note(kernel, flood):
    outcome = kernel.run(f"for (int i = 0; i < 20_000; i++) {flood} 7")
    assert outcome.stream("stdout").count("[Output cut at") == 1
    assert len(outcome.stream("stdout")) < 1_001_000 and len(outcome.outputs) < 2100
    assert outcome.result == "7"


def test_a_flood_is_measured_as_the_server_sees_it(kernel):
    assert (
        kernel.run('System.out.print("=".repeat(600_000));').stream("stdout").count("=") == 166_666
    )


def test_a_cell_gets_a_reply_when_its_exception_cannot_describe_itself(kernel):
    mute = (
        "class Mute extends Error { String why; public String getMessage() { return why.trim(); } }"
    )
    assert "NullPointerException" in kernel.error(mute + " throw new Mute();")


def test_an_unknown_control_request_does_not_report_a_busy_kernel_idle(kernel):
    unknown = kernel.client.session.msg("usage_request", {})
    kernel.client.control_channel.send(unknown)
    kernel.client.control_channel.send(kernel.client.session.msg("kernel_info_request", {}))
    info = kernel.client.control_channel.get_msg(timeout=PATIENCE)["content"]
    assert info["implementation"] == "kindling" and info["implementation_version"][0].isdigit()
    kernel.value("1")
    assert unknown["header"]["msg_id"] not in kernel.by_request


def test_a_thread_writes_to_the_cell_that_started_it(kernel):
    request = kernel.client.execute(
        """var go = new Semaphore(0);
        var late = new Thread(() -> { go.acquireUninterruptibly(); System.out.print("late"); });
        late.start();"""
    )
    kernel.finish(request)
    assert kernel.run("go.release(); late.join();").stream("stdout") == ""
    assert kernel.published(request, lambda m: m["content"].get("text") == "late")


def answer(kernel, code, *lines):
    request = kernel.client.execute(code, allow_stdin=True)
    prompts = []
    for line in lines:
        prompts.append(kernel.client.get_stdin_msg(timeout=PATIENCE)["content"]["prompt"])
        kernel.client.input(line)
    return prompts, kernel.finish(request).result


def test_stdin(kernel):
    assert answer(kernel, "new Scanner(System.in).nextLine()", "né") == ([""], "né")
    assert answer(kernel, "new String(System.in.readNBytes(2))", "hello")[1] == "he"
    assert answer(kernel, "System.in.read()", "é")[1] == "195"
    assert "nobody can answer" in kernel.error("new Scanner(System.in).nextLine()")


def test_printed_text_is_the_prompt_and_neither_it_nor_the_answer_is_logged(kernel):
    code = '{ System.out.print("Hello\\nPass" + "word: "); new Scanner(System.in).nextLine(); }'
    request = kernel.client.execute(code, allow_stdin=True)
    prompt = kernel.client.get_stdin_msg(timeout=PATIENCE)["content"]["prompt"]
    kernel.client.input("swordfish")
    # A batch of output may leave just before the read, and then the text is there already.
    printed = kernel.finish(request).stream("stdout")
    assert printed + prompt == "Hello\nPassword: " and "\n" not in prompt
    log = Path(kernel.value('System.getProperty("kindling.log")')).read_text()
    key = kernel.client.session.key.decode()
    assert not any(secret in log for secret in ("swordfish", key, "execute_request"))


def test_a_requests_metadata_changes_nothing(kernel):
    metadata = {
        "cellId": "a1",
        "deletedCells": [],
        "recordTiming": False,
        "nbgrader": {"points": 2},
    }
    content = {"code": "1 + 1", "silent": False, "store_history": True}
    request = kernel.client.session.msg("execute_request", content, metadata=metadata)
    kernel.client.shell_channel.send(request)
    assert kernel.finish(request["header"]["msg_id"]).result == "2"


def test_an_abandoned_prompt_does_not_block_the_next(kernel):
    request = kernel.client.execute("new Scanner(System.in).nextLine()", allow_stdin=True)
    kernel.client.get_stdin_msg(timeout=PATIENCE)
    kernel.manager.interrupt_kernel()
    assert kernel.finish(request).reply["ename"] == "Interrupted"
    assert answer(kernel, "new Scanner(System.in).nextLine()", "again")[1] == "again"


def test_cursor_positions_count_code_points(kernel):
    code = '"😀😀".toUpperC|'
    reply = kernel.complete(code)
    assert (reply["cursor_start"], reply["cursor_end"]) == (5, code.index("|"))
    assert reply["matches"][0].startswith("toUpperCase(")


def test_headers_have_full_dates_and_the_kernels_own_session(kernel):
    before = datetime.datetime.now(datetime.timezone.utc) - datetime.timedelta(milliseconds=1)
    header = kernel.reply(kernel.client.kernel_info())["header"]
    assert header["date"] >= before
    assert header["session"] != kernel.client.session.session


def test_history_comm_info_and_unknown_requests_get_answers(kernel):
    history = kernel.finish(kernel.client.history(hist_access_type="tail", n=3)).reply
    assert history == {"status": "ok", "history": []}
    assert kernel.finish(kernel.client.comm_info()).reply["status"] == "ok"
    unknown = kernel.client.session.msg("no_such_request", {})
    kernel.client.shell_channel.send(unknown)
    assert kernel.published(unknown["msg_id"], lambda m: m["content"]["execution_state"] == "idle")


def test_a_comm_that_a_front_end_opens_is_closed(kernel):
    content = {"comm_id": "c1", "target_name": "jupyter.widget.control", "data": {}}
    opened = kernel.client.session.msg("comm_open", content)
    kernel.client.shell_channel.send(opened)
    said = kernel.published(opened["msg_id"], lambda m: "idle" in m["content"].values())
    assert [m["content"]["comm_id"] for m in said if m["msg_type"] == "comm_close"] == ["c1"]


def test_bad_messages_are_dropped_and_the_kernel_lives(kernel):
    kernel.value("int runs = 0;")
    session = kernel.client.session
    content = {"code": "runs++;", "silent": False}
    good = session.serialize(session.msg("execute_request", content))
    forged = Session(key=b"wrong").serialize(session.msg("execute_request", content))
    not_json = [b"{", b"{}", b"{}", b"{}"]
    with zmq.Context() as context, context.socket(zmq.DEALER) as socket:
        socket.connect(f"tcp://127.0.0.1:{kernel.manager.shell_port}")
        malformed = [b"<IDS|MSG>", session.sign(not_json), *not_json]
        for frames in [b"junk"], good[:3], malformed, forged, good, good:
            socket.send_multipart(frames)
        session.send(socket, "kernel_info_request", {})
        kinds = [session.recv(socket, mode=0)[1]["msg_type"] for _ in range(2)]
    assert kinds == ["execute_reply", "kernel_info_reply"]
    assert kernel.value("runs") == "1"


def test_an_error_while_showing_a_result_is_the_cells_error(kernel):
    kernel.value('class Loop { public String toString() { return "" + this; } }')
    assert kernel.error("new Loop()").startswith("StackOverflowError")


def test_the_heartbeat_answers_while_a_cell_runs(kernel):
    kernel.value("var gate = new Semaphore(0);")
    request = kernel.client.execute("gate.acquire();")
    kernel.published(request, lambda m: m["msg_type"] == "execute_input")
    with zmq.Context() as context, context.socket(zmq.REQ) as socket:
        socket.connect(f"tcp://127.0.0.1:{kernel.manager.hb_port}")
        socket.send(b"ping")
        assert socket.poll(PATIENCE * 1000) and socket.recv() == b"ping"
    with pytest.raises(queue.Empty):
        kernel.client.get_shell_msg(timeout=0.1)
    kernel.manager.interrupt_kernel()
    assert kernel.finish(request).reply["ename"] == "Interrupted"
