package lab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/eksfix/eksfix/test/lab/cloud"
)

// Controller is the release that CDK's AlbController installs.
const Controller = "aws-load-balancer-controller"

const customResourceFailed = "Received response status [FAILED] from custom resource. Message returned: "

// NoCapacity is a CDK deploy whose Helm died waiting for pods that had no node.
func NoCapacity(ctx context.Context, l *Lab) error {
	if err := l.AWS.AddNodegroup(ctx, cloud.GroupSpec{Name: "workers", Max: 4}); err != nil {
		return err
	}
	if err := cmp.Or(l.AddSystemPods(), FailControllerInstall(ctx, l)); err != nil {
		return err
	}
	return l.AwaitPods(ctx, "", 0, 4)
}

// FailControllerInstall kills Helm as Lambda does, and fails the stack with what Helm's retry really prints.
func FailControllerInstall(ctx context.Context, l *Lab) error {
	controller := Release{Lab: l, Helm: Helm3, Namespace: metav1.NamespaceSystem, Name: Controller}
	if err := controller.KillDuring(ctx, controller.DeployCommand("replicas=2", "--wait"), "pending-install"); err != nil {
		return err
	}
	retry, err := controller.DeployCommand("replicas=2", "--wait").CombinedOutput()
	if err == nil {
		return errors.New("the retry should have met the lock")
	}
	failCDKStack(l.AWS, cloud.Resource{
		Logical: "AlbController", Type: "Custom::AWSCDK-EKS-HelmChart",
		Properties: fmt.Sprintf(`{"Release":%q,"Namespace":"kube-system","Values":"{\"token\":\"%s\"}"}`, Controller, cloud.Canary),
	}, fmt.Sprintf(`Error: b'%s\n'`+"\n\nLogs: /aws/lambda/Demo-Handler886CB40B", strings.TrimSpace(string(retry))))
	return nil
}

// LambdaLimit is a CDK deploy in a new account, whose provider was throttled.
func LambdaLimit(ctx context.Context, l *Lab) error {
	l.AWS.SetLambdaLimit(10, map[string]float64{"": 37})
	failCDKStack(l.AWS, cloud.Resource{Logical: "MetricsServer", Type: "Custom::AWSCDK-EKS-KubernetesResource"},
		`TimeoutError: {"state":"TIMEOUT","reason":"Waiter has timed out"}`+"\n    at waitUntilFunctionActiveV2 (/var/runtime/node_modules/@aws-sdk/client-lambda/dist-cjs/index.js:5:10)")
	return cmp.Or(l.AWS.AddFunction(ctx, "Demo-Handler886CB40B", cloud.KubectlHandler), l.AWS.AddFunction(ctx, "Demo-ProviderframeworkonEvent", cloud.ProviderFramework))
}

// failCDKStack fails stack Demo on one resource, as cdk deploy --no-rollback leaves it.
func failCDKStack(account *cloud.Account, culprit cloud.Resource, reason string) {
	account.AddStack("Demo", nil, func(s *cloud.Stack) {
		s.Resources = []cloud.Resource{{Logical: "Cluster", Type: "Custom::AWSCDK-EKS-Cluster", Physical: cloud.ClusterName}}
		bystander := cloud.Resource{Logical: "AwsAuth", Type: "Custom::AWSCDK-EKS-KubernetesResource"}
		s.Become("CREATE_IN_PROGRESS")
		s.Event(bystander, "CREATE_IN_PROGRESS", "")
		s.Event(culprit, "CREATE_IN_PROGRESS", "")
		s.Event(culprit, "CREATE_FAILED", customResourceFailed+reason)
		s.Event(bystander, "CREATE_FAILED", "Resource creation cancelled")
		s.Become("CREATE_FAILED")
	})
}
