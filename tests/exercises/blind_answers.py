"""Model-written answers to five exercises, made without sight of the checker or its list of mistakes."""

import functools
import math

import numpy as np
from scipy import linalg, special, stats

WRONG = []
RIGHT = []


def wrong(exercise, description):
    def register(function):
        WRONG.append((exercise, description, function))
        return function

    return register


def right(exercise):
    def register(function):
        RIGHT.append((exercise, function))
        return function

    return register


def _gradient(theta, X1, y):
    return X1.T @ (X1 @ theta - y) / len(y)


@wrong("mse_loss", "divides by m instead of 2m")
def mse_divides_by_m(theta, X1, y):
    return np.mean((X1 @ theta - y) ** 2)


@wrong("mse_loss", "halves the sum but never divides by m")
def mse_no_average(theta, X1, y):
    return 0.5 * np.sum((X1 @ theta - y) ** 2)


@wrong("mse_loss", "writes / 2 * m, which multiplies by m")
def mse_missing_brackets(theta, X1, y):
    m = len(y)
    return np.sum((X1 @ theta - y) ** 2) / 2 * m


@wrong("mse_loss", "squares the sum instead of each residual")
def mse_squares_the_sum(theta, X1, y):
    return np.sum(X1 @ theta - y) ** 2 / (2 * len(y))


@wrong("mse_loss", "forgets to square")
def mse_no_square(theta, X1, y):
    return np.sum(X1 @ theta - y) / (2 * len(y))


@wrong("mse_loss", "uses absolute residuals")
def mse_absolute(theta, X1, y):
    return np.abs(X1 @ theta - y).sum() / (2 * len(y))


@wrong("mse_loss", "types * 2 for ** 2")
def mse_times_two(theta, X1, y):
    return np.sum((X1 @ theta - y) * 2) / (2 * len(y))


@wrong("mse_loss", "uses ^ as a power")
def mse_caret(theta, X1, y):
    return np.sum((X1 @ theta - y) ^ 2) / (2 * len(y))


@wrong("mse_loss", "returns one value per example")
def mse_no_sum(theta, X1, y):
    return (X1 @ theta - y) ** 2 / (2 * len(y))


@wrong("mse_loss", "takes m from the number of columns")
def mse_counts_columns(theta, X1, y):
    return np.sum((X1 @ theta - y) ** 2) / (2 * X1.shape[1])


@wrong("mse_loss", "takes the mean and divides by m again")
def mse_averages_twice(theta, X1, y):
    return np.mean((X1 @ theta - y) ** 2) / (2 * len(y))


@wrong("mse_loss", "makes y a column, so residuals broadcast to a matrix")
def mse_column_targets(theta, X1, y):
    return np.sum((X1 @ theta - y.reshape(-1, 1)) ** 2) / (2 * len(y))


@wrong("mse_loss", "does not square the norm")
def mse_unsquared_norm(theta, X1, y):
    return np.linalg.norm(X1 @ theta - y) / (2 * len(y))


@wrong("mse_loss", "the square applies to y alone")
def mse_squares_only_y(theta, X1, y):
    return np.sum(X1 @ theta - y**2) / (2 * len(y))


@wrong("mse_loss", "uses the variance of the residuals")
def mse_variance(theta, X1, y):
    return np.var(X1 @ theta - y) / 2


@wrong("mse_loss", "uses only the intercept and the first feature")
def mse_one_feature(theta, X1, y):
    return np.mean((theta[0] + theta[1] * X1[:, 1] - y) ** 2) / 2


@wrong("mse_loss", "the loop starts at 1")
def mse_skips_first_row(theta, X1, y):
    total = 0
    for i in range(1, len(y)):
        total += (X1[i] @ theta - y[i]) ** 2
    return total / (2 * len(y))


@wrong("mse_loss", "uses = for += in the loop")
def mse_overwrites_total(theta, X1, y):
    total = 0
    for row, target in zip(X1, y):
        total = (row @ theta - target) ** 2
    return total / (2 * len(y))


