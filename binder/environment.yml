name: gdlib
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - cryptography
  - distributed
  - ipywidgets
  - jupyterlab
  - matplotlib-base
  - mpmath
  - nbformat
  - numpy
  - pandas
  - scipy
  - sympy
  - tqdm
  - pip
