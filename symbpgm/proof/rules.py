"""The rules that a step can cite, each with the keys of its sentences in the wording."""

from symbpgm.proof.steps import Rule

# Probability
CONDITIONAL_PROBABILITY = Rule(
    "conditional-probability",
    ("by-definition", "by-definition-z", "density-is-quotient", "derive-conditionals", "proof-definition"),
)
BAYES = Rule("bayes", ("by-bayes", "new-conditional", "prior-times-likelihood"))
CHAIN_RULE = Rule("chain-rule", ("chain-rule",))
SUM_RULE = Rule(
    "sum-rule",
    (
        "restricted-z",
        "z-by-elimination",
        "sum-smaller-layer",
        "add-last",
        "add-cases",
        "z-is-integral",
        "integrate-out",
        "integrate-normalizer",
        "proof-sum-rule",
        "proof-written-out",
        "proof-either",
        "new-marginal",
    ),
    follows_on=True,
)
NORMALIZATION = Rule(
    "normalization",
    (
        "by-normalizing",
        "and-normalize",
        "z-normalizes",
        "divide-best",
        "z-is-one",
        "divide-integrals",
        "evidence-is-constant",
    ),
    follows_on=True,
    builds_on=(CONDITIONAL_PROBABILITY, BAYES),
)
ZERO_PROBABILITY = Rule(
    "zero-probability",
    ("impossible-rows", "unreachable-rows", "data-impossible", "energy-infinite", "elbo-infinite", "implied"),
)
EXPECTATION = Rule(
    "expectation",
    ("by-expectation", "weigh-values", "each-term", "constant-function", "proof-expectation"),
    follows_on=True,
)
LINEARITY = Rule("linearity", ("by-linearity",))
PRODUCT_FORM = Rule("product-form", ("product-form", "product-everywhere"))
COUNTEREXAMPLE = Rule(
    "counterexample",
    (
        "one-counterexample",
        "one-case-fails",
        "take-these-tables",
        "take-these-conditionals",
        "take-these-potentials",
        "take-uniform-conditionals",
        "take-uniform-potentials",
        "take-these-rows",
        "but-it-fails",
    ),
)

# Algebra and proofs
PRODUCT_RULE = Rule("product-rule", ("proof-product-rule",), follows_on=True)
INDEPENDENCE = Rule("independence", ("proof-independence", "evidence-makes-no-difference"), follows_on=True)
CANCEL = Rule("cancel", ("proof-cancel", "proof-extend", "only-changed-factors"), follows_on=True)
COMPLEMENT = Rule("complement", ("proof-complement",), follows_on=True)
TERMS = Rule(
    "terms",
    ("read-from-tables", "each-by-inference", "that-gives", "rows-not-zero", "from-that-table", "is-in-the-table"),
)
SUBSTITUTION = Rule("substitution", ("put-values-in", "both-sides-are", "is-mean-square"))
MOMENT = Rule(
    "moment",
    (
        "define-variance",
        "define-covariance",
        "mean-of-family",
        "variance-of-family",
        "mean-of-family-components",
        "variance-of-family-components",
        "read-off-moment",
        "moment-of-linear",
    ),
)
ENTROPY = Rule("entropy", ("define-entropy", "define-information", "inside-the-logarithm", "add-logarithms"))
ROOTS = Rule(
    "roots", ("clear-denominators", "unknown-drops-out", "its-roots", "no-roots", "keep-in-range"), follows_on=True
)
AXIOMS = {
    axiom: Rule(axiom, (f"by-{axiom}",), follows_on=True)
    for axiom in ("symmetry", "decomposition", "weak-union", "contraction")
} | {"intersection": Rule("intersection", ("holds-if-positive",))}

