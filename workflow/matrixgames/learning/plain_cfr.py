"""CFR (Zinkevich and others, 2007): regret matching at every information set, on counterfactual payoffs."""

from matrixgames.learning import plain_regret_matching
from matrixgames.learning.dynamic import Dynamic

DYNAMIC = Dynamic("CFR", plain_regret_matching.DYNAMIC.begin, ("alternating",))
