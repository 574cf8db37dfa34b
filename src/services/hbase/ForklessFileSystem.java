import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/** Without its native library, Hadoop starts chmod for each new file, and a slim image has none. */
public final class ForklessFileSystem extends LocalFileSystem {
  public ForklessFileSystem() {
    super(
        new RawLocalFileSystem() {
          @Override
          public void setPermission(Path path, FsPermission mode) throws IOException {
            String letters =
                mode.getUserAction().SYMBOL
                    + mode.getGroupAction().SYMBOL
                    + mode.getOtherAction().SYMBOL;
            Files.setPosixFilePermissions(
                pathToFile(path).toPath(), PosixFilePermissions.fromString(letters));
          }
        });
  }
}
