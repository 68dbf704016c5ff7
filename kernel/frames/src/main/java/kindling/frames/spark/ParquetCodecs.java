package kindling.frames.spark;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.bytes.DirectByteBufferAllocator;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/**
 * Parquet's codecs, with its direct one for Snappy, which allocates far less for each page. The
 * other direct ones need a library that Spark lacks.
 */
final class ParquetCodecs implements CompressionCodecFactory {
  private final CompressionCodecFactory usual;
  private final CompressionCodecFactory direct;

  ParquetCodecs(Configuration hadoop) {
    usual = new CodecFactory(hadoop, 0);
    direct = CodecFactory.createDirectCodecFactory(hadoop, new DirectByteBufferAllocator(), 0);
  }

  @Override
  public BytesInputCompressor getCompressor(CompressionCodecName codec) {
    return usual.getCompressor(codec);
  }

  @Override
  public BytesInputDecompressor getDecompressor(CompressionCodecName codec) {
    return codec == CompressionCodecName.SNAPPY
        ? new CheckedSnappy(direct.getDecompressor(codec))
        : usual.getDecompressor(codec);
  }

  /** Native code writes as many bytes as a page's data says, into the room that its header asks. */
  private record CheckedSnappy(BytesInputDecompressor unchecked) implements BytesInputDecompressor {
    @Override
    public BytesInput decompress(BytesInput page, int size) throws IOException {
      ParquetPages.require(BytesUtils.readUnsignedVarInt(page.toInputStream()) == size);
      return unchecked.decompress(page, size);
    }

    @Override
    public void decompress(ByteBuffer page, int stored, ByteBuffer output, int size)
        throws IOException {
      // Only the setting parquet.decrypt.off-heap.buffer.enabled leads here.
      ParquetPages.require(false);
    }

    @Override
    public void release() {
      unchecked.release();
    }
  }

  @Override
  public void release() {
    usual.release();
    direct.release();
  }
}
