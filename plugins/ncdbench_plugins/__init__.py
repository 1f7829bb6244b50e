"""The built-in components. They reach ncdbench through entry points, as any plugin does."""
