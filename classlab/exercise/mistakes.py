"""Every mistake that the checker can name, with what to do about it."""

from enum import Enum


class Mistake(Enum):
    """A known mistake. Its value is the sentence that the student reads."""

    __hash__ = object.__hash__  # Enum's own is slow, and the search looks these up very often.

    # The cost and its gradient
    BIAS_PENALISED = "The bias is regularised. Leave theta[0] out of the penalty."
    BIAS_ERASED = (
        "theta[0] is set to 0 before the scores are computed. Assignment does not copy an array: "
        "use theta.copy()."
    )
    CHANGES_THETA = (
        "It changes the theta that it is given, which misleads the optimiser. Assignment does "
        "not copy an array: use theta.copy()."
    )
    CHANGES_LABELS = (
        "It changes the y that it is given, so the optimiser's next call gets another answer. "
        "Write y = y - 1, and not y -= 1."
    )
    BIAS_FROZEN = "The bias's slope is 0. Only its penalty is left out, not its error term."
    BIAS_DROPPED = "The bias's slope is missing. Return one number for each element of theta."
    WEIGHT_SKIPPED = "The penalty skips the first weight. Python counts from 0: use theta[1:]."
    NO_MEAN = "The 1/m is missing. Average over the examples rather than summing."
    WRONG_COUNT = "It divides by the number of columns. m is the number of rows, X.shape[0]."
    HALVED_MEAN = "There is an extra 1/2 on the mean. That belongs to linear regression's cost."
    NO_PENALTY = "lam makes no difference. Is the regularisation missing?"
    WEAK_PENALTY = (
        "The weights stay too large under a large lam. Is lam left out, divided by m twice, or "
        "passed where 1 / lam is meant? Targets of -1 and 1, in place of 0 and 1, do this too."
    )
    SMALL_LAMBDA = (
        "It is right for a large lam, but not for one below 1. Use lam as it is given, unrounded."
    )
    CLIPPED = (
        "It is wrong where a prediction is sure and mistaken. Is h clipped? To avoid log(0), a "
        "limit such as 1e-12 is enough."
    )
    PENALTY_NO_MEAN = "The penalty's 1/m is missing. It is divided by m, as the errors are."
    PENALTY_TWO_MEANS = "The penalty is divided by m twice. Check the brackets."
    PENALTY_TIMES_M = "The penalty is multiplied by m. lam / 2 * m is not lam / (2 * m)."
    NO_HALF = "The penalty's 1/2 is missing. It is lam / (2 * m) times the sum of squares."
    EXTRA_HALF = "The penalty's slope has an extra 1/2. The square's 2 cancels it, leaving lam / m."
    EXTRA_TWO = "The penalty's slope has an extra 2. The cost's 1/2 cancels it, leaving lam / m."
    NOT_SQUARED = "The weights in the penalty are not squared. That is ** 2, and not * 2."
    SQUARED_SUM = "The penalty squares the sum of the weights. Square each one, and then add."
    PENALTY_SUMMED = "The penalty's slope is summed. Each weight gets its own lam / m * theta[j]."
    PENALTY_SIGN = "The penalty's sign is flipped. It is added, so that large weights cost more."
    COST_SIGN = "The sign is flipped. The log of a probability is negative, so negate both terms."
    TERM_SIGN = "The sign of the second term is flipped. It is -(1 - y) * log(1 - h)."
    FIRST_TERM_SIGN = "The sign of the first term is flipped. It is -y * log(h)."
    ERROR_SIGN = "The sign is flipped. The error is h - y, not y - h."
    ONE_TERM = "The term for y = 0 is missing. Subtract (1 - y) * log(1 - h) as well."
    TERMS_SWAPPED = "h and 1 - h have changed places. y goes with log(h)."
    LOG_10 = "The logarithm is to base 10. Use the natural one, np.log."
    LOG_2 = "The logarithm is to base 2. Use the natural one, np.log."
    SQUARED_ERROR = "This is the squared error. Logistic regression uses the cross-entropy."
    NOT_SUMMED = "There is one cost for each example. Add them up into one number."
    NO_SIGMOID = "The sigmoid is missing. h is sigmoid(X @ theta), not X @ theta."
    EXTRA_SLOPE = "The error is multiplied by h * (1 - h). The cost's logarithm cancels that."
    EXTRA_ONES = "The sizes differ by one. Here X already has its column of ones."

    # The sigmoid and softmax
    EXPONENT_SIGN = "The sign in the exponent is flipped, so a higher score gets a lower output."
    DENOMINATOR_SIGN = "The sign in the denominator is flipped. It is 1 + exp(-z)."
    NO_BRACKETS = "The denominator's brackets are missing. 1 / 1 + exp(-z) divides only by 1."
    OVERFLOW = (
        "It overflows on large scores, because exp(1000) is infinite. In softmax, subtract each "
        "row's largest score first. In the sigmoid, use 1 / (1 + exp(-z))."
    )
    CUT_OFF = "It is right for small scores, but not for large ones. Are they clipped?"
    TRUNCATED = (
        "It is wrong for an array of whole numbers. An array made like that one, or that one "
        "itself, cannot hold fractions: make it with dtype=float."
    )
    ONE_NUMBER = (
        "It does not work on a whole matrix at once. Is there a loop, a math.exp or an `if`? "
        "np.exp takes any shape."
    )
    ANY_SHAPE = "It must take a number, a vector or a matrix, and return the same shape."
    SHIFT_WHOLE = (
        "A row of very low scores becomes 0/0. Subtract each row's own largest score, and not the "
        "whole matrix's or any other: Z.max(axis=1, keepdims=True)."
    )
    SOFTMAX_AXIS = "Softmax runs along the wrong axis. Each row must sum to 1: use axis=1."
    SOFTMAX_WHOLE = "The whole matrix sums to 1, rather than each row. Sum with axis=1."
    SHIFT_AXIS = "The largest score is taken along the wrong axis. Subtract each row's own."
    NO_KEEPDIMS = "The rows' sums are broadcast as a row, not a column. Use keepdims=True."
    SHIFT_NO_KEEPDIMS = "The rows' maxima are broadcast as a row, not a column. Use keepdims=True."
    NO_EXP = "The exponential is missing. Divide exp(Z) by its sum, not Z."
    NOT_NORMALISED = "The rows are not divided by their sums."

    # Training, feeding forward and predicting
    NO_ONES = "A column of ones is missing, so a bias is not used. Each layer's input needs one."
    ONES_MISCOUNTED = "Two sizes differ by one. Is a column of ones missing, or added twice?"
    NO_HIDDEN_ONES = "The hidden layer's column of ones is missing, so Theta2's bias is not used."
    ONES_LAST = "The column of ones is at the end. The bias is column 0, so the ones go first."
    HIDDEN_ONES_LAST = "The hidden layer's column of ones is at the end. It goes first."
    ONES_SQUASHED = "The hidden layer's ones go through the sigmoid. Add them after it."
    NO_HIDDEN_SIGMOID = "The hidden layer's sigmoid is missing."
    NO_OUTPUT_SIGMOID = "The output layer's sigmoid is missing."
    SOFTMAX_OUTPUT = "The output layer uses softmax. This network uses the sigmoid there too."
    OFF_BY_ONE = (
        "The labels are off by one. They run from 1 to K, while rows and argmax count from 0."
    )
    ARGMIN = "It picks the lowest score. Use argmax."
    ARGMAX_AXIS = "It picks along the wrong axis. Pick one label for each example."
    ARGMAX_FLAT = (
        "It gives one answer for all the rows, where each needs its own. Does a loop keep only "
        "one, or does an argmax lack axis=1?"
    )
    MAX_NOT_ARGMAX = "It returns the largest output, rather than its position. Use argmax."
    TRANSPOSED = "The result is transposed: its rows and columns have changed places."
    BACKWARDS = (
        "The sign is flipped: each classifier says no to its own label. Train on y == label."
    )
    ASCENT = "This is gradient ascent: each step raises the cost. Subtract the gradient."
    ONE_UNTRAINED = (
        "Some classifier has not learnt its own label. Does the loop take in both the first and "
        "the last label, and is each trained on y == label, for long enough?"
    )
    UNTRAINED = "Some rows of all_theta are still 0. Store each label's result inside the loop."
    ONE_STEP = "Training stops after its first step, before lam has any effect. Let it go on."
    BATCH_PENALTY = (
        "The penalty has the wrong strength in mini-batches. Each step's is lam / m * theta, where "
        "m counts all the rows, not the batch's."
    )
    MULTINOMIAL = "This is softmax regression, one model for all labels. Train one for each."
    SAME_ROWS = (
        "Every classifier is the same. Train each on its own 0s and 1s, y == label, and store "
        "each in an array of its own."
    )

    # Backpropagation
    SLOPE_OF_Z = "It is z * (1 - z). The slope is g * (1 - g), where g = sigmoid(z)."
    SLOPE_PLUS = "It is g * (1 + g). The slope is g * (1 - g)."
    SLOPE_IS_SIGMOID = "It is the sigmoid itself. Its slope is g * (1 - g)."
    SLOPE_BRACKETS = "The brackets are missing. g * 1 - g is not g * (1 - g)."
    SLOPE_NEGATED_Z = "It uses sigmoid(1 - z). The second factor is 1 - sigmoid(z)."
    BIASES_PENALISED = "The biases are regularised. Leave each Theta's first column out."
    FIRST_ROW_SPARED = (
        "The penalty leaves out the first row. The biases are a column: Theta[:, 1:]."
    )
    THETA1_UNPENALISED = "Theta1 is missing from the penalty. Both layers are regularised."
    THETA2_UNPENALISED = "Theta2 is missing from the penalty. Both layers are regularised."
    BIASES_ERASED = (
        "It changes the weights themselves, as by setting their biases to 0. Assignment does not "
        "copy an array: use Theta.copy()."
    )
    MEAN_OVER_OUTPUTS = "It averages over the outputs too. Sum over them, and divide by m alone."
    LABELS_NOT_ENCODED = (
        "The outputs are compared with y itself. Make each label a row of 0s and a 1."
    )
    NO_HIDDEN_SLOPE = "The hidden layer's error is not multiplied by the sigmoid's slope at z2."
    SLOPE_OF_ACTIVATION = "The slope is taken at a2, which has been through the sigmoid. Use z2."
    SIGMOID_FOR_SLOPE = "The hidden layer's error is multiplied by the sigmoid, not by its slope."
    WRONG_COLUMN_DROPPED = "The error goes back through Theta2[:, :-1]. Drop the first column."
    LAST_EXAMPLE_ONLY = "Only the last example counts. Add each one's part with +=."
    BIAS_SLOPES_ZERO = "The biases' slopes are 0. Only their penalty is left out."
    MIXED_ORDER = "The gradient is unrolled in another order than the weights. Use one for both."
    LAYERS_SWAPPED = "The two gradients have changed places. Theta1's comes first."
    SAME_START = "Units start with the same weights, so they can never differ. Draw every weight."
    ONE_SIDED_START = "The weights all have one sign. Draw them between -epsilon and epsilon."
    LARGE_START = "The weights start so large that the sigmoids are flat. Keep them near 0."
    OTHER_RANGE = "The weights do not spread evenly from -0.12 to 0.12, as the starter asks."
    PATTERNED_START = "The weights repeat, or follow a pattern. Draw each one at random."
    LABELS_SEEN = "It is wrong when some label does not occur in y. Take K from Theta2."
    NO_BIAS_COLUMN = "The bias's column is missing. The shape is (outputs, inputs + 1)."

    # Nearest neighbours
    FARTHEST = "It takes the farthest rows. argsort puts the nearest first."
    MANHATTAN = "It adds up absolute differences. The Euclidean distance squares them."
    SIGNED_DIFFERENCES = "The differences are not squared, so they cancel. Square each, then add."
    SQUARED_TOTAL = "The differences are added before they are squared. Square each, then add."
    K_IGNORED = "Only the nearest row votes: k makes no difference."
    ONE_TOO_MANY = "k + 1 rows vote. Take [:k]."
    ONE_TOO_FEW = "k - 1 rows vote. [:k] already stops before position k."
    NEAREST_SKIPPED = "The nearest row is skipped. A new row is not its own neighbour: take [:k]."
    EQUAL_ROW_SKIPPED = (
        "It is wrong where a new row equals a training row. Is a distance of 0 passed over, or "
        "rounded below 0 before its root is taken?"
    )
    FEW_LABELS = "It is right for small labels, but not for all up to 10. Take them from the data."
    OWN_SCALE = "It is wrong for very large or very small distances. Do not limit or round them."
    EQUALS_MERGED = (
        "Rows at the same distance count as one. Sort the rows' positions, as argsort does, rather "
        "than looking a label up by its distance."
    )
    LABELS_AVERAGED = "The labels are averaged. They are names, so take the commonest."
    LARGEST_LABEL = "It takes the largest label among the neighbours, not the commonest."
    VOTES_RETURNED = "It returns the number of votes, rather than the label that got them."
    PLACE_RETURNED = "It returns the winner's place among the labels, rather than the label."
    ONE_ROW_ONLY = "It works for one new row. Give a label for each row of X_new."

    # Impurity and the best split
    PURITY = "It is the sum of the squared shares. The impurity is 1 minus that."
    SHARES_NOT_SQUARED = "The shares are not squared, so they always add up to 1."
    COUNTS_NOT_SHARES = "It uses the labels' counts. Divide them by the number of rows."
    ERROR_RATE = "It is 1 minus the largest share. Gini's impurity uses every share, squared."
    ENTROPY_SIGN = "The sign is flipped. The log of a share is negative, so negate the sum."
    SIDES_UNWEIGHTED = "The two sides count equally. Weight each by its share of the rows."
    WEIGHTS_SWAPPED = "Each side is weighted by the other side's size."
    ONE_SIDE_ONLY = "Only one side's impurity counts. Add both, each weighted by its size."
    WORST_SPLIT = "It picks the highest impurity. The best split has the lowest."
    FIRST_FEATURE_ONLY = "Only the first feature is tried. Is the return inside the loop?"
    LAST_FEATURE_ONLY = "Only the last feature counts. Keep the best so far outside the loop."
    LAST_FEATURE_SKIPPED = "The last feature is never chosen. Is it tried?"
    FIRST_FEATURE_SKIPPED = (
        "The first feature is never chosen. Is it tried, and is 0 kept as a best?"
    )
    BEST_NOT_KEPT = "It returns the last split tried. Remember the lowest impurity so far."
    MEAN_THRESHOLD = "Only each feature's mean is tried. Try every gap between its values."
    GAPS_MISSED = "It misses the best split among many or uneven values. Is a gap skipped?"
    WRONG_SIDE = (
        "The threshold is too high, since rows that equal it go left. Split with <=, and return "
        "the gap's lower end or its middle."
    )
    FEATURE_FROM_1 = "The feature is counted from 1. Return its column, counted from 0."
    SPLIT_ORDER = "Return the feature first, and then the threshold."

    # Precision and recall
    IS_RECALL = "This is the recall. Precision divides by the rows that were predicted to be 1."
    IS_PRECISION = "This is the precision. Recall divides by the rows that really are 1."
    IS_ACCURACY = "This is the accuracy. Rows that are rightly called 0 do not count here."
    NEGATIVE_CLASS = "It is measured for the class 0. The positive class is 1."
    ALL_AGREEMENTS = "Every agreement counts as a true positive. Both labels must be 1."
    OVER_ALL_ROWS = "The true positives are divided by the number of all rows."
    HITS_NOT_IN_TOTAL = "The denominator lacks the true positives."
    RATIO_BRACKETS = "The denominator's brackets are missing. tp / tp + fp divides only by tp."
    PERCENTAGE = "It is a percentage. Return a share between 0 and 1."
    DIVIDES_BY_ZERO = "With nothing to divide by, it must return 0."

    # Anywhere
    BROADCAST = (
        "A column is broadcast against a row: shapes (m, 1) and (m,) combine into (m, m). "
        "Vectors arrive flat, so keep them all flat or reshape them all."
    )
    ELEMENTWISE_NEEDED = "@ or dot is the matrix product. Use * to multiply element by element."
    ELEMENTWISE = "* multiplies arrays element by element. Use @ for a matrix product."
    PENALTY_MISALIGNED = (
        "theta[1:] is one shorter than the gradient. Add the penalty's slope to grad[1:] only."
    )
    ROWS_LEFT_OUT = "It is right for a few rows, but not for many. Does it use only the first ones?"
    COLUMNS_LEFT_OUT = "It is right for a few features, but not for many. Does it use them all?"
    SPECIAL_CASE = "It is right for ordinary inputs, but not for a special case."
    NO_RETURN = "It returns nothing. Is the return missing, or is its result never set?"
    SIGNATURE = "Its parameters are not those of the starter file."
