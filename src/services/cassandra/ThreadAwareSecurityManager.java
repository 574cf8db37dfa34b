package org.apache.cassandra.security;

import org.apache.cassandra.config.DatabaseDescriptor;
import org.apache.cassandra.exceptions.ConfigurationException;

/**
 * Takes the place of Cassandra's own, which cannot load now that Java has no security manager. That
 * class confines user-defined functions, and is on no row's path.
 */
public final class ThreadAwareSecurityManager {
  private ThreadAwareSecurityManager() {}

  public static void install() {
    if (DatabaseDescriptor.enableUserDefinedFunctions()) {
      throw new ConfigurationException(
          "User-defined functions must stay off, since this Java cannot confine them.", false);
    }
  }

  public static boolean isSecuredThread() {
    return false;
  }
}
