"""The loops in which the dynamics run. Those in floats only search: `Trace` checks what they find."""
