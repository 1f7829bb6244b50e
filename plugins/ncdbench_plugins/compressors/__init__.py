"""Compressors: one module a family, and each native coder beside its kernel."""
