package e2e

import (
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"k8s.io/client-go/rest"

	"github.com/eksfix/eksfix/internal/engine"
	"github.com/eksfix/eksfix/test/lab"
	"github.com/eksfix/eksfix/test/lab/cloud"
)

func (u *user) statusesAre(o outcome, want map[string]engine.Status) {
	u.Helper()
	for _, check := range o.document().Checks {
		if status, listed := want[check.ID]; listed && status != check.Status {
			u.Fatalf("want %s to be %s:\n%s", check.ID, status, o)
		}
	}
}

func (u *user) reserve(function string, amount int32) error {
	_, err := lambda.NewFromConfig(u.lab.AWS.Config).PutFunctionConcurrency(u.Context(), &lambda.PutFunctionConcurrencyInput{FunctionName: &function, ReservedConcurrentExecutions: &amount})
	return err
}

func TestLambdaLimit(t *testing.T) {
	u := onEKS(t)
	account := u.lab.AWS
	u.must(lab.LambdaLimit(u.Context(), u.lab))
	const limit = "lambda-concurrency/account"
	u.scan().exits(1).says("only 10 Lambda", "37 throttles", "Waiter has timed out", "addDependency").lacks(cloud.Canary).chain(limit, "stack-failed/Demo < "+limit)
	u.snapshotAgrees()

	// After a rollback there is no cluster, and so no kubeconfig.
	bare := u.with("KUBECONFIG=/no/such/file")
	bare.scan("lambda-concurrency", "--region", cloud.Region).exits(1).finds("error " + limit)
	bare.fix(limit, "--region", cloud.Region).exits(4).results()
	for range 2 {
		bare.fix(limit, "--region", cloud.Region, "--remedy=request-quota").exits(0).results("request-quota started")
	}
	if asked := account.QuotaRequests(); !slices.Equal(asked, []float64{1001}) {
		t.Fatalf("want one request for 1001, got %v", asked)
	}
	u.awsWritesAre("servicequotas:RequestServiceQuotaIncrease")

	account.SetLambdaLimit(10, nil)
	u.scan("lambda-concurrency").exits(0).finds("warning " + limit)
	account.SetLambdaLimit(1000, nil)
	u.scan("lambda-concurrency").exits(0).finds()

	u.must(account.AddFunction(u.Context(), "orders", "takes orders"))
	u.must(u.reserve("orders", 900))
	u.scan("lambda-concurrency").exits(0).says("leave only 100", "orders (900)").finds("warning " + limit)
	// A function of the user's own that is switched off is their business.
	u.must(u.reserve("orders", 0))
	u.must(u.reserve("Demo-Handler886CB40B", 0))
	const provider = "lambda-concurrency/function/Demo-Handler886CB40B"
	u.scan("lambda-concurrency").exits(1).finds("error " + provider)
	bare.fix(provider, "--region", cloud.Region, "--remedy=remove-reservation").exits(4).says("No kube context proves")
	u.fix(provider, "--remedy=remove-reservation").exits(0).results("remove-reservation fixed")
	u.anywhere("undo", "--yes").exits(0)
	u.scan("lambda-concurrency").exits(1).finds("error " + provider)
}

func TestStacks(t *testing.T) {
	u := onEKS(t)
	account := u.lab.AWS
	u.statusesAre(u.scan().exits(0), map[string]engine.Status{"stack-failed": "skipped"})

	var root, nested *cloud.Stack
	account.AddStack("Root", nil, func(s *cloud.Stack) { root = s })
	account.AddStack("Root-Inner", nil, func(s *cloud.Stack) {
		nested, s.RootId = s, root.StackId
		s.Resources = []cloud.Resource{{Logical: "Cluster", Type: "AWS::EKS::Cluster", Physical: cloud.ClusterName}}
	})
	u.scan("stack-failed").exits(0).finds()

	account.ChangeStack("Root", func(*cloud.Stack) {
		root.Become("UPDATE_IN_PROGRESS")
		nested.Become("UPDATE_IN_PROGRESS")
		nested.Event(cloud.Resource{Logical: "Queue", Type: "AWS::SQS::Queue"}, "UPDATE_FAILED", "Resource update cancelled")
		nested.Event(cloud.Resource{Logical: "Bucket", Type: "AWS::S3::Bucket"}, "CREATE_FAILED", "logs already exists")
		root.Event(nested.AsResource("Inner"), "UPDATE_FAILED", "Embedded stack was not successfully updated")
		root.Become("UPDATE_ROLLBACK_IN_PROGRESS")
		root.Event(cloud.Resource{Logical: "Nodes", Type: "AWS::EKS::Nodegroup"}, "UPDATE_FAILED", "version 1.33 is invalid")
		root.Become("UPDATE_ROLLBACK_FAILED")
		root.Unrecoverable = "Nodes"
	})
	const id = "stack-failed/Root"
	u.scan("stack-failed").exits(1).says("failed on Inner/Bucket", "logs already exists", "rollback failed on Nodes").lacks("Queue").finds("error " + id)
	u.fix().exits(4).results()
	u.fix(id, "--remedy=continue-rollback").exits(1).results("continue-rollback unresolved")
	u.fix(id, "--remedy=continue-rollback", "--skip-resource=Bucket").exits(4).says("Only a resource that failed to roll back")
	u.fix(id, "--remedy=continue-rollback", "--skip-resource=Nodes").exits(0).results("continue-rollback fixed")
	u.with("KUBECONFIG=/no/such/file").scan("stack-failed", "--stack=Root", "--region", cloud.Region).exits(0).finds("warning " + id)
}