# Elimination and messages
FACTORIZATION = Rule(
    "factorization",
    (
        "from-graph",
        "from-joint",
        "from-potentials",
        "sum-hidden",
        "one-factor-per-variable",
        "joint-is-one-table",
        "one-factor-per-clique",
        "model-potentials",
        "one-factor-per-term",
        "point-weight",
        "case-where",
        "product-at-evidence",
        "proof-factorization",
    ),
)
NOISY_OR = Rule("noisy-or", ("all-causes-fail",))
BARREN = Rule("barren", ("barren", "barren-many", "proof-sums-to-one"))
DISTRIBUTE = Rule(
    "distribute",
    ("push-sums", "push-maxima", "swap-sum-and-product", "sum-larger-layer", "proof-distribute", "proof-only-order"),
)
_SUM_OF_PRODUCTS = (FACTORIZATION, BARREN, DISTRIBUTE)
SUM_OUT = Rule("sum-out", ("eliminate-nested", "eliminate", "summary"), builds_on=_SUM_OF_PRODUCTS)
MAX_OUT = Rule("max-out", ("maximize", "by-max-product"), builds_on=_SUM_OF_PRODUCTS)
ENUMERATION = Rule("enumeration", ("enumerate", "proof-by-symbols", "state-by-state"), builds_on=_SUM_OF_PRODUCTS)
MULTIPLY_OUT = Rule("multiply-out", ("then-colon",))
BACKTRACK = Rule("backtrack", ("backtrack", "pick-largest", "follow-pointers"), follows_on=True)
CLUSTER_TREE = Rule("cluster-tree", ("sum-product", "max-product", "max-sum", "on-junction-tree"))
MESSAGE = Rule("message", ("cycle-first", "cycle-next"), builds_on=(CLUSTER_TREE,))
BELIEF = Rule("belief", ("beliefs", "outward-pass", "combine-both"), follows_on=True)
ELIMINATION_ORDER = Rule("elimination-order", ("better-order", "cost-inference"))

# Time
PREDICT = Rule("predict", ("start-step", "predict-step", "kalman-start", "kalman-predict"))
GAIN = Rule("gain", ("kalman-gain",), follows_on=True)
UPDATE = Rule("update", ("weigh-step", "kalman-update"), builds_on=(GAIN,))
FORWARD = Rule("forward", ("forward-step", "viterbi-step"))
BACKWARD = Rule("backward", ("backward-start", "backward-step", "kalman-back"))
BALANCE = Rule("balance", ("balance", "solve-balance", "target-stationary"))
MOVES = Rule("moves", ("never-leaves", "tour-of-all", "period-divides", "moves-in-turn"))
DETAILED_BALANCE = Rule("detailed-balance", ("flows-differ", "flows-agree"), follows_on=True)
FIRST_STEP = Rule("first-step", ("never-arrives", "may-never-arrive", "condition-on-first-step", "solve-first-step"))

SENSITIVITY = Rule("sensitivity", ("vary-one-entry", "moves-it-most"))

# Causality
INTERVENTION = Rule("intervention", ("cut-the-arrows", "nothing-to-cut", "act-on-the-past"), only_explains=True)
TRUNCATION = Rule(
    "truncated-factorization",
    ("drop-their-tables", "multiply-the-tables", "as-if-randomized"),
    builds_on=(INTERVENTION,),
)
SEEING = Rule("seeing", ("seeing-differs", "seeing-agrees"))
DESCENDANTS = Rule("descendants", ("none-is-a-descendant", "is-a-descendant", "may-adjust-for"))
BACK_DOOR = Rule("back-door", ("back-doors-are", "no-back-door", "back-door-open", "back-doors-all-blocked"))
FRONT_DOOR = Rule("front-door", ("all-paths-pass", "a-path-goes-around"))
ADJUSTMENT = Rule("adjustment", ("so-adjust", "sets-block-all", "no-set-blocks"), follows_on=True)
DO_RULES = {number: Rule(f"do-rule-{number}", (f"by-do-rule-{number}",)) for number in (1, 2, 3)}
EXPANSION = Rule(
    "expansion",
    ("over-the-back-door", "over-the-front-door", "by-chain-rule", "by-summing-chain", "by-summing", "by-quotient"),
)
IDENTIFICATION = Rule("identification", ("put-together", "many-lemmas"), follows_on=True)
HEDGE = Rule("hedge", ("has-a-hedge",))
ABDUCTION = Rule("abduction", ("abduct", "abduct-nothing"))
IMAGINING = Rule("counterfactual", ("predict-the-past", "add-those-rows"), follows_on=True)

