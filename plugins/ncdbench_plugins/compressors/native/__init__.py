"""What the native coders share: compilation, the binary arithmetic coder and bit histories."""
