"""Steps of the kind that a teacher writes. Each row is (line, true next line, false one, setting)."""

from math import inf

import pytest
import sympy as sp

import gdlib as gd


def positive(*names):
    return {"domains": dict.fromkeys(names, (0, inf))}


def unit(*names):
    return {"domains": dict.fromkeys(names, (0, 1))}


def solving(name, setting=None):
    return {"solve_for": name} | (setting or {})


LINEAR = {
    "shapes": {"X": "m, n", "w": "n", "y": "m", "A": "n, n", "v": "n"},
    "where": {"r": "X*w - y"},
}
HUBER_LOSS = "u**2/2 if abs(u) <= delta else delta*(abs(u) - delta/2)"
MEAN_LOSS = "Sum(L(r[i]), (i, 1, m))/m"
HUBER = positive("delta") | {
    "where": {"L(u)": HUBER_LOSS, "r[i]": "w*x[i] + b - y[i]", "J": MEAN_LOSS}
}
HUBER_MATRIX = positive("delta") | {
    "shapes": LINEAR["shapes"],
    "where": {
        "L(u)": HUBER_LOSS,
        "g(u)": "max(-delta, min(u, delta))",
        "r": "X*w - y",
        "J": MEAN_LOSS,
    },
}
SOFTMAX = {"where": {"p[c]": "exp(z[c])/Sum(exp(z[j]), (j, 1, K))"}}
SIGNS = {"domains": {"y": {-1, 1}}}
LABEL = {"domains": {"y": {0, 1}, "p": (0, 1)}}
LASSO = solving("w", positive("w", "lam"))

x, y, h = sp.symbols("x y h", real=True)
m, n, k = sp.symbols("m n k", positive=True, integer=True)
A, B, v = sp.MatrixSymbol("A", n, n), sp.MatrixSymbol("B", n, n), sp.MatrixSymbol("v", n, 1)
f, a, j = sp.Function("f"), sp.IndexedBase("a"), sp.Idx("j")