@wrong("mse_loss", "prints instead of returning")
def mse_prints(theta, X1, y):
    print(np.mean((X1 @ theta - y) ** 2) / 2)


@wrong("mse_loss", "rounds to two decimals")
def mse_rounded(theta, X1, y):
    return round(np.mean((X1 @ theta - y) ** 2) / 2, 2)


@wrong("mse_loss", "drops the intercept and the half")
def mse_no_intercept_no_half(theta, X1, y):
    return np.mean((X1[:, 1:] @ theta[1:] - y) ** 2)


@right("mse_loss")
def right_mse_half_mean(theta, X1, y):
    return 0.5 * np.mean(np.square(y - X1.dot(theta)))


@right("mse_loss")
def right_mse_self_dot(theta, X1, y):
    r = X1 @ theta - y
    return float(r @ r) / 2 / r.size


@right("mse_loss")
def right_mse_einsum(theta, X1, y):
    r = np.einsum("ij,j->i", X1, theta) - y
    return np.einsum("i,i->", r, r) / (2 * len(r))


@right("mse_loss")
def right_mse_scipy_norm(theta, X1, y):
    return linalg.norm(X1 @ theta - y) ** 2 / (2 * X1.shape[0])


@right("mse_loss")
def right_mse_nested_loops(theta, X1, y):
    total = 0
    for i in range(len(y)):
        guess = 0
        for j in range(len(theta)):
            guess += theta[j] * X1[i][j]
        total += (guess - y[i]) ** 2 / (2 * len(y))
    return total


@right("mse_loss")
def right_mse_math_dist(theta, X1, y):
    return math.dist((X1 @ theta).tolist(), y.tolist()) ** 2 / (2 * len(y))


@right("mse_loss")
def right_mse_variance_plus_bias(theta, X1, y):
    r = theta[0] + X1[:, 1:] @ theta[1:] - y
    return (r.var() + r.mean() ** 2) / 2


@right("mse_loss")
def right_mse_column_vectors(theta, X1, y):
    r = X1 @ theta.reshape(-1, 1) - y.reshape(-1, 1)
    return (r.T @ r).item() / (2 * len(y))


@wrong("mse_gradient", "subtracts predictions from targets")
def gradient_flipped_sign(theta, X1, y):
    return X1.T @ (y - X1 @ theta) / len(y)


@wrong("mse_gradient", "keeps the 2 that the half cancels")
def gradient_extra_two(theta, X1, y):
    return 2 / len(y) * X1.T @ (X1 @ theta - y)


@wrong("mse_gradient", "divides by 2m")
def gradient_keeps_half(theta, X1, y):
    return X1.T @ (X1 @ theta - y) / (2 * len(y))


@wrong("mse_gradient", "does not divide by m")
def gradient_no_average(theta, X1, y):
    return X1.T @ (X1 @ theta - y)


@wrong("mse_gradient", "forgets the transpose")
def gradient_no_transpose(theta, X1, y):
    return X1 @ (X1 @ theta - y) / len(y)


@wrong("mse_gradient", "reshapes instead of transposing")
def gradient_reshape_for_transpose(theta, X1, y):
    m, n = X1.shape
    return X1.reshape(n, m) @ (X1 @ theta - y) / m


@wrong("mse_gradient", "averages over every axis")
def gradient_mean_without_axis(theta, X1, y):
    return np.mean(X1.T * (X1 @ theta - y))


@wrong("mse_gradient", "averages over features instead of examples")
def gradient_wrong_axis(theta, X1, y):
    return np.mean(X1.T * (X1 @ theta - y), axis=0)


@wrong("mse_gradient", "divides by the number of parameters")
def gradient_counts_parameters(theta, X1, y):
    return X1.T @ (X1 @ theta - y) / len(theta)


