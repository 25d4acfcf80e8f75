"""The optimal strategies of greatest entropy in a constant-sum matrix."""
