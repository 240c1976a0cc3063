target_sources(bmspack_packer PRIVATE
  codecs/bmp.c codecs/flac.c codecs/decoded.c codecs/image.c codecs/jpeg.c codecs/mp3.c codecs/ogg_reader.c
  codecs/sndfile.c codecs/sound.c codecs/store.c codecs/stored_file.c codecs/tags.c codecs/tga.c codecs/trial.c
  codecs/vorbis.c codecs/wav.c)
