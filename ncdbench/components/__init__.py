"""From what a user names to a component, and from a component to its cache key."""