@wrong("mse_gradient", "subtracts y outside the product")
def gradient_missing_brackets(theta, X1, y):
    return (X1.T @ X1 @ theta - y) / len(y)


@wrong("mse_gradient", "squares the residuals")
def gradient_squared_residuals(theta, X1, y):
    return X1.T @ (X1 @ theta - y) ** 2 / len(y)


@wrong("mse_gradient", "gives every parameter the mean residual")
def gradient_no_inputs(theta, X1, y):
    return np.ones_like(theta) * np.mean(X1 @ theta - y)


@wrong("mse_gradient", "averages inputs and residuals separately")
def gradient_product_of_means(theta, X1, y):
    return X1.mean(axis=0) * (X1 @ theta - y).mean()


@wrong("mse_gradient", "returns a column")
def gradient_column_result(theta, X1, y):
    return X1.T @ (X1 @ theta - y).reshape(-1, 1) / len(y)


@wrong("mse_gradient", "never fills in the intercept entry")
def gradient_zero_intercept(theta, X1, y):
    grad = np.zeros(len(theta))
    for j in range(1, len(theta)):
        grad[j] = np.mean((X1 @ theta - y) * X1[:, j])
    return grad


@wrong("mse_gradient", "stores the entries in an integer array")
def gradient_integer_buffer(theta, X1, y):
    grad = np.array([0] * len(theta))
    for j in range(len(theta)):
        grad[j] = np.mean((X1 @ theta - y) * X1[:, j])
    return grad


@wrong("mse_gradient", "does not reset the total between parameters")
def gradient_total_not_reset(theta, X1, y):
    grad, total = [], 0
    for j in range(len(theta)):
        for i in range(len(y)):
            total += (X1[i] @ theta - y[i]) * X1[i, j]
        grad.append(total / len(y))
    return np.array(grad)


@wrong("mse_gradient", "assumes a single feature")
def gradient_two_entries(theta, X1, y):
    r = X1 @ theta - y
    return np.array([r.mean(), (r * X1[:, 1]).mean()])


@wrong("mse_gradient", "applies a sigmoid to the predictions")
def gradient_logistic(theta, X1, y):
    return X1.T @ (special.expit(X1 @ theta) - y) / len(y)


@wrong("mse_gradient", "flips the sign and does not divide by m")
def gradient_flipped_and_summed(theta, X1, y):
    return X1.T @ (y - X1 @ theta)


@right("mse_gradient")
def right_gradient_row_vector(theta, X1, y):
    return (X1 @ theta - y) @ X1 / len(y)


@right("mse_gradient")
def right_gradient_gram_matrix(theta, X1, y):
    return (X1.T @ X1 @ theta - X1.T @ y) / len(y)


@right("mse_gradient")
def right_gradient_einsum(theta, X1, y):
    return -np.einsum("i,ij->j", y - X1 @ theta, X1) / y.size


@right("mse_gradient")
def right_gradient_broadcast_mean(theta, X1, y):
    return np.mean((X1 @ theta - y)[:, None] * X1, axis=0)


@right("mse_gradient")
def right_gradient_plain_list(theta, X1, y):
    errors = [sum(t * x for t, x in zip(theta, row)) - v for row, v in zip(X1, y)]
    return [math.fsum(e * x for e, x in zip(errors, col)) / len(y) for col in zip(*X1)]


@right("mse_gradient")
def right_gradient_row_loop(theta, X1, y):
    grad = np.zeros_like(theta)
    for row, target in zip(X1, y):
        grad += (row @ theta - target) * row / len(y)
    return grad


@right("mse_gradient")
def right_gradient_intercept_apart(theta, X1, y):
    r = X1 @ theta - y
    return np.concatenate([[r.mean()], X1[:, 1:].T @ r / len(y)])


@right("mse_gradient")
def right_gradient_complex_step(theta, X1, y):
    losses = [np.mean((X1 @ (theta + 1e-20j * e) - y) ** 2) / 2 for e in np.eye(len(theta))]
    return np.imag(losses) / 1e-20


