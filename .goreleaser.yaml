version: 2
project_name: eksfix
builds:
  - main: ./cmd/kubectl-eksfix
    binary: kubectl-eksfix
    env: [CGO_ENABLED=0]
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64, windows_arm64]
archives:
  # One flat archive serves Krew and both Helms; Helm 3 rejects a top directory.
  - name_template: "eksfix_v{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    formats: [tar.gz]
    files: [LICENSE, plugin.yaml, plugin.complete, helm-hook.sh]
checksum:
  name_template: checksums.txt
snapshot:
  version_template: "{{ .Env.VERSION }}"
changelog:
  disable: true