NAMES = [
    ("diff(E, p)", "p - y", "0", {"where": {"E": "(y - p)**2/2"}}),
    ("diff(log(pi), pi)", "1/pi", "0", unit("pi")),
    ("Sum(pi[k]*2, (k, 1, K))", "2*Sum(pi[k], (k, 1, K))", "2*K", {}),
    ("Sum(1, (t, 1, E))", "E", "2", {}),
    ("Sum(E, (E, 1, 3))", "6", "3*exp(1)", {}),
    ("sigmoid(2)", "4", "1/(1 + exp(-2))", {"where": {"sigmoid(z)": "z**2"}}),
    ("gamma*(N + S + I)", "gamma*N + gamma*S + gamma*I", "gamma*N", {}),
    ("gamma(x + 1)", "x*gamma(x)", "gamma(x)", positive("x")),
    ("I**2", "I*I", "-1", {}),
    ("oo - oo + 1", "1", "2", positive("oo")),
    ("diff(e**x, x)", "e**x*log(e)", "e**x", positive("e")),
    ("diff(e**2/2, e)", "e", "1", {}),
]
CASES = [
    (
        "diff(L(u), u)",
        "u if abs(u) <= delta else delta*sign(u)",
        "u if abs(u) <= delta else delta",
        HUBER,
    ),
    ("diff(L(u), u)", "max(-delta, min(u, delta))", "u if abs(u) <= 1 else delta*sign(u)", HUBER),
    (
        "diff(L(u), u)",
        "Piecewise((-delta, u < -delta), (u, u < delta), (delta, True))",
        "Piecewise((-delta, u < -delta), (u, u < 1.001*delta), (delta, True))",
        HUBER,
    ),
    ("diff(L(u), u, 2)", "1 if abs(u) < delta else 0", "1", HUBER),
    (
        "diff(J, w)",
        "Sum((r[i] if abs(r[i]) <= delta else delta*sign(r[i]))*x[i], (i, 1, m))/m",
        "Sum((r[i] if r[i] <= delta else delta)*x[i], (i, 1, m))/m",
        HUBER,
    ),
    ("diff(J, w)", "X.T*g(r)/m", "X.T*r/m", HUBER_MATRIX),
    (
        "diff(u**2/2 if abs(u) <= 1000 else 1000*abs(u) - 500000, u)",
        "max(-1000, min(u, 1000))",
        "u",
        {},
    ),
    ("diff(max(0, 1 - y*z), z)", "-y if y*z < 1 else 0", "-y if z < 1 else 0", SIGNS),
    ("diff(max(0, 1 - y*z)**2, z)", "-2*y*max(0, 1 - y*z)", "-2*max(0, 1 - y*z)", SIGNS),
    ("diff(max(x, 0), x)", "1 if x > 0 else 0", "1 if x > 0.001 else 0", {}),
    ("diff(max(x, 0.01*x), x)", "1 if x >= 0 else 0.01", "1 if x >= 0 else 0", {}),
    ("diff(abs(x), x)", "sign(x)", "1", {}),
    ("sign(x)", "x/abs(x)", "1 if x >= 0 else -1", {}),
    ("1 if x > 0.1 else 0", "0 if 10*x <= 1 else 1", "1 if x >= 0.1 else 0", {}),
    ("1 if sigmoid(z) > 0.5 else 0", "1 if z > 0 else 0", "1 if z >= 0 else 0", {}),
    ("1 if sigmoid(z) > 0.9 else 0", "1 if z > log(9) else 0", "1 if z >= log(9) else 0", {}),
    ("1 if x == 1 and y == 2 else 0", "0 if x != 1 or y != 2 else 1", "0", {}),
    ("1 if x > 0 and x < 1e-9 else 0", "1 if not (x <= 0 or x >= 1e-9) else 0", "0", {}),
    ("log(x) if x > 0 else 0", "log(x**3)/3 if x > 0 else 0", "log(abs(x))", {}),
    ("x", "Piecewise((x, x < 500), (x, x >= 500))", "Piecewise((x, x < 500))", {}),
    ("max(x, a*a*a*a*a*a)", "max(729, x)", "729", {"where": {"a": "3"}}),
    (
        "diff(max(max(x, 0)*w + b, 0)*u, x)",
        "u*w if x > 0 and x*w + b > 0 else 0",
        "u*w if x*w + b > 0 else 0",
        {},
    ),
    (
        "diff(x if x > 0 else a*(exp(x) - 1), x)",
        "1 if x > 0 else a*exp(x)",
        "1 if x > 0 else a*(exp(x) - 1)",
        {},
    ),
    (
        "diff(c**2/6*(1 - (1 - (u/c)**2)**3) if abs(u) <= c else c**2/6, u)",
        "u*(1 - (u/c)**2)**2 if abs(u) <= c else 0",
        "u*(1 - (u/c)**2)**2",
        positive("c"),
    ),
]
REGIONS = [
    ("abs(1 - a*lam)", "1 - a*lam", "1 - a", unit("a", "lam")),
    ("u if u <= 7 else abs(u)", "u", "abs(u)", {}),
    ("(1 if x == 17 else 0)*(1 if y == 23 else 0)", "1 if x == 17 and y == 23 else 0", "0", {}),
    (
        "max(y + 50, -300) if x < y else 2",
        "2 if y <= x else max(y, -350) + 50",
        "y + 50 if x < y else 2",
        {},
    ),
    ("abs(x/100 - 3)", "abs(x - 300)/100", "3 - x/100", {}),
    ("abs(u)", "abs(x - 5000)/7", "(5000 - x)/7", {"where": {"u": "(x - 5000)/7"}}),
    (
        "Sum(min(x[i], 100), (i, 1, m))",
        "-Sum(max(-x[i], -100), (i, 1, m))",
        "Sum(min(x[i], 100), (i, 1, m - 1)) + x[m]",
        {},
    ),
    (
        "Sum(max(x[i] - 500, 0), (i, 1, m))**2",
        "Sum(max(x[i] - 500, 0)*max(x[j] - 500, 0), (i, 1, m), (j, 1, m))",
        "Sum(max(x[i] - 500, 0)**2, (i, 1, m))",
        {},
    ),
    ("1 if 3 < x < 3.001 else 0", "1 if abs(x - 3.0005) < 0.0005 else 0", "0", {}),
    ("1 if (x - 37.3)**2 < 1e-8 else 0", "1 if abs(x - 37.3) < 0.0001 else 0", "0", {}),
    (
        "1 if x > 50 and y > 60 and (z < -70) else 0",
        "0 if x <= 50 or y <= 60 or z >= -70 else 1",
        "0",
        {},
    ),
    ("max(p + q, 1.999)", "max(p + q - 1.999, 0) + 1.999", "1.999", unit("p", "q")),
    ("max(log(p), -100)", "log(max(p, exp(-100)))", "log(p)", unit("p")),
    ("max(p, 1e-12)", "p if p > 1e-12 else 1e-12", "p", unit("p")),
    ("min(p, 1 - 1e-15)", "1 - max(1 - p, 1e-15)", "p", unit("p")),
    ("min(x, 1e30)", "-max(-x, -1e30)", "x", {}),
    ("a + 1e-60", "1e-60 + a", "a", {}),
    ("a + exp(-200)", "exp(-200) + a", "a", {}),
    ("g/(sqrt(v) + 1e-8)", "g*(sqrt(v) + 1e-8)**(-1)", "g/sqrt(v + 1e-8)", positive("v")),
    ("sigmoid(x - 1000)", "1 - sigmoid(1000 - x)", "0", {}),
    ("tanh(x + 200)", "2*sigmoid(2*x + 400) - 1", "1", {}),
    ("log((x - 80)**2)", "2*log(abs(x - 80))", "2*log(80 - x)", {}),
    ("sqrt(x**2 - 160*x + 6400)", "abs(x - 80)", "80 - x", {}),
    ("y*min(x, 100)", "min(y*x, 100)", "y*x", {"domains": {"y": {0, 1}}}),
    ("g*min(1, 5/norm(g))", "g*5/max(5, norm(g))", "g", {"shapes": {"g": "n"}}),
    ("g*min(1, 5000/norm(g))", "g*5000/max(5000, norm(g))", "g", {"shapes": {"g": "n"}}),
    (
        "sign(z)*max(abs(z) - lam, 0)",
        "z - lam if z > lam else z + lam if z < -lam else 0",
        "z - lam if z > lam else 0",
        positive("lam"),
    ),
    ("log(1 + exp(z))", "max(z, 0) + log(1 + exp(-abs(z)))", "max(z, 0)", {}),
    (
        "max(z, 0) - z*y + log(1 + exp(-abs(z)))",
        "-y*log(sigmoid(z)) - (1 - y)*log(1 - sigmoid(z))",
        "log(1 + exp(-z)) - y*z",
        {},
    ),
    ("max(a, b)", "(a + b + abs(a - b))/2", "(a + b - abs(a - b))/2", {}),
    ("max(q*u, (q - 1)*u)", "u*(q - (1 if u < 0 else 0))", "q*abs(u)", unit("q")),
    ("diff(Sum(abs(w[j]), (j, 1, n)), w[k])", "sign(w[k])", "1", {}),
    ("diff(log(x), x)", "1/x", "1/abs(x)", {}),
    ("x + exp(-x**2 - 1000)", "x + exp(-x**2)/exp(1000)", "x", {}),
    ("a*b*c*d*f*g*h", "h*a*b*c*d*f*g", "0", {"domains": {q: {0, 1} for q in "abcdfgh"}}),
    (
        "Sum(y[i]*min(x[i], 900), (i, 1, m))",
        "Sum(min(y[i]*x[i], 900), (i, 1, m))",
        "Sum(y[i]*x[i], (i, 1, m))",
        {"domains": {"y": {0, 1}}},
    ),
    (
        "Sum(y[i]**2, (i, 1, m))",
        "Sum(y[i], (i, 1, m))",
        "m",
        {"domains": {"y": {0, 1}}, "shapes": {"y": "m"}},
    ),
    ("Product(y[i], (i, 1, m))", "Product(y[i]**2, (i, 1, m))", "y[1]", {"domains": {"y": {0, 1}}}),
    ("abs(sin(x/100))", "abs(sin(0.01*x))", "sin(x/100)", positive("x")),
    ("max(x*y, 100000000.0)", "max(x*y - 100000000.0, 0) + 100000000.0", "100000000.0", {}),
    ("max(x, 9*9*9*9)", "max(6561, x)", "6561", {}),
    ("abs(r)", "x - y", "y - x", {"where": {"r": "x - y"}, **positive("r")}),
]
UNDEFINED = [
    ("w", "A**-1*A*w", "(v*v.T)**-1*(v*v.T)*w", LINEAR),
    ("w", "w + A**-1*v - A**-1*v", "w + (v*v.T)**-1*v - (v*v.T)**-1*v", LINEAR),
    ("x", "x + sqrt(x**2) - abs(x)", "exp(log(x - 0.0003)) + 0.0003", unit("x")),
    ("(x - 100)*(x - 101)", "x**2 - 201*x + 10100", "sqrt((x - 100)*(x - 101))**2", {}),
    ("log(x**2)", "2*log(-x)", "2*log(x)", {"domains": {"x": (-inf, 0)}}),
    ("t**2", "t", "1", {"domains": {"t": {0, 1}, "y": {-1, 1}}, "where": {"t": "(y + 1)/2"}}),
    ("x", "exp(x)*x/exp(x)", "exp(log(x))", {}),
    ("sqrt(x)**2", "x", "abs(x)", {}),
    ("log(p/(1 - p))", "log(p) - log(1 - p)", "log(p) + log(1 - p)", unit("p")),
    (
        "log(Sum(2*x[i], (i, 1, m)))",
        "log(2) + log(Sum(x[i], (i, 1, m)))",
        "log(2) + Sum(log(x[i]), (i, 1, m))",
        {},
    ),
    ("1", "x/x", "max(x, 0)/max(x, 0)", {}),
    ("x", "(m - 1)*x/(m - 1)", "x*y/y", {"domains": {"y": {0, 1}}}),
    ("log(x, 2)", "log(x)/log(2)", "log(x)", positive("x")),
    ("log(1/(x - 1000))", "-log(x - 1000)", "log(x - 1000)", {"domains": {"x": (1000, inf)}}),
    ("abs(x)", "sqrt(x**2)", "sqrt(x)**2", {}),
    ("x + 1", "x + 1 + 0*x", "x + 1 + log(x) - log(x)", {}),
    ("x", "x**1", "x + 0*sqrt(x)", {}),
    ("(x**2)**0.5", "abs(x)", "x", {}),
]
SIZES = [
    ("S(m)", "S(m - 1) + m", "m", {"where": {"S(n)": "Sum(i, (i, 1, n))"}}),
    ("Sum(1, (i, 1, m))", "m", "0 if 3*m == 57 else m", {}),
    ("Sum(1, (i, 1, m/2))", "m/2", "m", {}),
    ("norm(ones(m - 1))**2", "m - 1", "m", {}),
    ("Sum(u, (i, 1, m))", "2*Sum(x[j], (j, 1, m))", "2*m*x[1]", {"where": {"u": "2*x[i]"}}),
    ("X.T*diag(y)*X", "(diag(y)*X).T*X", "X.T*X", LINEAR),
    (
        "Sum(x[i], (i, 1, m))",
        "Sum(x[i], (i, 1, 4)) + Sum(x[i], (i, 5, m))",
        "Sum(x[i], (i, 1, 4)) + Sum(x[i], (i, 6, m))",
        {},
    ),
    (
        "Sum(x[i], (i, 1, m))",
        "Sum(x[i], (i, 1, k - 1)) + x[k] + Sum(x[i], (i, k + 1, m))",
        "Sum(x[i], (i, 1, k)) + Sum(x[i], (i, k, m))",
        {},
    ),
    ("Sum(x[i], (i, 1, m))", "Sum(x[i + 1], (i, 0, m - 1))", "Sum(x[i], (i, 1, min(m, 32)))", {}),
    ("Sum(x[i], (i, 1000, m))", "Sum(x[j], (j, 1000, m))", "0", {}),
    ("Sum(i, (i, 1, m))", "m*(m + 1)/2", "m*(m + 1)/2 + (m - 1)*(m - 2)*(m - 3)*(m - 4)", {}),
    (
        "Sum(x[i] if i <= 20 else 0, (i, 1, m))",
        "Sum(x[i], (i, 1, min(m, 20)))",
        "Sum(x[i], (i, 1, m))",
        {},
    ),
    ("x[k]*(1 if k < 9 else 2)", "x[k] if k <= 8 else 2*x[k]", "x[k]", {}),
    (
        "Sum(x[i], (i, 1, m))/m",
        "Sum(x[i]/m, (i, 1, m))",
        "Sum(x[i], (i, 1, m))/(m if m != 7 else 1)",
        {},
    ),
    ("diff(Sum(u[i]**2, (i, 1, m)), u[k])", "2*u[k]", "diff(Sum(u[i]**2, (i, 2, m)), u[k])", {}),
    ("diff(p[c], z[k])", "p[c]*((1 if c == k else 0) - p[k])", "p[c]*(1 - p[k])", SOFTMAX),
    ("diff(log(p[c]), z[k])", "KroneckerDelta(c, k) - p[k]", "-p[k]", SOFTMAX),
    (
        "Sum(1, (i, 1, a)) + Sum(1, (i, 1, b)) + Sum(1, (i, 1, c))",
        "a + b + c",
        "a + b + max(a, c)",
        {},
    ),
    ("Sum(1, (i, 1, a), (j, 1, b), (k, 1, c), (l, 1, d), (t, 1, f))", "a*b*c*d*f", "a*b*c*a*f", {}),
    (
        "Sum((x[i] - mu)**2, (i, 1, m))/(m - 1)",
        "(Sum(x[i]**2, (i, 1, m)) - m*mu**2)/(m - 1)",
        "Sum(x[i]**2, (i, 1, m))/m - mu**2",
        {"where": {"mu": "Sum(x[j], (j, 1, m))/m"}},
    ),
    (
        "Sum(x[i], (i, 1, m))",
        "Sum(x[i], (i, 1, B)) + Sum(x[i], (i, B + 1, m))",
        "Sum(x[i], (i, 1, B))",
        {},
    ),
    ("Sum(y[i], (i, 1, m))", "y[1] + y[2] + Sum(y[i], (i, 3, m))", "Sum(y[i], (i, 1, n))", LINEAR),
    (
        "diff(Sum(v[j]*max(W[j]*x + c[j], 0), (j, 1, n)), W[k])",
        "v[k]*x*(1 if W[k]*x + c[k] > 0 else 0)",
        "v[k]*x",
        {},
    ),
    ("S(m + 1)", "S(m) + x[m + 1]", "S(m)", {"where": {"S(n)": "Sum(x[i], (i, 1, n))"}}),
    (
        "g[j]",
        "x[j]*Sum(w[k], (k, 1, n))",
        "Sum(x[j]*w[j], (j, 1, n))",
        {"where": {"g[i]": "Sum(x[i]*w[j], (j, 1, n))"}},
    ),
    (
        "Sum(x[i], (i, 1, m))",
        "Sum(x[i], (i, 1, a)) + Sum(x[a + i], (i, 1, b))",
        "Sum(x[i], (i, 1, a)) + Sum(x[i], (i, 1, b))",
        {"where": {"m": "a + b"}},
    ),
    ("Sum(x[i], (i, K, m))", "Sum(x[j], (j, 20, m))", "0", {"where": {"K": "20"}}),
    (
        "Sum(x[i], (i, 1, m))*max(m, 3)",
        "Sum(x[i], (i, 1, m))*m",
        "Sum(x[i], (i, 1, m))*3",
        {"domains": {"m": (2, inf)}},
    ),
    ("Sum(x[i], (i, 1, 10))", "Sum(x[11 - i], (i, 1, 10))", "Sum(x[i], (i, 1, 9))", {}),
    ("diff(Sum(x[i]**2, (i, 1, 10)), x[k])", "2*x[k]", "2*x[k] if k < 8 else 0", {}),
    ("diff(x[7]**2, x[k])", "2*x[7] if k == 7 else 0", "0", {}),
    ("diff(Sum(Sum(x[i]*x[j], (j, i + 2, m)), (i, 1, m)), t)", "0", "1", {}),
    (
        "Sum(x[i]*x[j], (j, 1, i), (i, 1, m))",
        "(Sum(x[i], (i, 1, m))**2 + Sum(x[i]**2, (i, 1, m)))/2",
        "Sum(x[i], (i, 1, m))**2/2",
        {},
    ),
    ("Sum(binomial(n, k)*p**k*(1 - p)**(n - k), (k, 0, n))", "1", "p", unit("p")),
    ("w[1] + w[7]", "w[7] + w[1]", "w[1] + w[6]", LINEAR),
]
CALCULUS = [
    ("Sum(beta**k, (k, 0, oo))", "1/(1 - beta)", "1/(1 + beta)", unit("beta")),
    ("Limit(((x + h)**2 - x**2)/h, h, 0)", "2*x", "x", {}),
    ("Integral(x*lam*exp(-lam*x), (x, 0, inf))", "1/lam", "lam", positive("lam")),
    ("diff(x**3*y, (x, 2), y)", "6*x", "6*y", {}),
    ("diff(x**6, x, 5)", "720*x", "360*x", {}),
    ("diff(f(g(x)), x)", "diff(f(u), u)*diff(u, x)", "diff(f(u), u)", {"where": {"u": "g(x)"}}),
    (
        "diff(f(x, y), x, y)**2",
        "diff(f(x, y), y, x)**2",
        "diff(f(x, y), x, 2)*diff(f(x, y), y, 2)",
        {},
    ),
    ("diff(tanh(z), z)", "1 - tanh(z)**2", "1 - tanh(z)", {}),
    ("diff(log(cosh(u)), u)", "tanh(u)", "sinh(u)", {}),
    (
        "diff(x*(1 + erf(x/sqrt(2)))/2, x)",
        "(1 + erf(x/sqrt(2)))/2 + x*exp(-x**2/2)/sqrt(2*pi)",
        "(1 + erf(x/sqrt(2)))/2",
        {},
    ),
    ("diff(w.T*A*w, w)", "(A + A.T)*w", "2*A*w", LINEAR),
    ("diff(norm(r)**2 + lam*norm(w)**2, w)", "2*X.T*r + 2*lam*w", "2*X.T*r + lam*w", LINEAR),
    ("diff(norm(r)**2, X)", "2*r*w.T", "r*w.T", LINEAR),
    (
        "trace(X.T*X)",
        "Sum(X[i, j]**2, (i, 1, m), (j, 1, n))",
        "Sum(X[i, j], (i, 1, m), (j, 1, n))**2",
        LINEAR,
    ),
    ("diff(ones(m).T*max(r, 0), w)", "X.T*max(sign(r), 0)", "X.T*sign(r)", LINEAR),
    (
        "diff(ones(m).T*min(r, 9000), w)",
        "X.T*max(sign(9000*ones(m) - r), 0)",
        "X.T*ones(m)",
        LINEAR,
    ),
    (
        "diff(J(w), w)",
        "2*X.T*(X*w - y)",
        "X.T*(X*w - y)",
        {"shapes": LINEAR["shapes"], "where": {"J(v)": "norm(X*v - y)**2"}},
    ),
    ("eye(n)[j, k]", "1 if j == k else 0", "1", {}),
    ("Matrix([a, b])[1]", "a", "b", {}),
    ("Sum(k*exp(-mu)*mu**k/factorial(k), (k, 0, oo))", "mu", "1", positive("mu")),
    ("diff(Integral(p*u, (u, 0, 1)), p)", "1/2", "0", {"where": {"p": "sigmoid(z)"}}),
    ("Integral(2*x, x)", "x**2", "x", {}),
    ("diff(f(w) + w.T*w, w)", "diff(f(w), w) + 2*w", "2*w", {"shapes": {"w": "n"}}),
    ("factorial(n + 1)", "(n + 1)*factorial(n)", "n*factorial(n)", {}),
]
ENDLESS = [
    ("Sum((1 - beta)*beta**k, (k, 0, oo))", "1", "beta", unit("beta")),
    ("Sum(gamma**k, (k, 0, oo))", "1/(1 - gamma)", "1", {"domains": {"gamma": (-1, 1)}}),
    ("Sum(gamma**k*r, (k, 0, oo))", "r/(1 - gamma)", "r*gamma/(1 - gamma)", unit("gamma")),
    ("eta*Sum((1 - eta*L)**k, (k, 0, oo))", "1/L", "eta/L", unit("eta", "L")),
    ("Sum(x**k/k, (k, 1, oo))", "-log(1 - x)", "log(1 + x)", {"domains": {"x": (-1, 1)}}),
    ("Sum(x**k, (k, 0, oo)) if abs(x) < 1 else 0", "1/(1 - x) if abs(x) < 1 else 0", "0", {}),
    ("Limit((1 - eta)**t, t, oo)", "0", "1", unit("eta")),
    ("Limit((1 - eta)**t, t, oo)", "0", "1", {"domains": {"eta": (0, 2)}}),
    ("Limit(beta**t, t, oo)", "0", "beta", unit("beta")),
    ("Limit((1 - beta**t)/(1 - beta), t, oo)", "1/(1 - beta)", "1", unit("beta")),
    ("Integral(x**(-a), (x, 1, oo))", "1/(a - 1)", "1/a", {"domains": {"a": (1, inf)}}),
    ("Integral(1/x**2, (x, 1, a))", "1 - 1/a", "1/a - 1", positive("a")),
]
ONE_SIDED = [
    ("p**y*(1 - p)**(1 - y)", "p if y == 1 else 1 - p", "p if y == 0 else 1 - p", LABEL),
    (
        "-y*log(p) - (1 - y)*log(1 - p)",
        "-log(p) if y == 1 else -log(1 - p)",
        "-log(p) if y == 0 else -log(1 - p)",
        LABEL,
    ),
    ("max(0, 1 - y*z)", "max(0, 1 - z) if y == 1 else max(0, 1 + z)", "max(0, 1 - z)", SIGNS),
    ("Sum(y[i], (i, 1, m))", "Sum(1 if y[i] == 1 else 0, (i, 1, m))", "m", LABEL),
    ("abs(y - sigmoid(z))", "y*(1 - sigmoid(z)) + (1 - y)*sigmoid(z)", "y - sigmoid(z)", LABEL),
    ("abs(log(p))", "-log(p)", "log(p)", unit("p")),
    ("abs(1 - b**t)", "1 - b**t", "b**t - 1", {"domains": {"b": (0, 1), "t": (0, inf)}}),
    ("abs(1 - tanh(x)**2)", "1/cosh(x)**2", "1/cosh(x)", {}),
    ("abs(diff(sigmoid(z), z))", "sigmoid(z)*(1 - sigmoid(z))", "sigmoid(z)", {}),
    ("abs(norm(w))", "norm(w)", "-norm(w)", LINEAR),
    ("abs(Sum(x[i]**2, (i, 1, m)))", "Sum(x[i]**2, (i, 1, m))", "Sum(x[i], (i, 1, m))**2", {}),
    ("abs(Sum(x[i]**2, (i, 1, m))/m)", "Sum(x[i]**2, (i, 1, m))/m", "x[1]**2", {}),
    ("min(sigmoid(z), 1)", "sigmoid(z)", "min(sigmoid(z), 1 - 1e-30)", {}),
]
SYMPY = [
    (sp.Derivative(sp.Max(0, x), x), sp.Heaviside(x), sp.Heaviside(x - 1), {}),
    (sp.Heaviside(x), "(1 + sign(x))/2", "1 if x > 0 else 0", {}),
    (sp.loggamma(x + 1), sp.loggamma(x) + sp.log(x), sp.loggamma(x), positive("x")),
    (
        sp.Piecewise((x**2 / 2, sp.Abs(x) <= 90), (90 * sp.Abs(x) - 4050, True)).diff(x),
        "max(-90, min(x, 90))",
        "x",
        {},
    ),
    (sp.Derivative(sp.Max(x, 0), x), sp.Piecewise((1, x > 0), (0, True)), 1, {}),
    (sp.Limit(sp.sin(h) / h, h, 0), 1, 0, {}),
    (sp.HadamardProduct(A, B), sp.HadamardProduct(B, A), A * B, {}),
    (sp.HadamardPower(v, 2), sp.HadamardProduct(v, v), v, {}),
    (sp.Inverse(A * B), "B**(-1)*A**(-1)", "A**(-1)*B**(-1)", {}),
    (sp.Sum(a[j] * 2, (j, 1, m)), "2*Sum(a[j], (j, 1, m))", "Sum(a[j], (j, 1, m))", {}),
    ((-1) ** (2 * k), 1, -1, {}),
    (sp.Min(k, 70), "min(k, 70) + 0", "k", {}),
    (sp.Matrix([x, y]), "Matrix([x, y])", "Matrix([y, x])", {}),
    (sp.Matrix([[x, 1], [0, y]]).T, "Matrix([[x, 0], [1, y]])", "Matrix([[x, 1], [0, y]])", {}),
    (sp.Symbol("E") * sp.E, "E*exp(1)", "E**2", {}),
    (0.1 * x + 0.2 * x, "0.3*x", "0.31*x", {}),
]
EQUATIONS = [
    ("diff((w - z)**2/2 + lam*abs(w), w) == 0", "w == z - lam", "w == z + lam", LASSO),
    ("w - z + lam*sign(w) == 0", "w == z - lam", "w == z + lam", LASSO),
    ("diff(mu**k*exp(-mu), mu) == 0", "mu == k", "mu == k + 1", solving("mu", positive("mu", "k"))),
    ("x == 1000", "x - 1000 == 0", "exp(-x) == 0", {}),
    ("Sum(x[i], (i, 3, m)) == 2*b", "b == Sum(x[i], (i, 3, m))/2", "b == 0", solving("b")),
    ("s**2 == v", "s == sqrt(v)", "s == -sqrt(v)", solving("s", positive("s", "v"))),
    ("s == sqrt(v)", "s**2 == v", "s**2 == v**2", solving("s", positive("s", "v"))),
    ("s**2 == v", "abs(s) == sqrt(v)", "s == sqrt(v)", solving("s", positive("v"))),
    ("p*(p - 2)*(2*p - 1) == 0", "p == 1/2", "p == 2", unit("p")),
    ("x**3 == 1", "x == 1", "x**2 == 1", {}),
    ("x == a", "2*x == 2*a", "x == min(a, 100)", solving("x")),
    ("x == a", "x - a == 0", "(x - a)*(x - b) == 0", solving("x", {"domains": {"x": (1000, inf)}})),
    ("sqrt(x) == x - 2", "x == 4", "x == (x - 2)**2", {}),
    (
        "Sum(x[i] - mu, (i, 1, m)) == 0",
        "mu == Sum(x[i], (i, 1, m))/m",
        "mu == Sum(x[i], (i, 1, m))",
        solving("mu"),
    ),
    (
        "diff(Sum((w*x[i] - y[i])**2, (i, 1, m)), w) == 0",
        "w == Sum(x[i]*y[i], (i, 1, m))/Sum(x[i]**2, (i, 1, m))",
        "w == Sum(y[i], (i, 1, m))/Sum(x[i], (i, 1, m))",
        solving("w"),
    ),
    (
        "-m/s + Sum(r[i]**2, (i, 1, m))/s**3 == 0",
        "s == sqrt(Sum(r[i]**2, (i, 1, m))/m)",
        "s == Sum(r[i]**2, (i, 1, m))/m",
        solving("s", positive("s")),
    ),
    ("k/pi - (n - k)/(1 - pi) == 0", "pi == k/n", "pi == n/k", solving("pi", positive("n", "k"))),
    ("sigmoid(z) == p", "z == log(p/(1 - p))", "z == log(p)", solving("z", unit("p"))),
    (
        "(1 - a)**t == eps",
        "t == log(eps)/log(1 - a)",
        "t == log(eps)/a",
        solving("t", unit("a", "eps")),
    ),
    ("y*(y - 1)*(y - 2) == 0", "y*(y - 1) == 0", "y == 1", {"domains": {"y": {0, 1}}}),
    ("abs(x - 3) == 1", "(x - 2)*(x - 4) == 0", "x == 4", {}),
    (sp.Eq(2 * x, 1), sp.Eq(x, 0.5), sp.Eq(x, 2), {}),
    ("exp(x) == a", "x == log(a)", "x == a", solving("x")),
    ("2*p == 1", "p == 1/2", "p == 1", solving("p", {"where": {"p": "sigmoid(z)"}})),
    ("2*p == 1", "z == 0", "z == 1", solving("z", {"where": {"p": "sigmoid(z)"}})),
    ("E*2 == x", "E == x/2", "E == x", solving("E")),
    ("x == 1", "x - 1 == 0", "x == 1 + 1e-50", {}),
    ("(x**2 - 1)/(x - 1) == 0", "x == -1", "x**2 == 1", {}),
    (
        "s**2 == v",
        "s == -sqrt(v)",
        "s == sqrt(v)",
        {"solve_for": "s", "domains": {"s": (-inf, 0), "v": (0, inf)}},
    ),
    (
        "diff(Sum(y[i]*log(p) + (1 - y[i])*log(1 - p), (i, 1, m)), p) == 0",
        "p == Sum(y[i], (i, 1, m))/m",
        "p == Sum(y[i], (i, 1, m))",
        solving("p", {"domains": {"p": (0, 1), "y": {0, 1}}}),
    ),
    (
        "Sum(y[i] - b, (i, 1, m)) == 0",
        "b == Sum(y[i], (i, 1, m))/m",
        "b == y[1]",
        solving("b", {"shapes": {"y": "m"}}),
    ),
    ("a*(v.T*v) == v.T*A*v", "a == v.T*A*v/(v.T*v)", "a == v.T*A*v", solving("a", LINEAR)),
    ("x == x", "x + 1 == x + 1", "x == 1", {}),
    ("2*x == 1", "x == 0.5", "x == x", {}),
    ("(1 - a*lam)**2 == 1", "a == 2/lam", "a == 1/lam", solving("a", positive("a", "lam"))),
    ("2*x + 1 == 7", "x == 3", "x", {}),
    ("x**2 == 4", "abs(x) == 2", "x == 2", {}),
]
# False steps in forms that are beyond the checker. Each row is (line, false next line, setting).
BEYOND = [
    ("x + exp(-1000*(x - 50)**2)", "x", {}),
    ("asin(sin(x/100))", "x/100", {}),
    ("min(Sum(p[i], (i, 1, m)), 10)", "Sum(p[i], (i, 1, m))", unit("p")),
    ("min(m*p, 50) + Sum(x[i], (i, 1, m))", "m*p + Sum(x[i], (i, 1, m))", unit("p")),
    ("min(beta**t, 0.001) + Sum(1, (i, 1, t))", "0.001 + t", {"domains": {"beta": (0.9, 1)}}),
    ("max(Sum(y[i], (i, 1, m)) - 20, 0)", "0", LABEL),
    ("w - z + lam*sign(w) == 0", "w == z - lam", solving("w", positive("lam"))),
    ("floor(x) + 1", "ceil(x)", {}),
    ("alpha*0.5**floor(t/1000)", "alpha", positive("t")),
    ("x", "x*max(sqrt(x), 0)/sqrt(x)", {}),
    ("diff(log(det(A)**2), A)", "2*A**(-1)", LINEAR),
    ("Mod(x, 3)", "x", positive("x")),
    (f(x**2).diff(x), "f(x**2)", {}),
    (sp.Determinant(A * B), "det(A) + det(B)", {}),
    (sp.exp(sp.I * x), sp.cos(x), {}),
    ("w == v", "w == 0", solving("w", LINEAR)),
    ("X.T*(X*w - y) == zeros(n)", "X*w == y", solving("w", LINEAR)),
    ("diff(norm(r)**2, w) == zeros(n)", "w == X.T*y", solving("w", LINEAR)),
    ("x*exp(x) == -0.1", "x == LambertW(-0.1)", {}),
    ("x**3 - 3*x + 1 == 0", "x**3 - 3*x == 1", {}),
    ("x**3 + a*x == b", "x**3 == b", solving("x")),
    ("X.T*r + lam*w == zeros(n)", "w == (X.T*X - lam*eye(n))**(-1)*X.T*y", solving("w", LINEAR)),
    ("sin(x) == 0", "x*(x - pi) == 0", {}),
    ("max(x - 100, 0) == 0", "x == 100", {}),
    ("abs(x - 100) == x - 100", "x == 100", {}),
    ("2**x == x + 1", "x == 0", {}),
    ("x*log(x) == -log(2)/2", "x == 1/2", {}),
    ("(x - 1)*(x**5 + a*x + 1) == 0", "x == 1", solving("x")),
    ("w*(w.T*w) == w", "w == zeros(n)", solving("w", LINEAR)),
    ("1 if x**2 - 74.6*x + 1391.28 < 0 else 0", "0", {}),
    ("x + exp(-x**2)*min(x, 40)", "x + exp(-x**2)*x", {}),
    ("Sum(1, (i, 1, m))", "0 if log(m) > 6 else m", {}),
    ("log(p/(1 - p))", "log(p) + log(1 - p)", {}),
    ("log(1/(x - 1000))", "log(x - 1000)", {}),
]


