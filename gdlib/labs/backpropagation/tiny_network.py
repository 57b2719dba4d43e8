"""The network that lesson 15 works by hand, on three samples. The graph follows the middle one."""

import numpy as np

from gdlib.losses import sigmoid

V, B, W = np.array([[-0.8, -6.1], [1.5, 2.5]]), -1.3, np.array([3.0, -4.0])
X1, Y = np.array([[1.0, 1], [1, 2], [1, 3]]), np.array([0.0, 1, 0])
U = X1 @ V
A = sigmoid(U)
Z = B + A @ W
R = sigmoid(Z) - Y
G = np.outer(R, W) * A * (1 - A)
