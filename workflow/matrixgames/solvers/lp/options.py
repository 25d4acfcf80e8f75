"""The options with which HiGHS and PIQP run. `HIGHS` and `THREADS` are recorded with every stored result."""

from collections.abc import Mapping

Settings = Mapping[str, object]

THREADS = 1
HIGHS = {
    "output_flag": False,
    "random_seed": 0,
    "primal_feasibility_tolerance": 1e-9,
    "dual_feasibility_tolerance": 1e-9,
    "mip_rel_gap": 0.0,  # the default calls a worse integer solution optimal
}

# What particular kinds of program add to `HIGHS`.
PRIMAL_SIMPLEX = {"simplex_strategy": 4}
INTERIOR_POINT = {"solver": "ipm"}  # with crossover, so that it ends at a basis
DENSE_MATRIX = {
    "presolve": "off",  # on a dense matrix, presolving takes longer than solving
    "small_matrix_value": 1e-12,
    "allowed_matrix_scale_factor": 30,
}
SPARSE_TREE = {"simplex_dual_edge_weight_strategy": 1}  # Devex pricing, whose pivots are cheaper
DENSE_TREE = {"presolve": "off", **PRIMAL_SIMPLEX}

PIQP = {
    "eps_abs": 1e-10,
    "eps_rel": 1e-11,
    "eps_duality_gap_abs": 1e-10,
    "eps_duality_gap_rel": 1e-11,
    "max_iter": 80,  # past this it only wanders about the optimum
}