@wrong("batch_descent", "adds the gradient")
def descent_climbs(theta, X1, y, learning_rate, steps):
    for _ in range(steps):
        theta = theta + learning_rate * _gradient(theta, X1, y)
    return theta


@wrong("batch_descent", "changes the caller's theta")
def descent_in_place(theta, X1, y, learning_rate, steps):
    for _ in range(steps):
        theta -= learning_rate * _gradient(theta, X1, y)
    return theta


@wrong("batch_descent", "takes theta[:] for a copy")
def descent_slice_copy(theta, X1, y, learning_rate, steps):
    current = theta[:]
    for _ in range(steps):
        current -= learning_rate * _gradient(current, X1, y)
    return current


@wrong("batch_descent", "takes one step too few")
def descent_one_step_short(theta, X1, y, learning_rate, steps):
    for _ in range(1, steps):
        theta = theta - learning_rate * _gradient(theta, X1, y)
    return theta


@wrong("batch_descent", "uses <= in the while condition")
def descent_one_step_extra(theta, X1, y, learning_rate, steps):
    done = 0
    while done <= steps:
        theta = theta - learning_rate * _gradient(theta, X1, y)
        done += 1
    return theta


@wrong("batch_descent", "returns inside the loop")
def descent_early_return(theta, X1, y, learning_rate, steps):
    for _ in range(steps):
        theta = theta - learning_rate * _gradient(theta, X1, y)
        return theta


@wrong("batch_descent", "computes the gradient once, before the loop")
def descent_stale_gradient(theta, X1, y, learning_rate, steps):
    grad = _gradient(theta, X1, y)
    for _ in range(steps):
        theta = theta - learning_rate * grad
    return theta


@wrong("batch_descent", "the update is not indented into the loop")
def descent_update_outside_loop(theta, X1, y, learning_rate, steps):
    for _ in range(steps):
        grad = _gradient(theta, X1, y)
    return theta - learning_rate * grad


@wrong("batch_descent", "leaves out the learning rate")
def descent_no_rate(theta, X1, y, learning_rate, steps):
    for _ in range(steps):
        theta = theta - _gradient(theta, X1, y)
    return theta


@wrong("batch_descent", "hard-codes a rate of 0.01")
def descent_fixed_rate(theta, X1, y, learning_rate, steps):
    for _ in range(steps):
        theta = theta - 0.01 * _gradient(theta, X1, y)
    return theta


@wrong("batch_descent", "hard-codes 1000 steps")
def descent_fixed_steps(theta, X1, y, learning_rate, steps):
    for _ in range(1000):
        theta = theta - learning_rate * _gradient(theta, X1, y)
    return theta


@wrong("batch_descent", "ignores the starting theta")
def descent_starts_at_zero(theta, X1, y, learning_rate, steps):
    theta = np.zeros(X1.shape[1])
    for _ in range(steps):
        theta = theta - learning_rate * _gradient(theta, X1, y)
    return theta


@wrong("batch_descent", "does not divide the gradient by m")
def descent_summed_gradient(theta, X1, y, learning_rate, steps):
    for _ in range(steps):
        theta = theta - learning_rate * X1.T @ (X1 @ theta - y)
    return theta


@wrong("batch_descent", "divides an averaged gradient by m again")
def descent_averages_twice(theta, X1, y, learning_rate, steps):
    for _ in range(steps):
        theta = theta - learning_rate / len(y) * _gradient(theta, X1, y)
    return theta


@wrong("batch_descent", "updates the parameters in turn, not together")
def descent_one_parameter_at_a_time(theta, X1, y, learning_rate, steps):
    theta = theta.copy()
    for _ in range(steps):
        for j in range(len(theta)):
            theta[j] -= learning_rate * _gradient(theta, X1, y)[j]
    return theta


