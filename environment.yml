# Everything that ./lab needs on Linux, without root:
#   conda env create -f environment.yml && conda activate lenet-labs
name: lenet-labs
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler
  - cmake >=3.22
  - ninja
  - backtrace
  - cli11
  - fmt
  - nlohmann_json
  - zlib
  - catch2
  - cccl
  - bubblewrap
  - gdb
  - python >=3.11
  - h5py
  - jinja2
  - markdown-it-py
  - pyyaml
  - matplotlib-base
  - numpy
  - pillow
  - pygments
  - pytest
  - pytest-xdist
  - rich
  - scipy
