"""Zero-sum games of states, in which each state is a matrix game whose cells lead to other states."""