@wrong("batch_descent", "updates after each example")
def descent_per_example(theta, X1, y, learning_rate, steps):
    for _ in range(steps):
        for row, target in zip(X1, y):
            theta = theta - learning_rate * (row @ theta - target) * row / len(y)
    return theta


@wrong("batch_descent", "replaces theta with the step")
def descent_replaces_theta(theta, X1, y, learning_rate, steps):
    for _ in range(steps):
        theta = -learning_rate * _gradient(theta, X1, y)
    return theta


@wrong("batch_descent", "never resets the gradient between steps")
def descent_accumulates_gradient(theta, X1, y, learning_rate, steps):
    grad = np.zeros_like(theta)
    for _ in range(steps):
        grad += _gradient(theta, X1, y)
        theta = theta - learning_rate * grad
    return theta


@wrong("batch_descent", "returns every theta instead of the last")
def descent_returns_history(theta, X1, y, learning_rate, steps):
    history = []
    for _ in range(steps):
        theta = theta - learning_rate * _gradient(theta, X1, y)
        history.append(theta)
    return history


@wrong("batch_descent", "forgets range")
def descent_loops_over_integer(theta, X1, y, learning_rate, steps):
    for _ in steps:
        theta = theta - learning_rate * _gradient(theta, X1, y)
    return theta


@wrong("batch_descent", "subtracts the loss instead of its gradient")
def descent_uses_loss(theta, X1, y, learning_rate, steps):
    for _ in range(steps):
        theta = theta - learning_rate * np.mean((X1 @ theta - y) ** 2) / 2
    return theta


@wrong("batch_descent", "stops once the step is small")
def descent_stops_early(theta, X1, y, learning_rate, steps):
    for _ in range(steps):
        step = learning_rate * _gradient(theta, X1, y)
        if np.linalg.norm(step) < 1e-3:
            break
        theta = theta - step
    return theta


@wrong("batch_descent", "changes the caller's theta and doubles the gradient")
def descent_in_place_and_doubled(theta, X1, y, learning_rate, steps):
    for _ in range(steps):
        theta -= 2 * learning_rate * _gradient(theta, X1, y)
    return theta


@right("batch_descent")
def right_descent_rebinding(theta, X1, y, learning_rate, steps):
    for _ in range(steps):
        theta = theta - learning_rate * _gradient(theta, X1, y)
    return theta


@right("batch_descent")
def right_descent_copy_and_countdown(theta, X1, y, learning_rate, steps):
    current = np.array(theta)
    while steps > 0:
        current += learning_rate / len(y) * ((y - X1 @ current) @ X1)
        steps -= 1
    return current


@right("batch_descent")
def right_descent_gram_matrix(theta, X1, y, learning_rate, steps):
    gram, moment = X1.T @ X1 / len(y), X1.T @ y / len(y)
    for _ in range(steps):
        theta = theta - learning_rate * (gram @ theta - moment)
    return theta


@right("batch_descent")
def right_descent_reduce(theta, X1, y, learning_rate, steps):
    return functools.reduce(
        lambda t, _: t - learning_rate * _gradient(t, X1, y), range(steps), theta
    )


@right("batch_descent")
def right_descent_plain_lists(theta, X1, y, learning_rate, steps):
    weights, rows = theta.tolist(), X1.tolist()
    for _ in range(steps):
        errors = [sum(w * x for w, x in zip(weights, row)) - v for row, v in zip(rows, y)]
        grad = [sum(e * x for e, x in zip(errors, col)) / len(rows) for col in zip(*rows)]
        weights = [w - learning_rate * g for w, g in zip(weights, grad)]
    return weights


@right("batch_descent")
def right_descent_matrix_power(theta, X1, y, learning_rate, steps):
    update = np.eye(len(theta) + 1)
    update[:-1, :-1] -= learning_rate * X1.T @ X1 / len(y)
    update[:-1, -1] = learning_rate * X1.T @ y / len(y)
    return (np.linalg.matrix_power(update, steps) @ np.append(theta, 1))[:-1]


