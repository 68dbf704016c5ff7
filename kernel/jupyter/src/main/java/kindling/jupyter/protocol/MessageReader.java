package kindling.jupyter.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.github.spencerpark.jupyter.messages.HMACGenerator;
import io.github.spencerpark.jupyter.messages.Header;
import io.github.spencerpark.jupyter.messages.KernelTimestamp;
import io.github.spencerpark.jupyter.messages.Message;
import io.github.spencerpark.jupyter.messages.MessageType;
import io.github.spencerpark.jupyter.messages.adapters.HistoryRequestAdapter;
import io.github.spencerpark.jupyter.messages.request.HistoryRequest;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.zeromq.ZFrame;
import org.zeromq.ZMQ;
import org.zeromq.ZMsg;

/**
 * Reads whole messages and drops bad ones. The base library reads frame by frame, so a short
 * message takes the next with it, and it compares signatures in variable time and accepts replays.
 */
final class MessageReader {
  private static final byte[] DELIMITER = "<IDS|MSG>".getBytes(UTF_8);
  private static final int SIGNATURES_REMEMBERED = 1 << 16;
  private static final Gson GSON =
      new GsonBuilder()
          .registerTypeAdapter(HistoryRequest.class, HistoryRequestAdapter.INSTANCE)
          .create();

  /** The protocol's defaults, which Gson would read as false. */
  private static final Map<String, Boolean> EXECUTE_DEFAULTS =
      Map.of("store_history", true, "stop_on_error", true);

  private final HMACGenerator signer;
  private final Set<String> seen = new LinkedHashSet<>();

  MessageReader(HMACGenerator signer) {
    this.signer = signer;
  }

  /** Null if the socket's timeout passes or the message is not to be trusted. */
  @Nullable Message<?> read(ZMQ.Socket socket) {
    ZMsg parts = ZMsg.recvMsg(socket);
    if (parts == null) {
      return null;
    }
    try {
      return parse(parts.stream().map(ZFrame::getData).toList());
    } catch (RuntimeException e) {
      LoggerFactory.getLogger(MessageReader.class).warn("Dropped a message: {}", e.toString());
      return null;
    }
  }

  private Message<?> parse(List<byte[]> frames) {
    int identities = (int) frames.stream().takeWhile(f -> !Arrays.equals(f, DELIMITER)).count();
    List<byte[]> signed = frames.subList(identities + 2, identities + 6);
    verify(frames.get(identities + 1), signed);
    JsonObject header = json(signed.get(0));
    MessageType<?> type = MessageType.getType(text(header, "msg_type"));
    JsonObject content = json(signed.get(3));
    if (type.equals(MessageType.EXECUTE_REQUEST)) {
      EXECUTE_DEFAULTS.forEach(
          (key, value) -> content.asMap().putIfAbsent(key, GSON.toJsonTree(value)));
    }
    return message(frames.subList(0, identities), header, type, content);
  }

  private synchronized void verify(byte[] signature, List<byte[]> signed) {
    String expected = signer.calculateSignature(signed.toArray(byte[][]::new));
    if (!MessageDigest.isEqual(expected.getBytes(UTF_8), signature)) {
      throw new SecurityException("its signature is wrong");
    }
    if (!expected.isEmpty() && !seen.add(expected)) {
      throw new SecurityException("it was seen before");
    }
    if (seen.size() > SIGNATURES_REMEMBERED) {
      seen.remove(seen.iterator().next());
    }
  }

  private static <T> Message<T> message(
      List<byte[]> identities, JsonObject header, MessageType<T> type, JsonObject content) {
    Header<T> parsed =
        new Header<>(
            text(header, "msg_id"),
            text(header, "username"),
            text(header, "session"),
            new KernelTimestamp(text(header, "date")),
            type,
            text(header, "version"));
    return new Message<>(identities, parsed, GSON.fromJson(content, type.getContentType()));
  }

  private static JsonObject json(byte[] frame) {
    return Objects.requireNonNull(GSON.fromJson(new String(frame, UTF_8), JsonObject.class));
  }

  private static String text(JsonObject object, String key) {
    JsonElement value = object.get(key);
    return value != null && value.isJsonPrimitive() ? value.getAsString() : "";
  }
}
