"""The options that HiGHS and PIQP run with. Those of HiGHS are stamped on every stored result."""

from collections.abc import Mapping

Settings = Mapping[str, object]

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
WARM_MATRIX = BULK_MATRIX | {"simplex_strategy": 4}  # the primal method
SPARSE_TREE = {"simplex_dual_edge_weight_strategy": 1}  # Devex pricing, whose pivots are cheaper
DENSE_TREE = {"presolve": "off", "simplex_strategy": 4}  # the primal method
NEW_COSTS = {"simplex_strategy": 4}  # the primal method, since the last basis is still feasible
INTERIOR = {"solver": "ipm"}  # with crossover, so that it ends at a basis
THREADS = 1  # unless the user's own models have started a pool of another size
PIQP = {
    "eps_abs": 1e-10,
    "eps_rel": 1e-11,
    "eps_duality_gap_abs": 1e-10,
    "eps_duality_gap_rel": 1e-11,
    "max_iter": 80,  # past this it only wanders about the optimum
}