@right("batch_descent")
def right_descent_last_of_history(theta, X1, y, learning_rate, steps):
    history = [theta.copy()]
    for _ in range(steps):
        history.append(history[-1] - learning_rate * _gradient(history[-1], X1, y))
    return history[-1]


@wrong("sigmoid", "forgets the minus in the exponent")
def sigmoid_missing_minus(z):
    return 1 / (1 + np.exp(z))


@wrong("sigmoid", "no brackets around the denominator")
def sigmoid_missing_brackets(z):
    return 1 / 1 + np.exp(-z)


@wrong("sigmoid", "subtracts the exponential")
def sigmoid_minus_in_denominator(z):
    return 1 / (1 - np.exp(-z))


@wrong("sigmoid", "puts the minus outside the exponential")
def sigmoid_minus_outside(z):
    return 1 / (1 + -np.exp(z))


@wrong("sigmoid", "exp(z) / (1 + exp(z)) is nan for large z")
def sigmoid_overflowing_ratio(z):
    return np.exp(z) / (1 + np.exp(z))


@wrong("sigmoid", "calls math.exp on an array")
def sigmoid_math_on_array(z):
    return 1 / (1 + math.exp(-z))


@wrong("sigmoid", "math.exp overflows for very negative z")
def sigmoid_math_overflow(z):
    return np.array([1 / (1 + math.exp(-v)) for v in z])


@wrong("sigmoid", "tests a whole array with if")
def sigmoid_if_on_array(z):
    if z >= 0:
        return 1 / (1 + np.exp(-z))
    return np.exp(z) / (1 + np.exp(z))


@wrong("sigmoid", "uses each stable form on the wrong side")
def sigmoid_swapped_branches(z):
    return np.where(z < 0, 1 / (1 + np.exp(-z)), np.exp(z) / (1 + np.exp(z)))


@wrong("sigmoid", "uses abs(z) and forgets the negative side")
def sigmoid_absolute_only(z):
    return 1 / (1 + np.exp(-np.abs(z)))


@wrong("sigmoid", "neither mask covers zero")
def sigmoid_misses_zero(z):
    out = np.zeros_like(z)
    out[z > 0] = 1 / (1 + np.exp(-z[z > 0]))
    out[z < 0] = np.exp(z[z < 0]) / (1 + np.exp(z[z < 0]))
    return out


@wrong("sigmoid", "clips z to [-5, 5]")
def sigmoid_tight_clip(z):
    return 1 / (1 + np.exp(-np.clip(z, -5, 5)))


@wrong("sigmoid", "does not halve z in the tanh form")
def sigmoid_tanh_not_halved(z):
    return (1 + np.tanh(z)) / 2


@wrong("sigmoid", "uses 2.718 for e")
def sigmoid_short_e(z):
    return 1 / (1 + 2.718**-z)


@wrong("sigmoid", "subtracts the maximum, as for softmax")
def sigmoid_shifted_by_max(z):
    return 1 / (1 + np.exp(-(z - z.max())))


@wrong("sigmoid", "returns classes instead of probabilities")
def sigmoid_thresholded(z):
    return (1 / (1 + np.exp(-z)) >= 0.5).astype(float)


@wrong("sigmoid", "returns the derivative")
def sigmoid_derivative(z):
    s = 1 / (1 + np.exp(-z))
    return s * (1 - s)


@right("sigmoid")
def right_sigmoid_scipy_expit(z):
    return special.expit(z)


@right("sigmoid")
def right_sigmoid_scipy_cdf(z):
    return stats.logistic.cdf(z)


@right("sigmoid")
def right_sigmoid_tanh(z):
    return 0.5 + 0.5 * np.tanh(z / 2)


@right("sigmoid")
def right_sigmoid_logaddexp(z):
    return np.exp(-np.logaddexp(0, -z))


