// Command kubectl-eksfix finds and repairs what blocks an EKS deploy. It runs
// as "kubectl eksfix" and as "helm eksfix".
package main

import (
	"os"

	"github.com/eksfix/eksfix/pkg/cli"
)

func main() { os.Exit(cli.Main()) }
