name: gdlib
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - ipywidgets
  - jupyterlab
  - matplotlib-base
  - mpmath
  - nbformat
  - numpy
  - sympy
  - pip
