# conda env create -f environment.yml, then: conda activate mlmap, and: mlmap
name: mlmap
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - pip:
      - .  # this folder; pyproject.toml lists what it needs
