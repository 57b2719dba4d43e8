"""The results of lessons 09 to 15."""

from tests.labs.results_in_prose.core import LOGISTIC, POSITIVE, SHARE, mean

WEIGHT = {
    "where": {
        "p[i]": "sigmoid(w*x[i])",
        "J": mean("-y[i]*log(p[i]) - (1 - y[i])*log(1 - p[i])"),
    }
}
BIRD = {"where": {"p": "sigmoid(b + w*x)", "c": "p*(1 - p)", "C": "-y*log(p) - (1 - y)*log(1 - p)"}}
PAIR = {
    "shapes": {"M": "d, d", "s": "d", "u": "d"},
    "where": {"R": "eye(d) - u*s.T/(s.T*u)"},
}
COUNT = {"domains": {"mu": POSITIVE, "y": POSITIVE}}
CLASSES = {"where": {"A": "log(Sum(exp(z[k]), (k, 1, n)))"}}
THREE = "exp(z_0) + exp(z_1) + exp(z_2)"
TABLES = {
    "where": {
        "z_0[i]": "a_0[i] + x[i]*w",
        "T[i]": "exp(z_0[i]) + exp(z_1[i]) + exp(z_2[i])",
        "J": mean("log(T[i]) - y_0[i]*z_0[i] - y_1[i]*z_1[i] - y_2[i]*z_2[i]"),
    }
}
NETWORK_LOSS = mean("log(1 + exp(z[i])) - y[i]*z[i]")
OUTPUT_NEURON = {
    "shapes": {"A": "m, K", "w": "K", "y": "m"},
    "where": {"z": "b*ones(m) + A*w", "r": "sigmoid(z) - y", "J": NETWORK_LOSS},
}
# One hidden neuron, which is one column of V. The rest of the output's score is s.
ONE_COLUMN = {
    "shapes": {"X1": "m, d", "v": "d", "y": "m", "s": "m", "g": "m"},
    "where": {
        "a": "sigmoid(X1*v)",
        "z": "s + w*a",
        "g[i]": "(sigmoid(z[i]) - y[i]) * w * a[i]*(1 - a[i])",
        "J": NETWORK_LOSS,
    },
}
# One sample, and the layer after one hidden neuron. Each later neuron's score is s[l] + W[l]*a.
TWO_LAYERS = {
    "shapes": {"x": "n", "v": "n", "s": "L", "W": "L", "w": "L", "later": "L"},
    "where": {
        "u": "c + Sum(x[j]*v[j], (j, 1, n))",
        "a": "sigmoid(u)",
        "later[l]": "s[l] + W[l]*a",
        "z": "b + Sum(w[l]*sigmoid(later[l]), (l, 1, L))",
        "C": "log(1 + exp(z)) - y*z",
    },
}

