"""Experiments say which sizes they need, and turn them into plain results."""
