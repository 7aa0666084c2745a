"""What the CnnBlstm networks read of a text, in NumPy alone."""
