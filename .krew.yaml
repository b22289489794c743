apiVersion: krew.googlecontainertools.github.com/v1alpha2
kind: Plugin
metadata:
  name: eksfix
spec:
  version: {{ .TagName }}
  homepage: https://github.com/eksfix/eksfix
  shortDescription: Find and repair what blocks an EKS deploy
  description: |
    Finds why a Helm release or an EKS upgrade is stuck, across Helm,
    Kubernetes and AWS. Shows the repair as a dry run, applies it, and can
    undo it.
  caveats: |
    Start with "kubectl eksfix scan", which changes nothing.
    For tab completion, see "kubectl eksfix completion --help".
  platforms:
  - selector:
      matchLabels: {os: linux, arch: amd64}
    {{addURIAndSha "https://github.com/eksfix/eksfix/releases/download/{{ .TagName }}/eksfix_{{ .TagName }}_linux_amd64.tar.gz" .TagName }}
    bin: kubectl-eksfix
  - selector:
      matchLabels: {os: linux, arch: arm64}
    {{addURIAndSha "https://github.com/eksfix/eksfix/releases/download/{{ .TagName }}/eksfix_{{ .TagName }}_linux_arm64.tar.gz" .TagName }}
    bin: kubectl-eksfix
  - selector:
      matchLabels: {os: darwin, arch: amd64}
    {{addURIAndSha "https://github.com/eksfix/eksfix/releases/download/{{ .TagName }}/eksfix_{{ .TagName }}_darwin_amd64.tar.gz" .TagName }}
    bin: kubectl-eksfix
  - selector:
      matchLabels: {os: darwin, arch: arm64}
    {{addURIAndSha "https://github.com/eksfix/eksfix/releases/download/{{ .TagName }}/eksfix_{{ .TagName }}_darwin_arm64.tar.gz" .TagName }}
    bin: kubectl-eksfix
  - selector:
      matchLabels: {os: windows, arch: amd64}
    {{addURIAndSha "https://github.com/eksfix/eksfix/releases/download/{{ .TagName }}/eksfix_{{ .TagName }}_windows_amd64.tar.gz" .TagName }}
    bin: kubectl-eksfix.exe
  - selector:
      matchLabels: {os: windows, arch: arm64}
    {{addURIAndSha "https://github.com/eksfix/eksfix/releases/download/{{ .TagName }}/eksfix_{{ .TagName }}_windows_arm64.tar.gz" .TagName }}
    bin: kubectl-eksfix.exe
