"""Tables as people save, paste and print them. It needs NumPy, and no pandas."""
