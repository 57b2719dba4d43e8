name: gdlib
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - anywidget>=0.9.13
  - chardet>=7.4.1
  - cryptography>=42.0
  - distributed>=2024.8
  - ipywidgets>=8.1
  - jupyterlab>=4.2
  - matplotlib-base>=3.9
  - mpmath>=1.3
  - nbclient>=0.10
  - nbformat>=5.9
  - numpy>=2.0
  - openpyxl>=3.1
  - pandas>=2.2.2
  - scipy>=1.13
  - sympy>=1.13
  - tqdm>=4.66
  - pip
