"""Linear programs: their exact data, their Pyomo models, HiGHS and PIQP, and exact repair."""
