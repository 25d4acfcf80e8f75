"""Nash equilibria of general-sum matrix games: one by `lemke_howson`, and all by `enumeration`."""