# Decisions
OUTCOMES = Rule("outcome-probabilities", ("chances-of", "chances-by-bayes"))
EXPECTED_UTILITY = Rule(
    "expected-utility", ("weigh-utilities", "weigh-one-action", "compare-actions"), builds_on=(OUTCOMES,)
)
AVERAGING = Rule("averaging-out", ("average-out",), follows_on=True)
THRESHOLD = Rule("threshold", ("changes-at", "depends-on-parameters"), follows_on=True)
VALUE_OF_INFORMATION = Rule("value-of-information", ("subtract-the-two", "is-known-already"), follows_on=True)

# Families and estimates
LIKELIHOOD = Rule(
    "likelihood", ("likelihood-of-one", "likelihood-with-sums", "likelihood-by-counts", "likelihood-is-product")
)
CONJUGACY = Rule(
    "conjugacy",
    (
        "nothing-observed",
        "collect-powers",
        "recognize-beta",
        "recognize-gamma",
        "recognize-normal",
        "recognize-dirichlet",
    ),
    follows_on=True,
)
PREDICTIVE = Rule("predictive", ("average-over-posterior",), follows_on=True)
LOGARITHM = Rule("logarithm", ("log-is-sum", "take-logarithm", "log-terms-with", "log-with-best"), follows_on=True)
DERIVATIVE = Rule("derivative", ("differentiate",), follows_on=True)
MAXIMUM = Rule(
    "maximum",
    ("always-rises", "always-falls", "compare-peaks", "rises-then-falls", "concave-so-maximum"),
    follows_on=True,
)
DIVERGENCE = Rule(
    "divergence",
    ("kl-infinite", "kl-by-trials", "kl-of-ranges", "kl-by-states", "kl-log-ratio", "kl-by-means", "kl-constant"),
    follows_on=True,
)
LAGRANGE = Rule("lagrange", ("add-multiplier", "one-row-by-lagrange"), follows_on=True)

# Gaussians
JOINT_GAUSSIAN = Rule("joint-gaussian", ("joint-is-given", "invert-precision", "linear-in-parents"))
GAUSSIAN_MARGINAL = Rule("gaussian-marginal", ("keep-rows",), follows_on=True)
GAUSSIAN_CONDITIONAL = Rule(
    "gaussian-conditional", ("condition-by-covariance", "condition-by-precision"), follows_on=True
)
PRECISION = Rule("precision", ("precision-is-given", "invert-covariance"), follows_on=True)
UNCORRELATED = Rule("uncorrelated", ("zero-precision", "zero-covariance"), follows_on=True)

# Energies, integrals and bounds
ENERGY = Rule("energy", ("energy-is-sum", "energy-is-log", "energy-terms", "define-free-energy", "softplus-form"))
SIGMOID = Rule("sigmoid", ("sigmoid-form", "as-sigmoid"))
GRADIENT = Rule("gradient", ("gradient-is-expectation", "gradient-terms"))
COMPLETE_THE_SQUARE = Rule(
    "complete-the-square", ("complete-square", "complete-square-part"), builds_on=(FACTORIZATION,)
)
INTEGRATION = Rule(
    "integration",
    ("integrate-over", "integral-diverges", "integrand-grows"),
    builds_on=(FACTORIZATION, COMPLETE_THE_SQUARE),
)
LOG_MARGINAL = Rule("log-marginal", ("log-identity", "average-identity", "same-in-each-row"))
ELBO = Rule("elbo", ("q-beside-posterior", "define-elbo", "define-gap", "elbo-plus-gap"))
MEAN_FIELD = Rule("mean-field", ("mean-field-updates", "gaussian-factors"))
ITERATION = Rule("iteration", ("from-uniform", "fixed-point-is-mean", "from-zero-means"), follows_on=True)

