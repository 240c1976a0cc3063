package org.bytedeco.javacv;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.nio.file.Paths;

/** Stands in for JavaCV's class, which opens its path later, and where no agent can see it. */
public class FFmpegFrameGrabber {
  private final String name;

  public FFmpegFrameGrabber(String name) {
    this.name = name;
  }

  public InputStream start() throws IOException {
    Path path = Paths.get(name);
    return path.getFileSystem().provider().newInputStream(path);
  }
}
