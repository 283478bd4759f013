# docs/development/releasing.md describes this workflow and its secrets.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions: {}

concurrency:
  group: release-${{ github.ref }}

defaults:
  run:
    shell: bash

jobs:
  build:
    name: Build for ${{ matrix.system }}
    strategy:
      fail-fast: false
      matrix:
        include:
          # What is built on anything newer would not start on Ubuntu 22.04.
          - { system: linux, runner: ubuntu-24.04, container: "python:3.11-bookworm" }
          - { system: windows, runner: windows-2025 }
          - { system: macos, runner: macos-15 }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 180
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false

      # No Python 3.11 for Windows can make a folder that only its owner may read.
      - if: matrix.system != 'linux'
        uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
        with:
          python-version: "3.13"

      - name: Match the tag to the version
        if: github.ref_type == 'tag'
        run: |
          if ! grep -qxF "version = \"${GITHUB_REF_NAME#v}\"" pyproject.toml; then
            echo "::error::The tag $GITHUB_REF_NAME is not the version in pyproject.toml."
            exit 1
          fi

      - name: Take the Windows certificate, if there is one
        if: matrix.system == 'windows'
        shell: pwsh
        env:
          CERTIFICATE: ${{ secrets.WINDOWS_CERTIFICATE }}
          PASSWORD: ${{ secrets.WINDOWS_CERTIFICATE_PASSWORD }}
        run: |
          if (-not $env:CERTIFICATE) { exit 0 }
          $file = Join-Path $env:RUNNER_TEMP 'certificate.pfx'
          [IO.File]::WriteAllBytes($file, [Convert]::FromBase64String($env:CERTIFICATE))
          $password = ConvertTo-SecureString $env:PASSWORD -AsPlainText -Force
          $own = Import-PfxCertificate -FilePath $file -Password $password -CertStoreLocation Cert:\CurrentUser\My |
            Where-Object HasPrivateKey | Select-Object -First 1
          Remove-Item $file
          if (-not $own) { throw 'WINDOWS_CERTIFICATE holds no private key.' }
          Add-Content $env:GITHUB_ENV "WINDOWS_SIGNING_THUMBPRINT=$($own.Thumbprint)"

      - name: Take the Apple certificate and notary key, if there are any
        if: matrix.system == 'macos'
        env:
          CERTIFICATE: ${{ secrets.MACOS_CERTIFICATE }}
          PASSWORD: ${{ secrets.MACOS_CERTIFICATE_PASSWORD }}
          NOTARY_KEY: ${{ secrets.MACOS_NOTARY_KEY }}
        run: bash .github/take-apple-keys.sh >> "$GITHUB_ENV"

      - name: Build
        env:
          MACOS_NOTARY_KEY_ID: ${{ matrix.system == 'macos' && secrets.MACOS_NOTARY_KEY_ID || '' }}
          MACOS_NOTARY_ISSUER: ${{ matrix.system == 'macos' && secrets.MACOS_NOTARY_ISSUER || '' }}
        run: python packaging/build.py

      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: ${{ matrix.system }}
          path: dist/
          if-no-files-found: error
          compression-level: 0
          retention-days: 14

  # On other machines, where nothing that a build left behind can stand in for a missing file.
  try:
    name: Install and run on ${{ matrix.runner }}
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: linux, runner: ubuntu-22.04 }
          - { system: linux, runner: ubuntu-24.04 }
          - { system: windows, runner: windows-2025 }
          - { system: macos, runner: macos-15 }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
          sparse-checkout: .github

      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: ${{ matrix.system }}
          path: dist

      - if: matrix.system == 'linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y xvfb
          xvfb-run --auto-servernum bash .github/try-installer.sh

      - if: matrix.system != 'linux'
        run: bash .github/try-installer.sh

  draft:
    name: Draft the release
    if: github.ref_type == 'tag'
    needs: try
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    permissions:
      contents: write # to make the release
    steps:
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          path: dist
          merge-multiple: true

      - working-directory: dist
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum desktop-agent-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" ./* --draft --verify-tag --generate-notes \
            --title "Desktop Agent ${GITHUB_REF_NAME#v}"