# Graphs
OPEN_TRAIL = Rule("open-trail", ("trail-open", "claims-independence"))
D_SEPARATION = Rule(
    "d-separation",
    ("list-trails", "no-trail", "remove-observed", "graph-guarantees", "layers-factorize", "needed-independence"),
)
NOT_SEPARATED = Rule("not-separated", ("one-trail-enough",), follows_on=True)
MARKOV_BLANKET = Rule(
    "markov-blanket",
    (
        "blanket-undirected",
        "blanket-directed",
        "only-blanket",
        "others-cancel",
        "gibbs-updates",
        "edges-from-blankets",
        "by-the-blanket",
    ),
)
SEPARATOR = Rule(
    "separator",
    ("cut-plain", "cut-ancestral", "is-minimal", "is-smallest", "not-smallest", "joined-by-edge", "joined-by-child"),
)
TOPOLOGICAL_ORDER = Rule("topological-order", ("take-ready", "order-shows-acyclic"))
CYCLE = Rule("cycle", ("has-cycle", "edges-undirected", "has-a-loop", "has-no-loop"))
GRAPH_OF_FACTORS = Rule(
    "graph-of-factors",
    ("arrows-from-parents", "edges-from-scopes", "square-for-each", "arrows-from-causes", "edges-from-interactions"),
)
IMMORALITY = Rule(
    "immorality",
    (
        "define-immorality",
        "marry-parents",
        "no-immorality",
        "immoralities-agree",
        "immoralities-differ",
        "keep-the-immoralities",
        "none-to-keep",
    ),
)
MORALIZATION = Rule("moralization", ("moralize-first", "drop-directions", "lost", "nothing-lost"))
CHORDALITY = Rule("chordality", ("chordless", "perfect-order", "now-chordal", "already-chordal"))
FILL_IN = Rule("fill-in", ("eliminate-on-graph",))
DIRECTING = Rule("directing", ("direct-backwards",), follows_on=True)
JUNCTION_TREE = Rule("junction-tree", ("cliques-are", "join-cliques", "running-intersection"), follows_on=True)
SKELETON = Rule("skeleton", ("skeletons-agree", "skeletons-differ", "keep-the-skeleton"))
FORCED_ARROW = Rule("forced-arrow", ("others-are-forced", "rest-are-free", "all-are-forced"), follows_on=True)
CLASS_SIZE = Rule("class-size", ("choose-a-root", "these-are-the-dags"), follows_on=True)
MARKOV_PROPERTY = Rule(
    "markov-property",
    (
        "local-directed",
        "local-undirected",
        "ordered-property",
        "pairwise-directed",
        "pairwise-undirected",
        "hold-against-the-story",
        "by-the-local-property",
    ),
)
TREEWIDTH = Rule(
    "treewidth",
    ("width-at-most", "width-by-clique", "width-by-degree", "width-by-minor", "width-by-merging", "width-by-search"),
)
REDUCED_GRAPH = Rule("reduced-graph", ("observed-leave", "sums-join-neighbours"))
REVERSAL = Rule("arc-reversal", ("share-the-parents",))
I_MAP = Rule(
    "i-map",
    (
        "basis-holds",
        "because-imap",
        "because-perfect_map",
        "asserts-falsely",
        "not-shown",
        "choose-parents",
        "thin-undirected",
        "latent-summed-out",
        "asserts-nothing",
        "one-clique",
    ),
)
SAME_DISTRIBUTION = Rule("same-distribution", ("already-markov", "tables-as-potentials", "multiply-into-cliques"))
PARAMETER_COUNT = Rule(
    "parameter-count",
    ("count-conditionals", "count-potentials", "count-full", "cost-ancestral", "cost-undirected-sampling"),
)
DEPTH = Rule("depth", ("define-depth",))

