"""What the library offers to a module: its body, matrices, metrics and leaders."""