func TestWhenAWSOrKubernetesCannotBeRead(t *testing.T) {
	u := onEKS(t)
	account := u.lab.AWS
	u.must(lab.NoCapacity(u.Context(), u.lab))

	account.Refuse(http.StatusForbidden, "AccessDeniedException", "lambda:GetAccountSettings")
	u.statusesAre(u.scan("--fail-on=never").exits(3).says("lambda:GetAccountSettings"),
		map[string]engine.Status{"lambda-concurrency": "error", "capacity": "findings", "stack-failed": "findings"})
	account.Refuse(http.StatusForbidden, "AccessDenied", "autoscaling:DescribeAutoScalingGroups")
	u.statusesAre(u.scan().exits(1).says("autoscaling:DescribeAutoScalingGroups").lacks(`"scale-up"`), map[string]engine.Status{"capacity": "error", "lambda-concurrency": "ok"})

	account.Refuse(http.StatusTooManyRequests, "TooManyRequestsException", "lambda:GetAccountSettings")
	u.scan("lambda-concurrency").exits(3).says("kept throttling lambda:GetAccountSettings")
	var throttled sync.Map
	account.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if _, again := throttled.LoadOrStore(cloud.Action(r), true); again {
			next.ServeHTTP(w, r)
		} else {
			cloud.WriteError(w, r, http.StatusBadRequest, "Throttling", "Rate exceeded")
		}
	})
	u.scan("stack-failed", "lambda-concurrency", "--fail-on=never").exits(0).finds("error stack-failed/Demo")
	account.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if cloud.Action(r) == "lambda:GetAccountSettings" {
			fmt.Fprint(w, "{}")
		} else {
			next.ServeHTTP(w, r)
		}
	})
	u.scan("lambda-concurrency").exits(3).says("gave no limits")
	account.Intercept(nil)

	// Another account has a cluster of the same name.
	other, err := lab.NewAccount(u.Context())
	u.must(err)
	defer other.Close()
	elsewhere := u.with("AWS_ENDPOINT_URL=" + other.URL)
	elsewhere.scan("lambda-concurrency").exits(3).says("credentials are for account " + other.ID)
	u.must(other.AddCluster(u.Context(), "https://other.invalid", nil))
	u.must(other.AddNodegroup(u.Context(), cloud.GroupSpec{Name: "workers", Max: 4}))
	u.statusesAre(elsewhere.fix("capacity", "lambda-concurrency", "stack-failed").exits(1).says("is not the cluster of context demo"),
		map[string]engine.Status{"capacity": "error", "lambda-concurrency": "error", "stack-failed": "error"})
	if calls := other.Calls(); slices.ContainsFunc(calls, cloud.IsWrite) {
		t.Fatalf("the other account was written to: %q", calls)
	}

	// The endpoint is private: its authority still proves the cluster.
	private := rest.CopyConfig(u.lab.Config)
	private.Host = "https://127.0.0.1:0"
	path := filepath.Join(t.TempDir(), "kubeconfig")
	u.must(u.lab.WriteEKSKubeconfig(path, private))
	u.statusesAre(u.with("KUBECONFIG="+path).scan().exits(1), map[string]engine.Status{"helm-pending": "error", "stack-failed": "findings"})

	// A context that is not EKS causes no AWS call.
	u.must(lab.WriteKubeconfig(path, "arn:aws:eks:us-east-1", u.lab.Config))
	account.Calls()
	u.statusesAre(u.with("KUBECONFIG="+path).scan().exits(1), map[string]engine.Status{"lambda-concurrency": "skipped"})
	u.scan("--no-aws").exits(1)
	if calls := account.Calls(); len(calls) > 0 {
		t.Fatalf("want no AWS call, got %q", calls)
	}
}
