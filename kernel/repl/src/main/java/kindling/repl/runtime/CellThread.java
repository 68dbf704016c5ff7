package kindling.repl.runtime;

/** The thread that runs cells. It carries its context, which spares hot loops a thread-local. */
public final class CellThread extends Thread {
  // Each notebook method takes two frames, and students write recursion.
  private static final long STACK_BYTES = 16L << 20;

  final Context context = new Context();

  /** A daemon thread that is not yet started. */
  public CellThread(Runnable work, ClassLoader loader) {
    super(null, work, "cell", STACK_BYTES);
    setDaemon(true);
    setContextClassLoader(loader);
  }
}
