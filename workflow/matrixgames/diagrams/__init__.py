"""The diagrams of a textbook's methods, each laid out as a `Scene`."""
