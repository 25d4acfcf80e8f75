"""Linear programs: their exact data, their Pyomo models, HiGHS, and exact repair."""
