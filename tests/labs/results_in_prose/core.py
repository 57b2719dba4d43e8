"""The results of lessons 01 to 08."""

import numpy as np

POSITIVE, SHARE = (0, np.inf), (0, 1)
THREE_HOUSES = "((50*theta - 5000)**2 + (60*theta - 5500)**2 + (70*theta - 6000)**2) / 6"


def mean(term):
    return f"Sum({term}, (i, 1, m)) / m"


LINE = {
    "where": {
        "r[i]": "b + w*x[i] - y[i]",
        "J": mean("r[i]**2 / 2"),
        "xbar": mean("x[i]"),
        "ybar": mean("y[i]"),
        "Q": mean("x[i]**2"),
        "P": mean("x[i]*y[i]"),
    }
}
NO_BIAS = {"where": {"r[i]": "theta*x[i] - y[i]", "J": mean("r[i]**2 / 2")}}
SHAPES = {"X1": "m, d", "theta": "d", "y": "m", "v": "d"}
LINEAR = {"shapes": SHAPES, "where": {"r": "X1*theta - y", "J": "norm(r)**2 / (2*m)"}}
ONE_SAMPLE = {
    "shapes": {"x": "d", "theta": "d"},
    "where": {"r": "Sum(x[j]*theta[j], (j, 1, d)) - y"},
}
LOGISTIC = {
    "shapes": SHAPES,
    "where": {
        "p": "sigmoid(X1*theta)",
        "J": mean("-y[i]*log(p[i]) - (1 - y[i])*log(1 - p[i])"),
    },
}
BIRD = {
    "domains": {"y": {0, 1}},
    "where": {
        "p": "sigmoid(z)",
        "S": "(p - y)**2 / 2",
        "C": "-y*log(p) - (1 - y)*log(1 - p)",
        "u": "(1 - 2*y)*z",
    },
}
FAMILY = {
    "domains": {"h": POSITIVE},
    "where": {
        "A": "log(Sum(h[i]*exp(eta*y[i]), (i, 1, m)))",
        "P[i]": "h[i]*exp(eta*y[i] - A)",
        "mu": "Sum(y[i]*P[i], (i, 1, m))",
    },
}
WALK = {
    "where": {
        "p[i]": "sigmoid(z[i] + t*u[i])",
        "J": mean("-y[i]*log(p[i]) - (1 - y[i])*log(1 - p[i])"),
    }
}

