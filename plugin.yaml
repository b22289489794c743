# The legacy form, without apiVersion, is the only one that both Helm 3 and Helm 4 load.
name: eksfix
version: 0.1.0
usage: find and repair what blocks an EKS deploy
description: Finds why a Helm release or an EKS upgrade is stuck, shows the repair as a plan, applies it, and can undo it.
platformCommand:
  - command: ${HELM_PLUGIN_DIR}/bin/kubectl-eksfix
  - os: windows
    command: ${HELM_PLUGIN_DIR}/kubectl-eksfix.exe
platformHooks:
  install:
    - command: sh
      args: ["${HELM_PLUGIN_DIR}/helm-hook.sh", "install"]
    # Windows has no sh, and runs the binary where the release archive has it.
    - os: windows
      command: cmd
      args: ["/c", "echo eksfix: using the bundled binary"]
  update:
    - command: sh
      args: ["${HELM_PLUGIN_DIR}/helm-hook.sh", "update"]
