package kindling.frames.spark;

import org.apache.hadoop.conf.Configuration;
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
    return (codec == CompressionCodecName.SNAPPY ? direct : usual).getDecompressor(codec);
  }

  @Override
  public void release() {
    usual.release();
    direct.release();
  }
}
