# The Vorbis decoder against libvorbis, on each of its paths.