@right("sigmoid")
def right_sigmoid_quiet_overflow(z):
    with np.errstate(over="ignore"):
        return 1 / (1 + np.exp(-z))


@right("sigmoid")
def right_sigmoid_where_numerator(z):
    e = np.exp(-np.abs(z))
    return np.where(z >= 0, 1, e) / (1 + e)


@right("sigmoid")
def right_sigmoid_math_list(z):
    return [1 / (1 + math.exp(-v)) if v >= 0 else math.exp(v) / (1 + math.exp(v)) for v in z]


@right("sigmoid")
def right_sigmoid_masks(z):
    out, positive = np.empty_like(z), z >= 0
    out[positive] = 1 / (1 + np.exp(-z[positive]))
    e = np.exp(z[~positive])
    out[~positive] = e / (1 + e)
    return out


@right("sigmoid")
def right_sigmoid_wide_clip(z):
    return 1 / (1 + np.exp(-np.clip(z, -700, 700)))


@wrong("cross_entropy", "takes logs of probabilities that round to 0 or 1")
def entropy_naive_logs(theta, X1, y):
    p = special.expit(X1 @ theta)
    return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))


@wrong("cross_entropy", "clips probabilities, which caps the loss")
def entropy_clipped(theta, X1, y):
    p = np.clip(special.expit(X1 @ theta), 1e-15, 1 - 1e-15)
    return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))


@wrong("cross_entropy", "adds a small number inside the logs")
def entropy_epsilon(theta, X1, y):
    p = special.expit(X1 @ theta)
    return -np.mean(y * np.log(p + 1e-9) + (1 - y) * np.log(1 - p + 1e-9))


@wrong("cross_entropy", "log1p(exp(z)) overflows")
def entropy_overflowing_softplus(theta, X1, y):
    z = X1 @ theta
    return np.mean(np.log1p(np.exp(z)) - y * z)


@wrong("cross_entropy", "forgets the leading minus")
def entropy_missing_minus(theta, X1, y):
    z = X1 @ theta
    return np.mean(y * special.log_expit(z) + (1 - y) * special.log_expit(-z))


@wrong("cross_entropy", "sums instead of averaging")
def entropy_summed(theta, X1, y):
    z = X1 @ theta
    return np.sum(np.logaddexp(0, z) - y * z)


@wrong("cross_entropy", "divides by 2m, as for squared error")
def entropy_halved(theta, X1, y):
    z = X1 @ theta
    return np.sum(np.logaddexp(0, z) - y * z) / (2 * len(y))


@wrong("cross_entropy", "returns one loss per example")
def entropy_no_mean(theta, X1, y):
    z = X1 @ theta
    return np.logaddexp(0, z) - y * z


@wrong("cross_entropy", "swaps the two classes")
def entropy_swapped_labels(theta, X1, y):
    z = X1 @ theta
    return np.mean(y * np.logaddexp(0, z) + (1 - y) * np.logaddexp(0, -z))


@wrong("cross_entropy", "leaves out the y = 0 term")
def entropy_positives_only(theta, X1, y):
    return np.mean(y * np.logaddexp(0, -(X1 @ theta)))


@wrong("cross_entropy", "the minus covers only the first term")
def entropy_minus_on_first_term(theta, X1, y):
    z = X1 @ theta
    return np.mean(-y * special.log_expit(z) + (1 - y) * special.log_expit(-z))


@wrong("cross_entropy", "uses base-10 logs of raw probabilities")
def entropy_base_ten(theta, X1, y):
    p = special.expit(X1 @ theta)
    return -np.mean(y * np.log10(p) + (1 - y) * np.log10(1 - p))


@wrong("cross_entropy", "takes logs of the scores")
def entropy_no_sigmoid(theta, X1, y):
    z = X1 @ theta
    return -np.mean(y * np.log(z) + (1 - y) * np.log(1 - z))


