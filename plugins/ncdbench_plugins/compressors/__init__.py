"""Compressors: a module for each family of library codecs, and a folder for each native coder."""
