"""The options that HiGHS runs with. They are stamped on every stored result."""

HIGHS = {
    "output_flag": False,
    "random_seed": 0,
    "primal_feasibility_tolerance": 1e-9,
    "dual_feasibility_tolerance": 1e-9,
    "mip_rel_gap": 0.0,  # the default calls a worse integer solution optimal
}
BULK_MATRIX = {
    "presolve": "off",  # on a dense matrix, presolving takes longer than solving
    "small_matrix_value": 1e-12,
    "allowed_matrix_scale_factor": 30,
}
# HiGHS shares one thread pool in a process and fails if asked for another size, so this is a wish:
# where other code has started the pool, its size stands.
THREADS = 1