RESULTS = [
    (
        "09",
        r"v = g/(1 + \beta)",
        ["beta*(-v) + g", "v"],
        {"where": {"v": "g/(1 + beta)"}, "domains": {"beta": SHARE}},
    ),
    (
        "09",
        r"the repeated move is ${-\alpha\beta v}$",
        ["-alpha*(beta*v + g)", "beta*(-alpha*v) - alpha*g"],
        {},
    ),
    (
        "09",
        r"= c\,\delta - \beta\,\delta_{\text{old}}",
        ["delta - alpha*lam*delta + beta*(delta - delta_old)", "c*delta - beta*delta_old"],
        {"where": {"c": "1 + beta - alpha*lam"}},
    ),
    (
        "09",
        r"with ${\delta/\delta_{\text{old}}}$ in place of $q$",
        ["(q**2 - c*q + beta)*delta_old**2", "delta**2 - c*delta*delta_old + beta*delta_old**2"],
        {"where": {"q": "delta/delta_old"}},
    ),
    (
        "09",
        r"\left(\beta - \tfrac14 c^2\right)",
        [
            "delta**2 - c*delta*delta_old + beta*delta_old**2",
            "(delta - c*delta_old/2)**2 + (beta - c**2/4)*delta_old**2",
        ],
        {},
    ),
    (
        "09",
        r"\alpha\lambda = (1 - \sqrt\beta)^2",
        ["1 + beta - 2*sqrt(beta)", "(1 - sqrt(beta))**2"],
        {"domains": {"beta": SHARE}},
    ),
    (
        "09",
        r"\alpha\lambda = (1 + \sqrt\beta)^2",
        ["1 + beta + 2*sqrt(beta)", "(1 + sqrt(beta))**2"],
        {"domains": {"beta": SHARE}},
    ),
    (
        "09",
        r"1 - q = 2/(\sqrt\kappa + 1)",
        ["1 - (sqrt(kappa) - 1)/(sqrt(kappa) + 1)", "2/(sqrt(kappa) + 1)"],
        {"domains": {"kappa": POSITIVE}},
    ),
    (
        "09",
        r"2/(\kappa + 1)",
        ["2/(1 + kappa)*1", "1 - (2/(1 + kappa)*kappa - 1)"],
        {"domains": {"kappa": POSITIVE}},
    ),
    (
        "09",
        r"always ${1 - \beta}$ times our velocity",
        ["beta*((1 - beta)*v) + (1 - beta)*g", "(1 - beta)*(beta*v + g)"],
        {},
    ),
    ("10", r"s = -\frac{g}{\lambda}", ["g + lam*s == 0", "s == -g/lam"], {"solve_for": "s"}),
    ("10", r"J + gs + \lambda s^2/2", ["slope(J + g*s + lam*s**2/2, s)", "g + lam*s"], {}),
    (
        "10",
        r"\lambda = \frac{1}{m} \sum_{i=1}^{m} c_i\, x_i^2",
        ["slope(slope(J, w), w)", mean("p[i]*(1 - p[i])*x[i]**2")],
        WEIGHT,
    ),
    ("10", r"\text{mean of } c &", ["diff(C, b, 2)", "c"], BIRD),
    ("10", r"\text{mean of } cx &", ["diff(C, b, w)", "c*x"], BIRD),
    (
        "10",
        r"H = \frac{1}{m}\, \tilde X^\top D \tilde X",
        ["diff(v.T*X1.T*(p - y)/m, theta)", "X1.T*diag(p)*(eye(m) - diag(p))*X1*v/m"],
        LOGISTIC,
    ),
    (
        "10",
        r"M_{\text{new}} = R^\top M R + \frac{s\,s^\top}{s \cdot u}",
        ["(R.T*M*R + s*s.T/(s.T*u))*u", "s"],
        PAIR,
    ),
    (
        "11",
        r"\left(u - \tfrac12 v\right)^2 + \left(\alpha\lambda - \tfrac14\right) v^2",
        ["u**2 - u*v + alpha*lam*v**2", "(u - v/2)**2 + (alpha*lam - 1/4)*v**2"],
        {},
    ),
    (
        "11",
        r"The slopes of the three terms are $-W/K^2$, 0 and $c$",
        ["slope(W/K + a + c*K, K)", "-W/K**2 + c"],
        {"domains": {"K": POSITIVE}},
    ),
    (
        "11",
        r"The best number of workers is $\sqrt{W/c}$",
        ["-W/K**2 + c", "0"],
        {"where": {"K": "sqrt(W/c)"}, "domains": {"W": POSITIVE, "c": POSITIVE}},
    ),
    (
        "11",
        "that place plus the mean of their steps",
        [
            "(m_1*(theta - alpha*G_1) + m_2*(theta - alpha*G_2)) / (m_1 + m_2)",
            "theta - alpha*(m_1*G_1 + m_2*G_2) / (m_1 + m_2)",
        ],
        {"domains": {"m_1": POSITIVE, "m_2": POSITIVE}},
    ),
    (
        "12",
        r"P(y) = \frac{\mu^y \, e^{-\mu}}{y!}",  # the town's P(2), as the town grows
        ["Limit(N*(N - 1)/2 * (mu/N)**2 * (1 - mu/N)**(N - 2), N, oo)", "mu**2 * exp(-mu) / 2"],
        {"domains": {"mu": POSITIVE}},
    ),
    (
        "12",
        r"-\ln P(y) = A(z) - yz - \ln h(y)",
        ["-log(h*exp(z*y - A))", "A - y*z - log(h)"],
        {"domains": {"h": POSITIVE}},
    ),
    (
        "12",
        r"\frac{1}{y!} \, \exp(y \ln \mu - \mu)",
        ["mu**y * exp(-mu) / factorial(y)", "1/factorial(y) * exp(y*log(mu) - mu)"],
        COUNT,
    ),
    (
        "12",
        r"C = e^z - yz",
        ["-log(exp(z)**y * exp(-exp(z)) / factorial(y)) - log(factorial(y))", "exp(z) - y*z"],
        {"domains": {"y": POSITIVE}},
    ),
    ("12", "the curvature is the predicted count", ["slope(exp(z) - y*z, z, 2)", "exp(z)"], {}),
    ("12", r"\frac{e^z}{1 + e^z} = \sigma(z)", ["exp(z)/(exp(0) + exp(z))", "sigmoid(z)"], {}),
    (
        "12",
        r"= 801 + \ln(e^0 + e^{-1} + e^{-2})",
        [f"log({THREE})", "c + log(exp(z_0 - c) + exp(z_1 - c) + exp(z_2 - c))"],
        {},
    ),
    (
        "12",
        "Each score's slope is its own residual",
        ["diff(A - Sum(y[k]*z[k], (k, 1, n)), z[j])", "exp(z[j] - A) - y[j]"],
        CLASSES,
    ),
    (
        "12",
        r"\tilde X^\top (\hat Y - Y)",  # one entry: a feature x, and its weight w in class 0
        ["diff(J, w)", mean("x[i]*(exp(z_0[i])/T[i] - y_0[i])")],
        TABLES,
    ),
    (
        "12",
        r"z_k = \ln(p_k/p_0)",
        ["log((exp(z_1)/(1 + exp(z_1) + exp(z_2))) / (1/(1 + exp(z_1) + exp(z_2))))", "z_1"],
        {},
    ),
    ("12", "$z^2/2$", ["(z - y)**2/2 - y**2/2", "z**2/2 - y*z"], {}),
    (
        "12",
        r"t \, e^z = e^{z + \ln t}",
        ["t*exp(z)", "exp(z + log(t))"],
        {"domains": {"t": POSITIVE}},
    ),
    (
        "13",
        "the penalty adds $sw$ to that weight's slope",
        ["diff(s/2*norm(w)**2, w)", "s*w"],
        {"shapes": {"w": "n"}},
    ),
    (
        "13",
        r"multiplies the odds of label 1 by $e^w$",
        ["exp(b + w*(x + 1))", "exp(w)*exp(b + w*x)"],
        {},
    ),
    (
        "13",
        "${s = 1/250}$",
        ["J + 1/(2*1*250)*norm(w)**2", "J + (1/250)/2*norm(w)**2"],
        {"shapes": {"w": "n"}},
    ),
    (
        "14",
        r"w_1 - \alpha\,(g_1 + s w_1) = (1 - \alpha s)\,w_1 - \alpha g_1",
        ["w_1 - alpha*(g_1 + s*w_1)", "(1 - alpha*s)*w_1 - alpha*g_1"],
        {},
    ),
    (
        "14",
        "by adding $sw$ to the weights' gradient",
        ["diff(s/2 * norm(w)**2, w)", "s*w"],
        {"shapes": {"w": "n"}},
    ),
    (
        "14",
        "its `alpha` is $m$ times our $s$",
        [
            "2*m * (norm(r)**2 / (2*m) + s/2 * norm(w)**2)",
            "norm(r)**2 + m*s * norm(w)**2",
        ],
        {"shapes": {"r": "m", "w": "n"}},
    ),
    ("15", r"-3 + 6(-6 + 2x) - 6(-14 + 2x)", ["-3 + 6*(-6 + 2*x) - 6*(-14 + 2*x)", "45"], {}),
    ("15", "Its slope is $g_k x_j$", ["diff(C, v[j])", "diff(C, u) * x[j]"], TWO_LAYERS),
    (
        "15",
        "(G_later @ W.T) * A * (1 - A)",
        ["diff(C, u)", "Sum(diff(C, later[l]) * W[l], (l, 1, L)) * a*(1 - a)"],
        TWO_LAYERS,
    ),
    ("15", r"{\partial b} = \frac1m \sum_{i=1}^m r_i", ["diff(J, b)", mean("r[i]")], OUTPUT_NEURON),
    ("15", r"{\partial w} = \frac1m A^\top r", ["diff(J, w)", "A.T*r / m"], OUTPUT_NEURON),
    ("15", r"{\partial V} = \frac1m \tilde X^\top G", ["diff(J, v)", "X1.T*g / m"], ONE_COLUMN),
    (
        "15",
        "at most a quarter of a weight's size",
        ["slope(a, u)", "1/4 - (a - 1/2)**2"],
        {"where": {"a": "sigmoid(u)"}},
    ),
]
