import java.net.InetAddress;

/** An agent that makes "any address" mean loopback. Storm has no setting for where it listens. */
public final class LoopbackOnly {
  private LoopbackOnly() {}

  public static void premain(String arguments) throws ReflectiveOperationException {
    var implementation = InetAddress.class.getDeclaredField("impl");
    implementation.setAccessible(true);
    var addresses = implementation.get(null);
    var any = addresses.getClass().getDeclaredField("anyLocalAddress");
    any.setAccessible(true);
    any.set(addresses, InetAddress.getLoopbackAddress());
  }
}
