package com.badlogic.gdx.files;

import java.io.File;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.InputStream;

/** Stands in for libGDX's class, which throws nothing that its callers have to catch. */
public class FileHandle {
  private final File place;

  public FileHandle(File place) {
    this.place = place;
  }

  public File file() {
    return place;
  }

  public InputStream read() {
    try {
      return new FileInputStream(place);
    } catch (FileNotFoundException failure) {
      throw new IllegalStateException(failure);
    }
  }
}
