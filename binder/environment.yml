name: gdlib
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - chardet>=7.4
  - distributed
  - ipywidgets
  - jupyterlab
  - matplotlib-base
  - mpmath
  - nbformat
  - numpy
  - openpyxl
  - pandas
  - scipy
  - sympy
  - tqdm
  - pip
  - pip:
      - jupyterlab-slideshow
