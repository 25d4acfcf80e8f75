"""CFR+ (Tammelin, 2014): regret matching+ at every information set, on counterfactual payoffs."""

from matrixgames.learning import regret_matching
from matrixgames.learning.dynamic import Dynamic

DYNAMIC = Dynamic("CFR+", regret_matching.DYNAMIC.begin)
