"""From files, folders and arrays to items."""
