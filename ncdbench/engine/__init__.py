"""Deduplicates, caches, schedules and runs the jobs that experiments ask for."""
