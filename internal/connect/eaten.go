package connect

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
)

const insecureFlag = "--kube-insecure-skip-tls-verify"

// checkNothingEaten guards against Helm's plugin loader, which takes the word
// after this flag for its value and drops it. Without its finding id, a fix
// would repair everything.
func checkNothingEaten(helmArguments []string) error {
	i := slices.Index(helmArguments, insecureFlag)
	if i < 0 || i == len(helmArguments)-1 {
		return nil
	}
	eaten, _, _ := strings.Cut(helmArguments[i+1], "=")
	return fmt.Errorf("a bare %s makes Helm drop the next argument, %s. Write %[1]s=true", insecureFlag, eaten)
}

// parentArguments is empty where the system does not tell.
func parentArguments() []string {
	parent := strconv.Itoa(os.Getppid())
	if line, err := os.ReadFile("/proc/" + parent + "/cmdline"); err == nil {
		return strings.Split(strings.TrimSuffix(string(line), "\x00"), "\x00")
	}
	line, _ := exec.Command("ps", "-ww", "-o", "args=", "-p", parent).Output()
	return strings.Fields(string(line))
}
