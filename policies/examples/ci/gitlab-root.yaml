include:
  - local: .gitlab/lensgate.yml