@wrong("cross_entropy", "passes probabilities to the formula for scores")
def entropy_double_sigmoid(theta, X1, y):
    p = special.expit(X1 @ theta)
    return np.mean(np.logaddexp(0, p) - y * p)


@wrong("cross_entropy", "uses the formula for -1/+1 labels on 0/1 labels")
def entropy_signed_formula(theta, X1, y):
    return np.mean(np.logaddexp(0, -y * (X1 @ theta)))


@wrong("cross_entropy", "writes 1 - log(p) for log(1 - p)")
def entropy_one_minus_log(theta, X1, y):
    log_p = special.log_expit(X1 @ theta)
    return -np.mean(y * log_p + (1 - y) * (1 - log_p))


@wrong("cross_entropy", "uses np.max where np.maximum is needed")
def entropy_max_for_maximum(theta, X1, y):
    z = X1 @ theta
    return np.mean(np.max(z, 0) - y * z + np.log1p(np.exp(-np.abs(z))))


@wrong("cross_entropy", "clips scores to [-500, 500]")
def entropy_clipped_scores(theta, X1, y):
    z = np.clip(X1 @ theta, -500, 500)
    return np.mean(np.logaddexp(0, z) - y * z)


@wrong("cross_entropy", "hides nan terms with nanmean")
def entropy_nanmean(theta, X1, y):
    p = special.expit(X1 @ theta)
    return -np.nanmean(y * np.log(p) + (1 - y) * np.log(1 - p))


@wrong("cross_entropy", "calls math.log on a probability of zero")
def entropy_math_domain(theta, X1, y):
    p = special.expit(X1 @ theta)
    return -sum(math.log(q if v == 1 else 1 - q) for q, v in zip(p, y)) / len(y)


@wrong("cross_entropy", "sums and forgets the leading minus")
def entropy_summed_and_negated(theta, X1, y):
    z = X1 @ theta
    return y @ special.log_expit(z) + (1 - y) @ special.log_expit(-z)


@right("cross_entropy")
def right_entropy_softplus(theta, X1, y):
    z = X1 @ theta
    return np.mean(np.logaddexp(0, z) - y * z)


@right("cross_entropy")
def right_entropy_signed_labels(theta, X1, y):
    return np.logaddexp(0, (1 - 2 * y) * (X1 @ theta)).mean()


@right("cross_entropy")
def right_entropy_log_expit(theta, X1, y):
    z = X1 @ theta
    return -(y @ special.log_expit(z) + (1 - y) @ special.log_expit(-z)) / len(y)


@right("cross_entropy")
def right_entropy_maximum_form(theta, X1, y):
    z = np.einsum("ij,j->i", X1, theta)
    return np.mean(np.maximum(z, 0) - z * y + np.log(1 + np.exp(-np.abs(z))))


@right("cross_entropy")
def right_entropy_math_loop(theta, X1, y):
    terms = []
    for row, label in zip(X1, y):
        score = sum(t * x for t, x in zip(theta, row))
        against = -score if label else score
        terms.append(max(against, 0) + math.log1p(math.exp(-abs(against))))
    return math.fsum(terms) / len(terms)


@right("cross_entropy")
def right_entropy_log_softmax(theta, X1, y):
    logs = special.log_softmax(np.column_stack([np.zeros(len(y)), X1 @ theta]), axis=1)
    return -logs[np.arange(len(y)), y.astype(int)].mean()


@right("cross_entropy")
def right_entropy_split_by_class(theta, X1, y):
    z = X1 @ theta
    return (np.logaddexp(0, -z[y == 1]).sum() + np.logaddexp(0, z[y == 0]).sum()) / y.size


@right("cross_entropy")
def right_entropy_scipy_distribution(theta, X1, y):
    z = X1 @ theta
    return -np.average(np.where(y == 1, stats.logistic.logcdf(z), stats.logistic.logsf(z)))
