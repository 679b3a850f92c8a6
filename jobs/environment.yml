# Builds and tests skerry with no root; see docs/installing.md.
name: skerry
channels:
  - conda-forge
dependencies:
  - c-compiler
  - cxx-compiler
  - fortran-compiler
  - cmake
  - ninja
  - cli11
  - eigen
  - fast_float
  - fmt
  - gtest
  - hdf5
  - howardhinnant_date
  - libboost-devel
  - libboost-mpi
  - libutf8proc
  - muparser
  - nlohmann_json
  - ngspice
  - openmpi
  - tomlplusplus
  - xsimd
  - zlib
  - python
  - h5py
  - jinja2
  - matplotlib-base
  - numpy
  - pandas
  - pip
  - pytest
  - pytest-xdist
  - scipy
  - setuptools
