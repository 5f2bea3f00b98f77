name: Prepare
description: Python, and what ./run would ask a user to install
runs:
  using: composite
  steps:
    - uses: actions/setup-python@v6
      with:
        python-version: "3.12"
    - if: runner.os == 'Linux'
      shell: bash
      run: |
        sudo apt-get update
        sudo apt-get install -y --no-install-recommends fonts-dejavu-core libegl1 libgl1 libfontconfig1 \
          libdbus-1-3 libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0
    - if: runner.os == 'Linux' && runner.arch != 'X64'
      shell: bash
      run: sudo apt-add-repository -y ppa:swi-prolog/stable && sudo apt-get install -y swi-prolog-nox
    - if: runner.os == 'macOS'
      shell: bash
      run: brew install swi-prolog
    - if: runner.os == 'Windows'
      shell: bash
      run: |
        choco install --yes --no-progress swi-prolog
        echo "PYTHON=$(cygpath --windows "$(command -v python)")" >> "$GITHUB_ENV"
