"""Looks up, computes and stores sizes, a block of pairs at a time."""
