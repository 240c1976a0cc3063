"""The parts of make_song.py."""