RESULTS = [
    (
        "01",
        r"91{,}250{,}000}{6}",
        [THREE_HOUSES, "(11000*theta**2 - 2000000*theta + 91250000)/6"],
        {},
    ),
    (
        "01",
        r"\frac{dJ}{d\theta} = \frac{1}{m} \sum_{i=1}^{m} r_i x_i",
        ["slope(J, theta)", mean("r[i]*x[i]")],
        NO_BIAS,
    ),
    ("01", r"{\partial b} = \frac{1}{m} \sum_{i=1}^{m} r_i,", ["diff(J, b)", mean("r[i]")], LINE),
    (
        "01",
        r"{\partial w} = \frac{1}{m} \sum_{i=1}^{m} r_i x_i",
        ["diff(J, w)", mean("r[i]*x[i]")],
        LINE,
    ),
    (
        "01",
        r"\theta^* = \frac{\sum_i x_i y_i}{\sum_i x_i^2}",
        [mean("(best*x[i] - y[i])*x[i]"), "0"],
        {"where": {"best": "Sum(x[k]*y[k], (k, 1, m)) / Sum(x[k]**2, (k, 1, m))"}},
    ),
    ("02", r"r &= b + \bar x w - \bar y", [mean("r[i]"), "b + xbar*w - ybar"], LINE),
    ("02", r"rx &= \bar x b + Q w - P", [mean("r[i]*x[i]"), "xbar*b + Q*w - P"], LINE),
    (
        "02",
        r"\frac m2 \ln(2\pi) + \frac m2 \ln v",
        ["m*log(sqrt(v)*sqrt(2*pi))", "m/2*log(2*pi*v)", "m/2*log(2*pi) + m/2*log(v)"],
        {"domains": {"v": POSITIVE}},
    ),
    ("03", r"\nabla J = \frac{1}{m} \tilde X^\top r", ["diff(J, theta)", "1/m * X1.T*r"], LINEAR),
    (
        "04",
        r"(1 - \alpha\lambda)\,\delta",
        ["delta - alpha*slope(lam*delta**2/2, delta)", "(1 - alpha*lam)*delta"],
        {},
    ),
    (
        "04",
        "J = 3b^2 + 4bw + 3w^2",
        ["((b - w)/sqrt(2))**2 + 5*((b + w)/sqrt(2))**2", "3*b**2 + 4*b*w + 3*w**2"],
        {},
    ),
    (
        "04",
        r"H = \frac{1}{m}\,\tilde X^\top \tilde X",
        ["diff(J, theta[j], theta[k])", "(1/m * X1.T*X1)[j, k]"],
        LINEAR,
    ),
    (
        "04",
        r"w = \frac{w_s}{\sigma}, \qquad b = b_s - w\mu",
        ["b_s + w_s*(x - mu)/sigma", "b + w*x"],
        {"where": {"w": "w_s/sigma", "b": "b_s - w*mu"}},
    ),
    (
        "04",
        r"\frac{2}{\lambda_{\min} + \lambda_{\max}}",
        ["1 - alpha*low == -(1 - alpha*high)", "alpha == 2/(low + high)"],
        {"solve_for": "alpha", "domains": {"low": POSITIVE, "high": POSITIVE}},
    ),
    ("05", r"g_i = r_i \, \tilde x_i", ["diff(r**2/2, theta)", "r*x"], ONE_SAMPLE),
    (
        "05",
        r"\frac{\alpha}{m} \sum_{i=1}^m r_i x_{i,j}",
        ["diff(J, theta[j])", mean("r[i]*X1[i, j]")],
        LINEAR,
    ),
    ("05", r"\frac{u^2 + v^2 + 2uv}{4}", ["((u + v)/2)**2", "(u**2 + v**2 + 2*u*v)/4"], {}),
    (
        "05",
        r"\left( 1 - \alpha \lVert \tilde x_i \rVert^2 \right) r_i",
        ["Sum(x[k]*(theta[k] - alpha*r*x[k]), (k, 1, d)) - y", "(1 - alpha*norm(x)**2)*r"],
        ONE_SAMPLE,
    ),
    ("06", r"1 - \sigma(z) = \sigma(-z)", ["1 - sigmoid(z)", "sigmoid(-z)"], {}),
    (
        "06",
        r"-\ln \frac{1}{1 + e^\eta} = \ln(1 + e^\eta)",
        ["-log(1 - sigmoid(eta))", "-log(1/(1 + exp(eta)))", "log(1 + exp(eta))"],
        {},
    ),
    ("06", r"= \sum_y y \, P(y)", ["slope(A, eta)", "mu"], FAMILY),
    (
        "06",
        "$A''$ is the variance",
        ["slope(A, eta, 2)", "Sum((y[k] - mu)**2*P[k], (k, 1, m))"],
        FAMILY,
    ),
    (
        "07",
        r"\Big[\, y_i \ln p_i + (1 - y_i) \ln(1 - p_i) \,\Big]",
        [
            "-log(Product(p[i]**y[i] * (1 - p[i])**(1 - y[i]), (i, 1, m))) / m",
            "-" + mean("y[i]*log(p[i]) + (1 - y[i])*log(1 - p[i])"),
        ],
        {"domains": {"p": SHARE}},
    ),
    (
        "07",
        r"\sum_{i=1}^{m} (p_i - y_i)\, x_{i,j}",
        ["diff(J, theta[j])", mean("(p[i] - y[i])*X1[i, j]")],
        LOGISTIC,
    ),
    (
        "07",
        r"\nabla J = \frac{1}{m} \tilde X^\top (p - y)",
        ["diff(J, theta)", "1/m * X1.T*(p - y)"],
        LOGISTIC,
    ),
    ("07", r"-\ln(1 - p) = \ln(1 + e^z)", ["-log(1 - p)", "log(1 + exp(z))"], BIRD),
    (
        "07",
        r"\sum_k Q(k) \ln \frac{Q(k)}{P(k)}",
        [
            "-Sum(Q[k]*log(P[k]), (k, 1, n)) + Sum(Q[k]*log(Q[k]), (k, 1, n))",
            "Sum(Q[k]*log(Q[k]/P[k]), (k, 1, n))",
        ],
        {"domains": {"P": SHARE, "Q": SHARE}},
    ),
    (
        "07",
        r"\max(u, 0) + \ln\big(1 + e^{-|z|}\big)",
        ["C", "max(u, 0) + log(1 + exp(-abs(z)))"],
        BIRD,
    ),
    (
        "08",
        r"= (p - y)\,p\,(1 - p)",
        ["slope(S, z)", "slope(S, p)*slope(p, z)", "(p - y)*p*(1 - p)"],
        BIRD,
    ),
    ("08", r"curvature} = p\,(1 - p)", ["slope(C, z, 2)", "slope(p - y, z)", "p*(1 - p)"], BIRD),
    (
        "08",
        r"q\,(p - 1) + (1 - q)\,p = p - q",
        ["slope(q*(1 - p)**2/2 + (1 - q)*p**2/2, p)", "p - q"],
        {},
    ),
    (
        "08",
        r"\frac1m \sum_{i=1}^m c_i\,u_i^2",
        ["slope(J, t, 2)", mean("p[i]*(1 - p[i])*u[i]**2")],
        WALK,
    ),
    (
        "08",
        r"H = \frac1m\, \tilde X^\top D \tilde X",
        [mean("c[i]*(X1*v)[i]**2"), "v.T*(1/m * X1.T*diag(c)*X1)*v"],
        {"shapes": SHAPES | {"c": "m"}},
    ),
]