@pytest.mark.parametrize(
    "line, true, false, setting",
    [
        *NAMES,
        *CASES,
        *REGIONS,
        *UNDEFINED,
        *SIZES,
        *CALCULUS,
        *ENDLESS,
        *ONE_SIDED,
        *SYMPY,
        *EQUATIONS,
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_true_step_passes_and_the_false_one_is_refused(line, true, false, setting):
    derivation = gd.Derivation(line, **setting)
    with pytest.raises(gd.WrongStep) as refusal:
        derivation.step(false)
    assert "Cannot read" not in str(refusal.value)
    assert "✓" in derivation.step(true)._repr_markdown_()


@pytest.mark.parametrize("line, false, setting", BEYOND)
def test_a_false_step_beyond_the_checker_is_not_accepted(line, false, setting):
    derivation = gd.Derivation(line, **setting)
    with pytest.raises(ValueError, match=r"cannot be checked|does not follow: (?!Cannot read)"):
        derivation.step(false)


@pytest.mark.parametrize(
    "line, formal, domains, reason",
    [
        ("Sum(gamma**k, (k, 0, oo))", "1/(1 - gamma)", {}, "unless Abs(gamma) < 1"),
        ("Sum(x**k, (k, 0, oo))", "1/(1 - x)", {"x": (0, 1.0001)}, "unless x < 1"),
        ("Sum(x**k, (k, 0, oo))", "1/(1 - x)", {"x": {0.5, 1}}, "unless x < 1"),
        ("eta*Sum((1 - eta*L)**k, (k, 0, oo))", "1/L", {"eta": (0, inf), "L": (0, inf)}, "unless"),
        ("Sum(x**k/k, (k, 1, oo))", "-log(1 - x)", {"x": (-5, 1)}, "Abs(x) <= 1"),
        ("Sum((-2)**k, (k, 0, oo))", "1/3", {}, "no closed form"),
        ("Integral(x**(-a), (x, 1, oo))", "1/(a - 1)", {"a": (0, inf)}, "unless a > 1"),
        ("Integral(x**(a - 1), (x, 0, 1))", "1/a", {"a": (-0.001, 5)}, "a > 0"),
        ("Integral(exp(-a*x), (x, 0, oo))", "1/a", {}, "unless a > 0; say so in domains="),
        ("Integral(1/x**2, (x, -1, a))", "-1 - 1/a", {"a": (0, inf)}, "if x reaches 0"),
        ("Integral(tan(x)**2, (x, 0, a))", "tan(a) - a", {"a": (0, inf)}, "cos(x) reaches 0"),
        ("Limit((1 - eta)**t, t, oo)", "0", {"eta": (0, 2.001)}, "unless Abs(eta - 1) < 1"),
        ("Limit(sign(q**t), t, oo)", "1", {"q": (-1, 1)}, "no closed form"),
        ("Limit(abs(h)/h, h, 0)", "1", {}, "no closed form"),
    ],
)
def test_what_may_diverge_is_not_given_its_formal_value(line, formal, domains, reason):
    with pytest.raises(ValueError, match="cannot be checked.*may diverge") as refusal:
        gd.Derivation(line, domains=domains).step(formal)
    assert reason in str(refusal.value)


def test_equations_with_no_real_solution_are_not_called_the_same():
    with pytest.raises(ValueError, match="no real x"):
        gd.Derivation("x**2 == -1").step("x**2 == -4")