# Sampling and learning
INVERSE_TRANSFORM = Rule("inverse-transform", ("pass-number", "numbers-left", "move-particles"))
RESAMPLING = Rule("resampling", ("weigh-particles",), follows_on=True)
ACCEPTANCE = Rule("acceptance", ("accept-symmetric", "accept-with-proposal", "propose-and-decide"))
LIKELIHOOD_WEIGHT = Rule("likelihood-weight", ("weight-is-product", "moments-of-weights"))
GIBBS_TRANSITION = Rule("gibbs-transition", ("sweep-entries", "random-entries"), follows_on=True)
NOISE = Rule("noise", ("denoising",))
MAXIMUM_LIKELIHOOD = Rule("maximum-likelihood", ("count-and-divide",))
E_STEP = Rule("e-step", ("e-step", "posterior-of-moves", "posterior-of-states", "responsibilities"))
M_STEP = Rule(
    "m-step",
    ("m-step", "re-estimate-initial", "re-estimate-transition", "re-estimate-emission", "weighted-moments"),
    follows_on=True,
)
LOG_LIKELIHOOD = Rule("log-likelihood", ("log-by-entry", "log-by-row", "likelihood-rises"))
SCORE = Rule("score", ("score-by-family",))
SPANNING_TREE = Rule("spanning-tree", ("rank-the-pairs", "rank-the-pairs-of-data"))
SEARCH = Rule("search", ("search-greedy", "search-exhaustive", "local-optimum"))

# Formulas
SATISFIABILITY = Rule("satisfiability", ("solver-finds", "solver-refutes"))
REDUCTION = Rule(
    "reduction",
    ("fair-coins", "weighted-coins", "gates", "np-hard", "sharp-p-hard", "sharp-p-weighted"),
    follows_on=True,
)
MODEL_COUNT = Rule("model-count", ("count-by-inference", "count-by-cubes", "count-by-ganak", "side-by-side"))
ENCODING = Rule("encoding", ("encode-evidence",), follows_on=True)

# Steps that say what a word means or how the work will go, and nothing of this model
DEFINITION = Rule(
    "definition",
    (
        "define-neighbours",
        "define-parents",
        "define-children",
        "define-ancestors",
        "define-descendants",
        "define-paths",
        "define-trails",
        "define-cycle",
        "define-directed-cycle",
        "define-clique",
        "define-chordal",
        "define-imap",
        "define-perfect_map",
        "define-equivalent",
        "define-bic",
        "define-bdeu",
        "define-polytree",
        "define-kl",
        "define-irreducible",
        "define-period",
        "define-reversible",
        "define-treewidth",
        "zero-or-one",
        "the-formula",
        "projected",
        "with-latent",
        "ambiguous-clique",
        "no-ambiguous-clique",
        "markov-count",
        "is-supposed",
        "define-backdoor",
        "define-frontdoor",
        "define-identifiable",
        "define-decisions",
        "define-vpi",
    ),
    only_explains=True,
)
METHOD = Rule(
    "method",
    (
        "now-denominator",
        "without-learning",
        "with-learning",
        "now-find",
        "counts-are-pooled",
        "how-metropolis",
        "how-particles",
        "kept-if-it-agrees",
        "under-the-fit",
        "mixture-method",
        "backward-algorithm",
        "baum-welch-method",
        "kalman-method",
        "kalman-gap",
        "smoother-method",
        "under-the-posterior",
        "chow-liu-method",
        "change-variable",
        "searched-both",
        "numbers-not-needed",
        "searched-the-numbers",
        "searched-the-axioms",
        "maximize-joint",
        "maximize-joint-many",
        "messages-folded",
        "filtering",
        "smoothing",
        "forward-algorithm",
        "viterbi",
        "times-folded",
        "imputing",
        "loopy-updates",
        "numbers-decide",
        "test-all-pairs",
        "keep-ancestors",
        "how-ancestral",
        "how-rejection",
        "how-likelihood-weighting",
        "how-gibbs",
        "how-block-gibbs",
        "likelihood-splits",
        "em-alternates",
        "encode-states",
        "encode-entries",
    ),
    only_explains=True,
)

# The last step of every proof, which a document sets apart as the result.
ANSWER = Rule("answer", ())
