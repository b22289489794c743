package connect

import (
	"strings"
	"testing"

	"k8s.io/client-go/rest"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

func TestRecogniseEKS(t *testing.T) {
	const tunnel = "https://127.0.0.1:8443"
	demo := eksTarget{recognised: true, name: "demo", region: "eu-west-1"}
	withProfile := demo
	withProfile.profile = "prod"
	for _, c := range []struct {
		entry, server, helper string
		env                   []clientcmdapi.ExecEnvVar
		want                  eksTarget
	}{
		{entry: "arn:aws:eks:eu-west-1:111122223333:cluster/demo", server: tunnel, want: eksTarget{recognised: true, name: "demo", region: "eu-west-1", account: "111122223333"}},
		{entry: "demo.eu-west-1.eksctl.io", server: tunnel, want: demo},
		{server: "https://ABC.gr7.eu-west-1.eks.amazonaws.com", want: eksTarget{recognised: true, region: "eu-west-1"}},
		{server: "https://abc.eu-west-1.api.aws:443", want: eksTarget{recognised: true, region: "eu-west-1"}},
		{server: tunnel, helper: "aws --region eu-west-1 eks get-token --cluster-name=demo --role x", want: demo},
		{server: tunnel, helper: "aws-vault exec x -- aws eks get-token --cluster-name demo --region eu-west-1 --profile prod", want: withProfile},
		{
			server: tunnel, helper: "/bin/aws-iam-authenticator token -i demo", want: withProfile,
			env: []clientcmdapi.ExecEnvVar{{Name: "AWS_DEFAULT_REGION", Value: "eu-west-1"}, {Name: "AWS_PROFILE", Value: "prod"}},
		},
		{entry: "my-eks-like-cluster", server: "https://eks.amazonaws.com.example.org", helper: "kubelogin get-token --region eu-west-1"},
	} {
		config := &rest.Config{Host: c.server}
		if words := strings.Fields(c.helper); len(words) > 0 {
			config.ExecProvider = &clientcmdapi.ExecConfig{Command: words[0], Args: words[1:], Env: c.env}
		}
		if got := recogniseEKS(c.entry, config); got != c.want {
			t.Errorf("%+v gave %+v", c, got)
		}
	}
}
