"""A module for each command, named as the command and its function are."""
