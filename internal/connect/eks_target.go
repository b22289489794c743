package connect

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/spf13/pflag"
	"k8s.io/client-go/rest"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// AWSFlags override what the kubeconfig says, for AWS calls only.
type AWSFlags struct {
	Stack                    string
	cluster, region, profile string
	disabled                 bool
}

// AddAWSFlags adds them to a command.
func (f *AWSFlags) AddAWSFlags(flags *pflag.FlagSet) {
	flags.StringVar(&f.cluster, "eks-cluster", "", "EKS cluster name (default: from the kubeconfig)")
	flags.StringVar(&f.region, "region", "", "AWS region (default: from the kubeconfig)")
	flags.StringVar(&f.profile, "profile", "", "AWS profile (default: from the kubeconfig)")
	flags.StringVar(&f.Stack, "stack", "", "CloudFormation stack to check (default: the one that made the cluster)")
	flags.BoolVar(&f.disabled, "no-aws", false, "Make no AWS call, and skip the checks that need one")
}

func (f AWSFlags) asksForAWS() bool { return cmp.Or(f.cluster, f.region, f.profile, f.Stack) != "" }

// typed repeats the flags for a printed command.
func (f AWSFlags) typed() []string {
	if f.disabled {
		return []string{"--no-aws"}
	}
	return flagPairs("--eks-cluster", f.cluster, "--region", f.region, "--profile", f.profile, "--stack", f.Stack)
}

// flagPairs takes names and values in turn, and leaves out those without a value.
func flagPairs(namesAndValues ...string) (flags []string) {
	for pair := range slices.Chunk(namesAndValues, 2) {
		if pair[1] != "" {
			flags = append(flags, pair...)
		}
	}
	return flags
}

// eksTarget is what is known of the EKS cluster before any AWS call.
type eksTarget struct {
	// recognised means that the kube context is EKS; asked, that a flag asks for AWS regardless.
	recognised, asked, disabled    bool
	name, region, profile, account string
}

var (
	eksctlName = regexp.MustCompile(`^(.+)\.([a-z]+(?:-[a-z]+)+-\d+)\.eksctl\.io$`)
	eksHost    = regexp.MustCompile(`\.([a-z]+(?:-[a-z]+)+-\d+)\.(?:eks\.amazonaws\.com(?:\.cn)?|api\.aws|api\.amazonwebservices\.com\.cn)$`)
	regionName = regexp.MustCompile(`^[a-z]+(?:-[a-z]+)+-\d+$`)
)

// recogniseEKS goes by the cluster entry, the server and the credential helper, never by the context's name.
func recogniseEKS(clusterEntry string, config *rest.Config) (t eksTarget) {
	if parsed, err := arn.Parse(clusterEntry); err == nil && parsed.Service == "eks" {
		t = eksTarget{recognised: true, name: strings.TrimPrefix(parsed.Resource, "cluster/"), region: parsed.Region, account: parsed.AccountID}
	} else if match := eksctlName.FindStringSubmatch(clusterEntry); match != nil {
		t = eksTarget{recognised: true, name: match[1], region: match[2]}
	}
	if match := eksHost.FindStringSubmatch(addressOf(config.Host)); match != nil {
		t.recognised, t.region = true, cmp.Or(t.region, match[1])
	}
	if helper := config.ExecProvider; helper != nil {
		t.readHelper(helper)
	}
	return t
}

// readHelper also sees through wrappers, such as "aws-vault exec prod -- aws eks get-token".
func (t *eksTarget) readHelper(helper *clientcmdapi.ExecConfig) {
	words := append([]string{helper.Command}, helper.Args...)
	authenticator := slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(filepath.Base(word), "aws-iam-authenticator") })
	getToken := slices.Contains(words, "eks") && slices.Contains(words, "get-token")
	if t.recognised = t.recognised || authenticator || getToken; !t.recognised {
		return
	}
	env := map[string]string{}
	for _, variable := range helper.Env {
		env[variable.Name] = variable.Value
	}
	t.name = cmp.Or(t.name, optionValue(words, "--cluster-name"), optionValue(words, "--cluster-id"), optionValue(words, "-i"))
	t.region = cmp.Or(t.region, optionValue(words, "--region"), env["AWS_REGION"], env["AWS_DEFAULT_REGION"])
	t.profile = cmp.Or(optionValue(words, "--profile"), env["AWS_PROFILE"], env["AWS_DEFAULT_PROFILE"])
}

func optionValue(words []string, option string) string {
	for i, word := range words {
		if value, joined := strings.CutPrefix(word, option+"="); joined {
			return value
		}
		if word == option && i+1 < len(words) {
			return words[i+1]
		}
	}
	return ""
}

func (t *eksTarget) override(flags AWSFlags) error {
	switch {
	case flags.disabled && flags.Stack != "":
		return errors.New("--stack needs AWS. Drop it or --no-aws")
	case flags.region != "" && !regionName.MatchString(flags.region):
		return fmt.Errorf("%q is not an AWS region. Pass --region with one such as us-east-1", flags.region)
	}
	t.asked, t.disabled = flags.asksForAWS(), flags.disabled
	t.name, t.region, t.profile = cmp.Or(flags.cluster, t.name), cmp.Or(flags.region, t.region), cmp.Or(flags.profile, t.profile)
	return nil
}

// addressOf is a server's host, in lower case, with its port unless that is 443.
func addressOf(server string) string {
	if !strings.Contains(server, "://") {
		server = "https://" + server
	}
	parsed, err := url.Parse(server)
	if err != nil {
		return ""
	}
	return strings.TrimSuffix(strings.ToLower(parsed.Host), ":443")
}
